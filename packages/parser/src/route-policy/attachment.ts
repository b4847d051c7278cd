// Which RoutePolicies apply to a rule. Routes read only what is in this file, and none of it changes
// when a policy's values do, so such an edit translates no route again.
import type { Match } from '@holdfast/config';
import type { FleetId, Problem } from '../contract.ts';
import { about, quote } from '../core/index.ts';
import { derive, index, memo, type Reader } from '../engine/index.ts';
import { ACME_PATH } from '../ingress/paths.ts';
import type { Policy } from '../policies/index.ts';
import { targetKey, type Target } from '../policy-attachment.ts';
import { objectKey } from '../translation/index.ts';
import { actingOnListener, actingOnRule } from './acting.ts';
import { combinationProblems } from './combinations.ts';
import { routePolicyEntry, type EntryRef } from './entries.ts';
import { mayForwardAmbiguousPaths } from './fleet-spec.ts';
import { loginIdOf } from './logins.ts';
import { aboutSpec, routePolicies, type Exemption, type TargetKind } from './spec.ts';

const placements = derive(
  routePolicies,
  ({ namespace, name, rank, targets, spec, protectsSolvers }) => ({
    key: objectKey({ namespace, name }),
    namespace,
    rank,
    targets: targets.filter((target) => target !== null),
    exempt: spec?.exempt ?? [],
    acmeSolvers: protectsSolvers ? 'Protect' : (spec?.acmeSolvers ?? 'AddressesOnly'),
  }),
);

const placementsByTarget = index(
  placements,
  ({ namespace, targets }) =>
    new Set(targets.map(({ kind, name }) => targetKey(kind, namespace, name))),
  ({ rank }) => rank,
);

/** An object, and the listener, rule or host of it that is in question. */
export interface Place extends Target<TargetKind> {
  readonly namespace: string;
}

/** The keys of the policies whose target is exactly this object and section, the oldest first. */
export function policiesAt(read: Reader, { kind, namespace, name, sectionName }: Place): string[] {
  return read
    .list(placementsByTarget, targetKey(kind, namespace, name))
    .filter(({ targets }) =>
      targets.some(
        (one) => one.kind === kind && one.name === name && one.sectionName === sectionName,
      ),
    )
    .map(({ key }) => key);
}

/** Those that target the object or any section of it. */
export function policiesWithin(
  read: Reader,
  { kind, namespace, name }: { kind: string; namespace: string; name: string },
): string[] {
  return read.list(placementsByTarget, targetKey(kind, namespace, name)).map(({ key }) => key);
}

/** Those on the object and then those on its section, each in an order in which the last one wins. */
export function policiesOver(read: Reader, place: Place): string[] {
  const whole = policiesAt(read, { ...place, sectionName: undefined }).reverse();
  return place.sectionName === undefined ? whole : [...whole, ...policiesAt(read, place).reverse()];
}

/** Those that target a Gateway or a ListenerSet, and act on it or on one of its HTTP listeners. */
export function policiesActingOn(
  read: Reader,
  { kind, namespace, name }: Place,
  listeners: readonly { readonly name: string; readonly protocol: string }[],
): string[] {
  const parent = { kind, namespace, name };
  if (policiesWithin(read, parent).length === 0) return [];
  const sections = listeners.filter(({ protocol }) => protocol.startsWith('HTTP'));
  return [undefined, ...sections.map((listener) => listener.name)].flatMap((sectionName) =>
    actingOnListener(read, policiesOver(read, { ...parent, sectionName })),
  );
}

/** The keys of the policies on a listener and on the objects that hold it. `id` is a `Listener`'s. */
export const policiesOfListener = memo(
  ({ id, gateway }: { id: string; gateway: string }) => `${gateway} ${id}`,
  (read, { id, gateway }) => {
    const [kind, namespace = '', name = '', sectionName] = id.split('/');
    if (kind === 'Gateway') return policiesOver(read, { kind, namespace, name, sectionName });
    const [home = '', parent = ''] = gateway.split('/');
    return [
      ...policiesOver(read, { kind: 'Gateway', namespace: home, name: parent }),
      ...policiesOver(read, { kind: 'ListenerSet', namespace, name, sectionName }),
    ];
  },
);

export interface OidcPaths {
  readonly id: string;
  readonly callbackPath: string;
  readonly logoutPath: string;
}

