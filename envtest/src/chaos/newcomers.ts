import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Proxy } from '../product/proxy.ts';
import { routeNames, routesFor, siteAt, STEADY, type Site } from './sites.ts';
import type { World } from './world.ts';

const KEPT = 8;

/**
 * Routes that are made during the storm and then left alone. Only these show a proxy being taken
 * back in time, as by a new leader whose caches are behind.
 */
export class Newcomers {
  /** Oldest first, each with the proxies that have taken it. */
  readonly #sites = new Map<Site, Set<Proxy>>();
  #made = 0;

  constructor(private readonly world: World) {}

  async step(): Promise<void> {
    const site = siteAt(`new-${this.#made++}`);
    await this.world.ask('add a route', (api) => api.apply(routesFor(site, STEADY)));
    this.#sites.set(site, new Set());
    const [oldest] = this.#sites.keys();
    if (!oldest || this.#sites.size <= KEPT) return;
    this.#sites.delete(oldest);
    await this.world.ask('delete a route', (api) => api.delete(routeNames(oldest)));
  }

  get sites(): Site[] {
    return [...this.#sites.keys()];
  }

  has(site: Site): boolean {
    return this.#sites.has(site);
  }

  /** Those that a proxy has saved. What it could not save yet, a restart is allowed to take back. */
  async takenBy(proxy: Proxy): Promise<Site[]> {
    const file = await readFile(join(proxy.stateDir, 'config.state'), 'latin1');
    const committed = file.slice(0, file.lastIndexOf('\ncommit ', file.lastIndexOf('\n')));
    for (const [{ name }, takers] of this.#sites)
      if (committed.includes(`/default/${name}/`)) takers.add(proxy);
    return this.sites.filter((site) => this.#sites.get(site)?.has(proxy));
  }
}
