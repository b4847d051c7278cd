// The links that share a site and a path key form a chain: its head in `paths`, the rest in
// `links`, each naming the next. Adding or removing one takes a few edits however long the chain
// is, and exactly one of those edits makes the change visible.
//
// For example, two routes take the prefix `/` of shop.test, the first only with `x-beta: 1`:
//   sites  shop.test//TABLE  SITE
//   paths  SITE2F            (the first route, its test, and the id NEXT)
//   links  NEXT              (the second route, and no further id)
// Deleting the first route overwrites the head with the second, and then removes NEXT.
import { hash } from 'node:crypto';
import { byTurn, identity, type Link } from './compile.ts';
import { idOf } from './ids.ts';
import { ASK_LUA, LUA_LINK } from './link-format.ts';
import type { Maps } from './maps.ts';
import { REGEX_KEY } from './path-keys.ts';

export const VERSION_KEY = 'version';

interface Site {
  readonly id: string;
  links: number;
  exactLinks: number;
}

/** The index of the first link that is not tried before `link`. */
function position(chain: readonly Link[], link: Link): number {
  let [low, high] = [0, chain.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const other = chain[middle];
    if (other && byTurn(other, link) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function siteId(site: string): string {
  return idOf('site', site);
}

function linkId(link: Link): string {
  return idOf('link', identity(link));
}

export class Chains {
  readonly #maps: Maps;
  readonly #sites = new Map<string, Site>();
  /** By their key in `paths`. */
  readonly #chains = new Map<string, Link[]>();
  #version = 0n;

  constructor(maps: Maps) {
    this.#maps = maps;
    maps.write('paths', ASK_LUA, LUA_LINK);
    this.advanceVersion([], false);
  }

  /**
   * Do this between inserting and removing. Searches in Lua that are under way then start again, and
   * native ones end first. The version is the XOR of one digest for each route's links, so it depends
   * on nothing but the config. `routes` has the old and the new links of each route that changes.
   */
  advanceVersion(routes: readonly (readonly Link[])[], insertsAndRemoves: boolean): void {
    for (const links of routes) {
      if (links.length === 0) continue;
      this.#version ^= BigInt(`0x${hash('sha256', links.map(identity).join()).slice(0, 16)}`);
    }
    if (insertsAndRemoves) this.#maps.awaitLookups();
    this.#maps.write('links', VERSION_KEY, this.#version.toString(16));
  }

  /** A site's regexes in the order in which they are tried, unless an exact path outranks them. */
  leadingRegexes(key: string): readonly Link[] {
    const site = this.#sites.get(key);
    return (site?.exactLinks === 0 && this.#chains.get(site.id + REGEX_KEY)) || [];
  }

  /**
   * `links` are sorted `byTurn`. A new site is listed only once it has all its links, since a request
   * that they miss may not fall through. That is still before any broader site gets its new links.
   */
  insertAll(links: readonly Link[]): void {
    const unlisted = new Map<string, Site>();
    for (const [at, link] of links.entries()) {
      const isNew = unlisted.has(link.site) || !this.#sites.has(link.site);
      const site = this.#insert(link);
      if (isNew) unlisted.set(link.site, site);
      else this.#publish(link.site, site);
      if (links[at + 1]?.breadth === link.breadth) continue;
      for (const [key, whole] of unlisted) this.#publish(key, whole);
      unlisted.clear();
    }
  }

  /** `links` are sorted the other way round. A site that loses them all is unlisted before the first goes. */
  removeAll(links: readonly Link[]): void {
    const leaving = new Map<string, number>();
    for (const { site } of links) leaving.set(site, (leaving.get(site) ?? 0) + 1);
    const emptied = new Set(
      [...leaving].flatMap(([key, count]) => (this.#sites.get(key)?.links === count ? key : [])),
    );
    for (const link of links) {
      const isEmptied = emptied.has(link.site);
      if (isEmptied) this.#maps.write('sites', link.site, undefined);
      const site = this.#remove(link);
      if (!isEmptied || site.links === 0) this.#publish(link.site, site);
    }
  }

  #insert(link: Link): Site {
    const site = this.#siteOf(link);
    const key = site.id + link.pathKey;
    const chain = this.#chains.get(key) ?? [link];
    const index = position(chain, link);
    if (this.#chains.has(key)) chain.splice(index, 0, link);
    else this.#chains.set(key, chain);
    site.links++;
    if (link.match.path.type === 'exact') site.exactLinks++;
    this.#write(key, chain, Math.max(index, 1));
    this.#write(key, chain, Math.max(index - 1, 0));
    return site;
  }

  #remove(link: Link): Site {
    const site = this.#siteOf(link);
    const key = site.id + link.pathKey;
    const chain = this.#chains.get(key) ?? [];
    const index = position(chain, link);
    // When the head goes, it is the second link that leaves `links`, to take its place.
    const unlisted = chain[Math.max(index, 1)];
    chain.splice(index, 1);
    site.links--;
    if (link.match.path.type === 'exact') site.exactLinks--;
    this.#write(key, chain, Math.max(index - 1, 0));
    if (unlisted) this.#maps.write('links', linkId(unlisted), undefined);
    if (chain.length > 0) return site;
    this.#chains.delete(key);
    this.#maps.write('paths', key, undefined);
    return site;
  }

  #siteOf(link: Link): Site {
    const site = this.#sites.get(link.site) ?? { id: siteId(link.site), links: 0, exactLinks: 0 };
    this.#sites.set(link.site, site);
    return site;
  }

  /** A head also gives its key's length, from which Lua finds the next shorter key. */
  #write(key: string, chain: readonly Link[], index: number): void {
    const link = chain[index];
    if (!link) return;
    const next = chain[index + 1];
    const fields = [link.target, next ? linkId(next) : ''];
    if (index > 0) this.#maps.write('links', linkId(link), fields.join(':'));
    else this.#maps.write('paths', key, [...fields, link.pathKey.length].join(':'));
  }

  /** Regexes outrank prefixes, so a site that has any leads to Lua, or else to its shortcuts. */
  #publish(key: string, { id, links }: Site): void {
    if (links === 0) this.#sites.delete(key);
    const value = this.#chains.has(id + REGEX_KEY) ? ASK_LUA + id : id;
    this.#maps.write('sites', key, links > 0 ? value : undefined);
  }
}
