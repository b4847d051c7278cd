// A header's name must be literal in an HAProxy rule. So the program has rules for the names that
// the fleet uses most, as of its last reload, and requests that need another name go to Lua.

/** Each rule costs every request of its list that does not need it, so a list is short. */
const MAX_LISTED_NAMES = 16;

/** The list of the headers that matches read. A policy's list has the policy's name. */
export const MATCHED_NAMES = 'matches';

export interface NameUse {
  readonly list: string;
  readonly name: string;
}

/** By list, its names. */
export type ListedNames = Readonly<Record<string, readonly string[]>>;

/** The only text of a tenant's that enters the program, and so far narrower than an HTTP token. */
export function isListable(name: string): boolean {
  return /^[a-z0-9][-a-z0-9]{0,63}$/.test(name);
}

/** Each list is in alphabetical order, so that it changes only when its members do. */
export function mostUsed(uses: Iterable<[NameUse, routes: number]>): ListedNames {
  const lists = new Map<string, Map<string, number>>();
  for (const [{ list, name }, routes] of uses) {
    const counts = lists.get(list) ?? new Map<string, number>();
    lists.set(list, counts.set(name, (counts.get(name) ?? 0) + routes));
  }
  const top = (counts: Map<string, number>): string[] =>
    [...counts]
      .sort(([a, aRoutes], [b, bRoutes]) => bRoutes - aRoutes || (a < b ? -1 : 1))
      .slice(0, MAX_LISTED_NAMES)
      .map(([name]) => name)
      .sort();
  return Object.fromEntries([...lists].map(([list, counts]) => [list, top(counts)]));
}
