// ingress-nginx treats every path of a host as a regex once one is, and nearly all of those are
// literal (see literal-regex.ts). For a site whose regexes are all of that kind and ignore case, the
// winner for each prefix is worked out here, and native rules find it by the path in lower case.
// A request that no shortcut takes goes to Lua, as on any site with regexes.
import { siteId, type Chains } from './chains.ts';
import type { Link } from './compile.ts';
import { fixedContent, type Content, type Contents } from './contents.ts';
import { hex } from './ids.ts';
import { ASK_LUA, LUA_LINK, SHORTCUT_MARK } from './link-format.ts';
import { literalRegex } from './literal-regex.ts';
import type { Maps } from './maps.ts';

/** A change to a site writes all of its shortcuts again. */
const MAX_REGEXES = 64;

/** As in path-keys.ts. Undefined for a regex that no key can stand for. */
function keysOf({ match: { path } }: Link): string[] | undefined {
  const regex = path.type === 'regex' && path.ignoreCase ? literalRegex(path.value) : undefined;
  if (!regex) return undefined;
  const key = hex(regex.literal.toLowerCase());
  return regex.wholeSegments ? [`${key}.`, key + hex('/')] : [key];
}

function shortcutsOf(chain: readonly Link[]): Content | undefined {
  if (chain.length === 0 || chain.length > MAX_REGEXES) return undefined;
  const candidates: { key: string; target: string }[] = [];
  for (const link of chain) {
    const keys = keysOf(link);
    if (!keys) return undefined;
    candidates.push(...keys.map((key) => ({ key, target: link.matchedTarget ?? LUA_LINK })));
  }
  // A request finds the longest key, but an earlier regex with a shorter one takes it first.
  const winners = candidates.filter(
    (candidate) => candidates.find(({ key }) => candidate.key.startsWith(key)) === candidate,
  );
  return fixedContent(winners.map(({ key, target }) => [key, target]));
}

export class Shortcuts {
  readonly #maps: Maps;
  readonly #contents: Contents;
  readonly #chains: Chains;
  readonly #bySite = new Map<string, Content>();

  constructor(maps: Maps, contents: Contents, chains: Chains) {
    this.#maps = maps;
    this.#contents = contents;
    this.#chains = chains;
  }

  /** Leaves a site to Lua while its links change. */
  suspend(site: string): void {
    if (this.#bySite.has(site)) this.#write(site, LUA_LINK);
  }

  /** To be called for each site whose links have changed. */
  renew(site: string): void {
    const previous = this.#bySite.get(site);
    const next = shortcutsOf(this.#chains.leadingRegexes(site));
    if (next) {
      this.#contents.hold([next]);
      this.#bySite.set(site, next);
    } else {
      this.#bySite.delete(site);
    }
    if (next ?? previous) this.#write(site, next && SHORTCUT_MARK + next.id);
    if (previous) this.#contents.release([previous]);
  }

  /** This key is longer than the bare `ASK_LUA`, which every other site with regexes finds. */
  #write(site: string, value: string | undefined): void {
    this.#maps.write('paths', ASK_LUA + siteId(site), value);
  }
}
