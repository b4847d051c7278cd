// Any number of allow- and deny-lists, as one table of address prefixes in the `values` map. The
// longest prefix of the client's address has the verdict: 1 admits, and 0 or none leaves it to Lua.
import type { Access } from '@holdfast/config';
import type { Content } from '../../routing/contents.ts';
import { idOf } from '../../routing/ids.ts';
import {
  addressPrefixes,
  EVERY_ADDRESS,
  IPV4_MAPPED_PREFIX,
  prefixCount,
} from '../../routing/ranges.ts';

type List = readonly string[];

/** An edit writes the whole table again, so one that would be larger is left to Lua. */
const MAX_PREFIXES = 8192;
/** For the lists of several policies. One that thousands of routes inherit is copied for each that adds its own. */
const MAX_MERGED_PREFIXES = 128;

interface Prefixes {
  readonly all: ReadonlySet<string>;
  /** The few lengths that they have. */
  readonly lengths: readonly number[];
}

function prefixesOf(list: List): Prefixes {
  const all = list.flatMap(addressPrefixes);
  return { all: new Set(all), lengths: [...new Set(all.map(({ length }) => length))] };
}

function covers({ all, lengths }: Prefixes, prefix: string): boolean {
  return lengths.some((length) => all.has(prefix.slice(0, length)));
}

function verdictsByPrefix(allow: readonly List[], deny: readonly List[]): Map<string, boolean> {
  const [allowed, denied] = [[EVERY_ADDRESS, ...allow].map(prefixesOf), deny.map(prefixesOf)];
  const admits = (prefix: string): boolean =>
    allowed.every((list) => covers(list, prefix)) && !denied.some((list) => covers(list, prefix));
  const prefixes = [...allowed, ...denied].flatMap(({ all }) => [...all]);
  // Lua judges an IPv4-mapped address as the IPv4 address that it stands for.
  return new Map(prefixes.map((each) => [each, admits(each)])).set(IPV4_MAPPED_PREFIX, false);
}

function exceed(lists: readonly List[], most: number): boolean {
  let prefixes = 0;
  return lists.some((list) => list.some((range) => (prefixes += prefixCount(range)) > most));
}

export function verdicts(settings: readonly Access[]): Content | undefined {
  const allow = settings.map((setting) => setting.allow).filter((list) => !!list);
  const deny = settings.map((setting) => setting.deny).filter((list) => !!list);
  if (exceed([...allow, ...deny], settings.length > 1 ? MAX_MERGED_PREFIXES : MAX_PREFIXES))
    return undefined;
  const id = idOf('verdicts', allow, deny);
  return {
    id,
    map: 'values',
    entries: () =>
      [...verdictsByPrefix(allow, deny)].map(([prefix, admits]) => [
        `${id}/${prefix}`,
        admits ? '1' : '0',
      ]),
  };
}
