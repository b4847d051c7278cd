// HAProxy picks a certificate by exact SNI or by a one-label wildcard. Those are the filters of a
// crt-list's lines; this file finds the ones that make it pick as a listener says.
import { ANY_HOST, patternsMatching } from '@holdfast/config';
import { Groups, onceEach } from './collections.ts';
import type { KeyPair } from './pem.ts';

/** With names of 253 bytes, a line still fits the smallest runtime buffer. */
const NAMES_PER_LINE = 48;
const MAX_EXCEPTION_BYTES = 12_000;

export interface Neighbours {
  /** Whether no more specific listener of the port takes this name or wildcard. */
  leaveUs(filter: string): boolean;
  /** The exact listeners directly under a wildcard whose own certificates would lose to this type of key. */
  losingTo(keyType: string, wildcard: string): Iterable<string>;
}

export interface FilterLine {
  readonly pem: KeyPair;
  readonly filters: readonly string[];
}

export function wildcardOver(name: string): string {
  return name.replace(/^[^.]*/, '*');
}

/** HAProxy picks by the type of key first, in this order, and only then prefers an exact name to a wildcard. */
export const PREFERRED_KEY_TYPES = ['ec', 'rsa'];

/** The types of key that HAProxy prefers to each of these. */
export function preferredTo(certificates: readonly KeyPair[]): string[] {
  const best = PREFERRED_KEY_TYPES.findIndex((type) =>
    certificates.some(({ keyType }) => keyType === type),
  );
  return best < 0 ? PREFERRED_KEY_TYPES : PREFERRED_KEY_TYPES.slice(0, best);
}

/** For each type of key, the first certificate that is valid for the name. Else simply the first. */
export function certificatesFor(name: string, certificates: readonly KeyPair[]): KeyPair[] {
  const valid = certificates.filter(
    ({ names }) => names.has(name) || names.has(wildcardOver(name)),
  );
  const firsts = valid.filter(
    (one) => one === valid.find(({ keyType }) => keyType === one.keyType),
  );
  return firsts.length > 0 ? firsts : certificates.slice(0, 1);
}

/** Thousands of wildcard listeners may share a certificate, of which each can take only a few names. */
const namesByPattern = onceEach(({ names }: KeyPair) => {
  const groups = new Groups();
  for (const name of names) for (const pattern of patternsMatching(name)) groups.add(pattern, name);
  return groups;
});

function filtersOf(hostname: string, certificates: readonly KeyPair[]): string[] {
  if (!hostname.startsWith('*')) return [hostname];
  // The first certificate of a listener for any host is its entrance's default.
  if (hostname === ANY_HOST)
    return certificates.length > 1 ? certificates.flatMap(({ names }) => [...names]) : [];
  const certified = certificates.flatMap((one) => [...namesByPattern(one).of(hostname)]);
  return [wildcardOver(hostname), ...certified];
}

/** The filters that keep a wildcard's line from these names. */
function exceptions(names: readonly string[]): string[] {
  let bytes = 0;
  return names
    .toSorted()
    .map((name) => `!${name}`)
    .filter((filter) => (bytes += filter.length + 1) <= MAX_EXCEPTION_BYTES);
}

export function filterLines(
  hostname: string,
  certificates: readonly KeyPair[],
  neighbours: Neighbours,
): FilterLine[] {
  const filters = [...new Set(filtersOf(hostname, certificates))].filter((filter) =>
    neighbours.leaveUs(filter),
  );
  const chosen = new Map(filters.map((filter) => [filter, certificatesFor(filter, certificates)]));
  const exact = filters.filter((filter) => !filter.startsWith('*'));

  return certificates.flatMap((pem) => {
    const presented = (filter: string): boolean => chosen.get(filter)?.includes(pem) ?? false;
    const losing = exact.filter((name) =>
      preferredTo(chosen.get(name) ?? []).includes(pem.keyType),
    );
    const lines = filters
      .filter((filter) => filter.startsWith('*') && presented(filter))
      .map((wildcard) => {
        const own = losing.filter((name) => wildcardOver(name) === wildcard);
        return [wildcard, ...exceptions([...own, ...neighbours.losingTo(pem.keyType, wildcard)])];
      });
    const names = exact.filter(presented);
    while (names.length > 0) lines.push(names.splice(0, NAMES_PER_LINE));
    return lines.map((line) => ({ pem, filters: line }));
  });
}
