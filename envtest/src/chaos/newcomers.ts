import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Proxy } from '../product/proxy.ts';
import type { Model } from './backups.ts';
import type { Answers } from './churn.ts';
import { routeNames, routesFor, siteAt, STEADY, type Site } from './sites.ts';
import type { World } from './world.ts';

const KEPT = 8;

/**
 * Routes that are made during the storm and then left alone. Only these show a proxy being taken
 * back in time, as by a new leader whose caches are behind.
 */
export class Newcomers implements Model {
  /** Those in the cluster, oldest first. */
  #sites: Site[] = [];
  /** Those that have been there ever since they were made, with the proxies that have taken each. */
  readonly #untouched = new Map<Site, Set<Proxy>>();
  /** Those that were deleted, or undone by a restore, since the answers were last asked for. */
  readonly #gone = new Set<Site>();
  #made = 0;

  constructor(private readonly world: World) {}

  async step(): Promise<void> {
    const site = siteAt(`new-${this.#made++}`);
    await this.world.ask('add a route', (api) => api.apply(routesFor(site, STEADY)));
    this.#untouched.set(site, new Set());
    const doomed = this.#keepOnly([...this.#sites, site].slice(-KEPT));
    await this.world.ask('delete a route', (api) => api.delete(doomed.flatMap(routeNames)));
  }

  checkpoint(): () => void {
    const sites = this.#sites;
    return () => this.#keepOnly(sites);
  }

  takeAnswers(): Answers {
    const answers: Answers = new Map([...this.#gone].map(({ host }) => [`${host}/`, ['404']]));
    for (const { host } of this.#sites) answers.set(`${host}/`, [STEADY]);
    this.#gone.clear();
    return answers;
  }

  has(site: Site): boolean {
    return this.#untouched.has(site);
  }

  /** Those that a proxy has saved. What it could not save yet, a restart is allowed to take back. */
  async takenBy(proxy: Proxy): Promise<Site[]> {
    const awaited = [...this.#untouched].filter(([, takers]) => !takers.has(proxy));
    if (awaited.length > 0) {
      // The tenant's objects can make the file megabytes long, so it is searched as bytes.
      const file = await readFile(join(proxy.stateDir, 'config.state'));
      const committed = file.subarray(0, file.lastIndexOf('\ncommit ', file.lastIndexOf('\n')));
      for (const [{ name }, takers] of awaited)
        if (committed.includes(`/default/${name}/`)) takers.add(proxy);
    }
    return this.#sites.filter((site) => this.#untouched.get(site)?.has(proxy));
  }

  /** Gives those that are dropped. */
  #keepOnly(sites: Site[]): Site[] {
    const dropped = this.#sites.filter((site) => !sites.includes(site));
    this.#sites = sites;
    for (const site of dropped) {
      this.#untouched.delete(site);
      this.#gone.add(site);
    }
    return dropped;
  }
}
