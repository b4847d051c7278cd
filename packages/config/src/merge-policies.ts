// Writes several policies of one route as a single `Policies`, the only form that release 0.1 reads.
import { isDeepStrictEqual } from 'node:util';
import { MAX_RANGES, type Access } from './access.ts';
import { headerChanges, type HeaderChanges, type Policies } from './policies.ts';
import { headerNames } from './route-limits.ts';
import { templatedResponseHeaders, type TemplatedHeaders } from './template.ts';

type Feature = keyof Policies;
type Value<F extends Feature> = NonNullable<Policies[F]>;

/** One value with the effect of `first` and then `second`, or undefined if there is none. */
type Merge<T> = (first: T, second: T) => T | undefined;

/** Possible only if no field is set in both. */
function sideBySide<T extends object>(first: T, second: T): T | undefined {
  const merged = { ...first };
  for (const field of Object.keys(second) as (keyof T)[]) {
    if (second[field] === undefined) continue;
    if (first[field] !== undefined) return undefined;
    merged[field] = second[field];
  }
  return merged;
}

function mergeAccess(first: Access, second: Access): Access | undefined {
  if (isDeepStrictEqual(first, second)) return first;
  const { deny: firstDeny, ...a } = first;
  const { deny: secondDeny, ...b } = second;
  const hasChecks = (one: Access): boolean =>
    Boolean(one.allow ?? one.basicAuth ?? one.forwardAuth);
  // `satisfy: any` would spread to the other's checks, and make them optional.
  if (hasChecks(a) && hasChecks(b) && (a.satisfy ?? b.satisfy)) return undefined;
  // A list that admits nobody makes the other one moot.
  if (a.allow?.length === 0) delete b.allow;
  else if (b.allow?.length === 0) delete a.allow;
  const checks = !hasChecks(a) ? b : !hasChecks(b) ? a : sideBySide(a, b);
  const deny = firstDeny && secondDeny ? [...firstDeny, ...secondDeny] : (firstDeny ?? secondDeny);
  if (!checks || !deny) return checks;
  return deny.length > MAX_RANGES ? undefined : { deny, ...checks };
}

function without<T extends { name: string }>(headers: readonly T[] = [], names: string[]): T[] {
  return headers.filter(({ name }) => !names.includes(name.toLowerCase()));
}

function mergeHeaderChanges(
  first: HeaderChanges,
  { remove = [], set = [], add = [] }: HeaderChanges,
): HeaderChanges | undefined {
  const undone = headerNames([...remove, ...set]);
  const merged = {
    remove: [...(first.remove ?? []), ...remove],
    set: [...without(first.set, undone), ...set],
    add: [...without(first.add, undone), ...add],
  };
  return headerChanges.validate(merged) ? merged : undefined;
}

function joinTemplated(
  first: TemplatedHeaders | undefined,
  second: TemplatedHeaders | undefined,
): TemplatedHeaders | undefined {
  if (!first || !second) return first ?? second;
  return [...without(first, headerNames(second.filter(({ adds }) => !adds))), ...second];
}

/** Of a feature that has no row here, the last value wins. */
const MERGES: { [F in Feature]?: Merge<Value<F>> } = {
  access: mergeAccess,
  clientCertificate: (first, second) => (isDeepStrictEqual(first, second) ? first : undefined),
  clientLimits: () => undefined,
  externalAuth: () => undefined,
  login: () => undefined,
  rateLimits: () => undefined,
  reservedHeaders: (first, second) => [...first, ...second],
  maxBodyBytes: Math.min,
  requestHeaders: mergeHeaderChanges,
  responseHeaders: mergeHeaderChanges,
  responseRewrites: sideBySide,
  script: sideBySide,
  rewrite: (first, second) =>
    first.path && second.path?.type === 'prefix'
      ? undefined
      : { host: second.host ?? first.host, path: second.path ?? first.path },
  templatedHeaders: (first, second) => {
    const request = joinTemplated(first.request, second.request);
    const response = joinTemplated(first.response, second.response);
    const fit = [request, response].every((list = []) => templatedResponseHeaders.validate(list));
    return fit ? { request, response } : undefined;
  },
};

/** False if the feature is there already, and the two cannot be written as one. */
function addFeature<F extends Feature>(into: Policies, feature: F, value: Value<F>): boolean {
  const earlier = into[feature];
  const merge: Merge<Value<F>> | undefined = MERGES[feature];
  into[feature] = earlier !== undefined && merge ? merge(earlier, value) : value;
  return into[feature] !== undefined;
}

/** Either what a route serves with, or why it must be closed. */
export type Outcome<T> =
  { readonly value: T; readonly refusal?: undefined } | { readonly refusal: string };

/** The result shares its parts with the arguments, so no address list is copied. */
export function mergePolicies(list: readonly Policies[]): Outcome<Policies> {
  if (list.length === 1 && list[0]) return { value: list[0] };
  const merged: Policies = {};
  for (const policies of list) {
    // In a single `Policies`, limits are counted before anyone is asked to log in.
    if (policies.clientLimits && (merged.access?.basicAuth ?? merged.access?.forwardAuth))
      return { refusal: 'clientLimits: this release cannot apply a limit after authentication' };
    for (const feature of Object.keys(policies) as Feature[]) {
      const value = policies[feature];
      if (value === undefined || addFeature(merged, feature, value)) continue;
      return { refusal: `${feature}: this release cannot apply two such policies to one route` };
    }
  }
  return { value: merged };
}
