import type { ClaimRules } from '@holdfast/config';
import { ADMITTED, type Answer } from './messages.ts';

export type Claims = Readonly<Record<string, unknown>>;

/** These hold a list as one text, with spaces between its members. */
const SPACED = ['scope', 'scp'];
/** As text, the values that do not meet a claim that is required to be there. */
const EMPTY = ['', 'false', 'null', '[]', '{}'];

export function nowSeconds(): number {
  return Math.floor(Date.now() / 1000);
}

function member(value: object, name: string): unknown {
  return Object.hasOwn(value, name) ? (value as Claims)[name] : undefined;
}

/** Any name along a path may hold dots itself, as in `kubernetes.io.namespace`. The longest comes first. */
export function claimAt(claims: unknown, path: string): unknown {
  if (typeof claims !== 'object' || claims === null) return undefined;
  let found: unknown = member(claims, path) ?? undefined;
  for (let dot = path.length; found === undefined && dot > 0;) {
    dot = path.lastIndexOf('.', dot - 1);
    if (dot > 0) found = claimAt(member(claims, path.slice(0, dot)), path.slice(dot + 1));
  }
  return found;
}

function membersOf(claims: Claims, name: string): string[] {
  const value = claimAt(claims, name);
  if (typeof value === 'string' && SPACED.includes(name)) return value.split(' ');
  return [value ?? []].flat().map((one) => (typeof one === 'string' ? one : JSON.stringify(one)));
}

/** Fit for a header. A list is joined by commas, and a claim that is missing is empty. */
function textOf(claims: Claims, name: string): string {
  const separator = SPACED.includes(name) ? ' ' : ',';
  return membersOf(claims, name)
    .join(separator)
    .replace(/\p{Cc}/gu, encodeURIComponent);
}

export function meets(claims: Claims, { requireClaims }: ClaimRules): boolean {
  return requireClaims.every(({ claim, anyOf }) =>
    membersOf(claims, claim).some((value) => anyOf?.includes(value) ?? !EMPTY.includes(value)),
  );
}

/** Of a claim that is only tested for some values, those that it holds. `whole` names the claims to leave alone. */
export function narrowed(
  claims: Claims,
  { requireClaims }: ClaimRules,
  whole: readonly string[],
): Claims {
  const entries = Object.entries(claims).map(([name, value]): [string, unknown] => {
    const tests = requireClaims.filter(({ claim }) => claim === name);
    if (whole.includes(name) || tests.some(({ anyOf }) => !anyOf)) return [name, value];
    const isSought = (one: string): boolean => tests.some(({ anyOf }) => anyOf?.includes(one));
    return [name, membersOf(claims, name).filter(isSought)];
  });
  return Object.fromEntries(entries);
}

export interface Admission {
  readonly rules: ClaimRules;
  /** All that the login guards, which with both a token and a session is more than `rules` sets. */
  readonly guarded: readonly string[];
  /** The claims that rate limits count by. */
  readonly counted: readonly string[];
}

/** `endsAt` is the second at which the credential must be judged anew. */
export function admit(
  claims: Claims,
  { rules, guarded, counted }: Admission,
  endsAt: number,
): Answer {
  const headers = new Map(guarded.map((name) => [name, '']));
  // Of several claims for one header, the first that is there counts.
  for (const { claim, header } of rules.claimsToHeaders)
    if (!headers.get(header.toLowerCase()))
      headers.set(header.toLowerCase(), textOf(claims, claim));
  return {
    status: ADMITTED,
    headers: [...headers],
    claims: counted.map((name) => [name, textOf(claims, name)]),
    expires: Math.floor(endsAt),
  };
}