const oidcPathsOf = aboutSpec(({ oidc }, key): OidcPaths | undefined => {
  return (
    oidc && { id: loginIdOf(key), callbackPath: oidc.callbackPath, logoutPath: oidc.logoutPath }
  );
});
/** Whether a policy admits some clients and refuses others. */
export const guards = aboutSpec((spec) =>
  Boolean(spec.addresses ?? spec.basicAuth ?? spec.jwt ?? spec.oidc ?? spec.forwardAuth),
);
/** Whether any request of its routes may get a refusal that another route would not give. */
const refuses = aboutSpec((spec) => Boolean(spec.rateLimits ?? spec.respond ?? spec.maxBodyBytes));
/** Whether it has requests answered with what its author chooses, or shown to a Service. */
const showsRequests = aboutSpec((spec) => Boolean(spec.forwardAuth ?? spec.respond));
const hasErrorPages = aboutSpec((spec) => spec.errorPages !== undefined);
const hasAllowList = aboutSpec(({ addresses }) => addresses?.allow !== undefined);

export function policyExists(read: Reader, key: string): boolean {
  return read.get(placements, key) !== undefined;
}

/** Whether a rule takes nothing but HTTP-01 challenges. */
export function isAcmePath(matches: readonly Pick<Match, 'path'>[]): boolean {
  return matches.every(({ path }) => {
    if (path.type === 'regex' || path.type === 'fallback') return false;
    return (
      path.value.startsWith(`${ACME_PATH}/`) || (path.type === 'prefix' && path.value === ACME_PATH)
    );
  });
}

export interface RuleInQuestion {
  readonly fleetId: FleetId;
  readonly place: Place;
  /** The keys of the policies of its listener, which may exempt it. */
  readonly inherited: readonly string[];
  /** Those that target it, or that it names. */
  readonly own: readonly string[];
  readonly isSolver: boolean;
  /** Whether it only sends the client to the same URL over HTTPS. */
  readonly upgrades?: boolean;
  /** How many limits it has apart from these policies. */
  readonly limits?: number;
}

export interface Login extends OidcPaths {
  /** The entries of the routes for its own paths, which all rules of a host share. So no rule's other policies are among them. */
  readonly uses: string[];
}

/** What RoutePolicies mean for one rule. */
export interface Applied {
  /** The most general first. Their problems are in the terms of the route. */
  readonly policies: readonly Policy[];
  /** The keys of the RoutePolicies that act on it. */
  readonly acting: readonly string[];
  /** Whether a request that it refuses might be admitted by another rule of its host. */
  readonly guarded: boolean;
  readonly logins: readonly Login[];
}

export const NOTHING_APPLIED: Applied = {
  policies: [],
  acting: [],
  guarded: false,
  logins: [],
};

function exempts(
  { kind, namespace, name, sectionName }: Exemption,
  home: string,
  place: Place,
): boolean {
  const isRoute =
    kind === place.kind && (namespace ?? home) === place.namespace && name === place.name;
  return isRoute && (sectionName === undefined || sectionName === place.sectionName);
}

/** A redirect gets an error page only if something refuses it. */
function servesContent(read: Reader, keys: readonly string[]): boolean {
  const some = (has: typeof guards): boolean => keys.some((key) => has(read, key));
  return some(showsRequests) || (some(hasErrorPages) && (some(guards) || some(refuses)));
}

function partFor(
  read: Reader,
  key: string,
  { place, own, isSolver, upgrades }: RuleInQuestion,
): EntryRef['part'] {
  const { namespace = '', exempt = [], acmeSolvers } = read.get(placements, key) ?? {};
  if (!own.includes(key) && exempt.some((one) => exempts(one, namespace, place))) return 'exempt';
  // A listener's login must not ask for a password, or begin at the issuer, over plain HTTP.
  if (upgrades && !own.includes(key) && !servesContent(read, own)) return 'addresses';
  if (!isSolver || acmeSolvers === 'Protect') return undefined;
  return acmeSolvers === 'Exempt' ? 'exempt' : 'addresses';
}

