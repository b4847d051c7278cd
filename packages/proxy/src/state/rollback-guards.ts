// After a rollback, an agent of release 0.1 may open the state file. It closes every route that has
// `uses` or `hostList`, but only on the route's own `hosts`: requests for the hosts of a list would go
// to some broader route, past the route's protections. So the file has one more route for each host
// list, which closes those hosts. This release drops these guards when it reads the file.
import {
  closedHosts,
  closedHostsKey,
  ProxyConfig,
  readEntry,
  type RawChange,
} from '@holdfast/config';

/** A config's hash is the XOR of its entries' digests, so that of two disjoint configs is too. */
function jointHash(a: string, b: string): string {
  return (BigInt(`0x${a}`) ^ BigInt(`0x${b}`)).toString(16).padStart(64, '0');
}

function guardFor(change: RawChange): RawChange[] {
  const list = change[0] === 'hostLists' ? readEntry(change).change : undefined;
  return list?.[0] === 'hostLists' ? [closedHosts(list[1], list[2])] : [];
}

/** The guards that one state file holds. */
export class RollbackGuards {
  readonly #guards = new ProxyConfig<RawChange>();

  /** Moves the guards out of a config that was read from the file. */
  static takeFrom(config: ProxyConfig<RawChange>): RollbackGuards {
    const taken = new RollbackGuards();
    for (const key of [...config.table('hostLists').keys()].map(closedHostsKey)) {
      taken.#guards.apply([['routes', key, config.table('routes').get(key) ?? null]]);
      config.apply([['routes', key, null]]);
    }
    return taken;
  }

  /** The commit as it must be written. Every commit of the file must pass here, in order. */
  addTo(changes: readonly RawChange[], hash: string): { changes: RawChange[]; hash: string } {
    const guards = this.#guards.apply(changes.flatMap(guardFor));
    return { changes: changes.concat(guards), hash: jointHash(hash, this.#guards.hash) };
  }
}
