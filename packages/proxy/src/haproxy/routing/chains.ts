// The links that share a site and a path key form a chain: its head in `paths`, the rest in
// `links`, each naming the next. Adding or removing one takes a few edits however long the chain
// is, and exactly one of those edits makes the change visible.
import { byTurn, identity, type Link } from './compile.ts';
import { idOf } from './ids.ts';
import type { Maps } from './maps.ts';
import { REGEX_KEY } from './path-keys.ts';

/** In place of a link: only Lua can tell where this request goes. */
export const ASK_LUA = '!';

const VERSION_KEY = 'version';

interface Site {
  readonly id: string;
  readonly chains: Map<string, Link[]>;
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

function linkId(link: Link): string {
  return idOf('link', identity(link));
}

export class Chains {
  readonly #maps: Maps;
  readonly #sites = new Map<string, Site>();
  #version = 0n;

  constructor(maps: Maps) {
    this.#maps = maps;
    maps.write('paths', ASK_LUA, ASK_LUA);
    this.advanceVersion([]);
  }

  /**
   * Makes searches that are under way start again: do it between inserting and removing. The
   * version is the XOR of the links' digests, so it depends on nothing but the config.
   */
  advanceVersion(changed: readonly Link[]): void {
    for (const link of changed)
      this.#version ^= Buffer.from(linkId(link), 'base64url').readBigUInt64BE();
    this.#maps.write('links', VERSION_KEY, this.#version.toString(16));
  }

  insert(link: Link): void {
    const { site, chain } = this.#chainOf(link);
    const index = position(chain, link);
    chain.splice(index, 0, link);
    this.#write(site, chain, Math.max(index, 1));
    this.#write(site, chain, Math.max(index - 1, 0));
    this.#publish(link.site, site);
  }

  remove(link: Link): void {
    const { site, chain } = this.#chainOf(link);
    const index = position(chain, link);
    // When the head goes, it is the second link that leaves `links`, to take its place.
    const unlisted = chain[Math.max(index, 1)];
    chain.splice(index, 1);
    this.#write(site, chain, Math.max(index - 1, 0));
    if (unlisted) this.#maps.write('links', linkId(unlisted), undefined);
    if (chain.length > 0) return;
    site.chains.delete(link.pathKey);
    this.#maps.write('paths', site.id + link.pathKey, undefined);
    this.#publish(link.site, site);
  }

  #chainOf(link: Link): { site: Site; chain: Link[] } {
    const site = this.#sites.get(link.site) ?? {
      id: idOf('site', link.site),
      chains: new Map<string, Link[]>(),
    };
    const chain = site.chains.get(link.pathKey) ?? [];
    this.#sites.set(link.site, site);
    site.chains.set(link.pathKey, chain);
    return { site, chain };
  }

  /** A head also gives its key's length, from which Lua finds the next shorter key. */
  #write(site: Site, chain: readonly Link[], index: number): void {
    const [link, next] = [chain[index], chain[index + 1]];
    if (!link) return;
    const value = `${link.target}:${next ? linkId(next) : ''}`;
    if (index > 0) this.#maps.write('links', linkId(link), value);
    else this.#maps.write('paths', site.id + link.pathKey, `${value}:${link.pathKey.length}`);
  }

  /** Regexes outrank prefixes, so a site that has any sends its requests to Lua. */
  #publish(key: string, { id, chains }: Site): void {
    if (chains.size === 0) this.#sites.delete(key);
    const value = chains.has(REGEX_KEY) ? ASK_LUA + id : id;
    this.#maps.write('sites', key, chains.size > 0 ? value : undefined);
  }
}