/** The policy may be another namespace's, so what is wrong with it is not repeated here. */
function forRoute(
  read: Reader,
  { policy: key, part }: EntryRef,
  policy: Policy,
  { isSolver }: RuleInQuestion,
): Policy {
  const problems: Problem[] = [];
  if (policy.closes && policy.problems.length > 0) {
    const [namespace = '', name = ''] = key.split('/');
    const message = `its routes are closed, because RoutePolicy ${quote(key)} protects them and cannot be applied`;
    problems.push({
      severity: 'error',
      reason: 'ProtectionNotApplied',
      subject: about('RoutePolicy', { namespace, name }),
      field: 'spec',
      message,
      fix: "See that policy's status.",
    });
  } else if (isSolver && part === 'addresses' && hasAllowList(read, key)) {
    const message = `the allow-list of RoutePolicy ${quote(key)} also holds for this ACME solver, so a public CA cannot reach it`;
    problems.push({
      severity: 'warning',
      reason: 'SolverRestricted',
      field: 'spec',
      message,
      fix: 'If it must, set acmeSolvers: Exempt in that policy.',
    });
  }
  return { ...policy, problems };
}

/** The entries that a rule uses, the most general first. */
export function entriesFor(read: Reader, rule: RuleInQuestion): EntryRef[] {
  const { fleetId, inherited, own } = rule;
  // One that reaches the rule twice takes the more specific of its places.
  const keys = [...new Set([...inherited, ...own].reverse())].reverse();
  return keys.map((policy) => ({ fleetId, policy, part: partFor(read, policy, rule) }));
}

/** The keys of the policies that apply in full. */
export function wholeAmong(refs: readonly EntryRef[]): string[] {
  return refs.flatMap(({ policy, part }) => (part ? [] : policy));
}

/**
 * Whether a listener's policy leaves out some rule that could take another rule's path in an odd
 * spelling. An ACME solver can only take one that climbs out of its prefix, which most fleets refuse.
 */
function leavesGaps(read: Reader, key: string, fleetId: FleetId): boolean {
  const { exempt = [], acmeSolvers } = read.get(placements, key) ?? {};
  return (
    exempt.length > 0 || (acmeSolvers !== 'Protect' && mayForwardAmbiguousPaths(read, fleetId))
  );
}

export function applyPolicies(read: Reader, rule: RuleInQuestion): Applied {
  const { fleetId, inherited, own, limits = 0 } = rule;
  if (inherited.length + own.length === 0) return NOTHING_APPLIED;
  const refs = entriesFor(read, rule);
  const policies = refs.flatMap((ref) => {
    const policy = routePolicyEntry(read, ref);
    return policy ? forRoute(read, ref, policy, rule) : [];
  });
  const whole = wholeAmong(refs);
  const problems = combinationProblems(read, whole, limits);
  const closes = problems.some(({ severity }) => severity === 'error');
  const partial = whole.filter((key) => own.includes(key) || leavesGaps(read, key, fleetId));
  return {
    policies:
      problems.length > 0 ? [...policies, { key: '', closes, needs: [], problems }] : policies,
    acting: actingOnRule(read, refs),
    guarded: partial.some((key) => guards(read, key) || refuses(read, key)),
    logins: whole.flatMap((key) => {
      const paths = oidcPathsOf(read, key);
      if (!paths) return [];
      const shared = refs.filter(({ policy }) => policy === key || inherited.includes(policy));
      return { ...paths, uses: shared.flatMap((ref) => routePolicyEntry(read, ref)?.key ?? []) };
    }),
  };
}

/**
 * The matches that a login needs on the hosts of a rule, by name, unless the rule takes every path.
 * The callback's is for this login's own `state`, so that the logins of one host can share the path.
 */
export function loginMatches(
  { id, callbackPath, logoutPath, uses }: Login,
  rule: readonly Match[],
): [name: string, match: Match, uses: string[]][] {
  const takesAll = ({ path, ...conditions }: Match): boolean =>
    path.type === 'prefix' &&
    path.value === '/' &&
    Object.values<unknown>(conditions).every((one) => one === undefined);
  if (rule.some(takesAll)) return [];
  return [
    [
      `${id}/callback`,
      {
        path: { type: 'exact', value: callbackPath },
        query: [{ name: 'state', type: 'regex', value: `^${id}` }],
      },
      uses,
    ],
    [`${id}/logout`, { path: { type: 'exact', value: logoutPath } }, uses],
  ];
}
