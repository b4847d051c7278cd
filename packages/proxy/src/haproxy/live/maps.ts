import { CONNECTION_MAP, routingMapPath } from '../names.ts';
import { listenerPorts } from '../program/entrance.ts';
import type { Program } from '../program/program.ts';
import { copyOfEntry, MAP_NAMES, type MapEdit } from '../routing/index.ts';
import type { Wanted } from '../wanted/wanted.ts';
import { editMap, NO_SUCH_MAP, probeMap, setVariable } from './commands.ts';
import { mapEntries } from './listings.ts';
import type { Changeset } from './changeset.ts';
import type { Runtime } from './runtime.ts';
import { driftOfMap } from './drift.ts';

type Entries = ReadonlyMap<string, string>;

/** The maps that follow from the config alone, by path. One that is referred to comes first. */
export function wantedMaps({ routing, listeners }: Wanted): [string, Entries][] {
  return [
    ...MAP_NAMES.map((name): [string, Entries] => [routingMapPath(name), routing.entries(name)]),
    [CONNECTION_MAP, listeners.connections.current],
  ];
}

export async function readMap(runtime: Runtime, path: string): Promise<Map<string, string>> {
  const entries = new Map<string, string>();
  for (const [, key = '', ...words] of await runtime.list(mapEntries(path))) {
    const value = words.join(' ');
    // Repeats that disagree match no wanted value, and `set map` then sets them all.
    entries.set(key, (entries.get(key) ?? value) === value ? value : '');
  }
  return entries;
}

function copyEntry(changeset: Changeset, key: string, value: string | undefined): void {
  const copy = copyOfEntry(key, value);
  for (const command of copy ? setVariable(...copy) : []) changeset.edit(command, false);
}

/** A worker's maps. Their entries are not mirrored here: edits follow on from what is wanted. */
export class Maps {
  /** The maps that no rule of the program reads. HAProxy does not load them, so they take no edits. */
  readonly #unused: ReadonlySet<string>;

  /** Asks about each map by name. The listing of all maps leaves out those that many rules use. */
  static async read(runtime: Runtime): Promise<Maps> {
    const paths = [...MAP_NAMES.map(routingMapPath), CONNECTION_MAP];
    const replies = await runtime.run(paths.map(probeMap));
    return new Maps(new Set(paths.filter((_, index) => NO_SUCH_MAP.test(replies[index] ?? ''))));
  }

  private constructor(unused: ReadonlySet<string>) {
    this.#unused = unused;
  }

  /** Plans these edits of the routing maps, and the connection map's changes since they were last taken. */
  planChanges(changeset: Changeset, wanted: Wanted, edits: readonly MapEdit[]): void {
    for (const edit of edits) {
      const value = edit.op === 'del' ? undefined : edit.value;
      if (edit.waits) changeset.awaitLookups();
      this.#edit(changeset, edit.op, routingMapPath(edit.map), edit.key, value);
      if (edit.map === 'listeners') copyEntry(changeset, edit.key, value);
    }
    const { connections } = wanted.listeners;
    const changed = [...connections.takeChanged()];
    for (const [key, before] of changed) {
      this.#write(changeset, CONNECTION_MAP, key, before, connections.current.get(key));
    }
    for (const [key, before] of changed) {
      if (before !== undefined && !connections.current.has(key)) {
        this.#edit(changeset, 'del', CONNECTION_MAP, key);
      }
    }
  }

  async findDrift(runtime: Runtime, wanted: Wanted): Promise<string[]> {
    const suspects: string[][] = [];
    for (const [path, entries] of wantedMaps(wanted)) {
      if (!this.#unused.has(path)) suspects.push(await driftOfMap(runtime, path, entries));
    }
    return suspects.flat();
  }

  /**
   * Plans whatever makes the worker's maps equal the wanted ones, by reading them all. It begins
   * with the edits that the worker has not been sent, since only their order is safe for requests.
   */
  async planRepairs(
    changeset: Changeset,
    runtime: Runtime,
    wanted: Wanted,
    program: Program,
    unsent: readonly MapEdit[],
  ): Promise<void> {
    const held = new Map<string, Map<string, string>>();
    for (const [path] of wantedMaps(wanted))
      if (!this.#unused.has(path)) held.set(path, await readMap(runtime, path));
    for (const edit of unsent) this.#replay(changeset, edit, held.get(routingMapPath(edit.map)));
    const strays: [string, string][] = [];
    for (const [path, entries] of wantedMaps(wanted)) {
      const live = held.get(path);
      if (!live) continue;
      for (const [key, value] of entries) this.#write(changeset, path, key, live.get(key), value);
      for (const key of live.keys()) if (!entries.has(key)) strays.push([path, key]);
    }
    for (const port of listenerPorts(program.ports).map(String))
      copyEntry(changeset, port, wanted.routing.entries('listeners').get(port));
    for (const [path, key] of strays.reverse()) this.#edit(changeset, 'del', path, key);
  }

  /** Plans an edit of a map that may have drifted, and brings `live` up to date with it. */
  #replay(changeset: Changeset, edit: MapEdit, live: Map<string, string> | undefined): void {
    const [path, { key }] = [routingMapPath(edit.map), edit];
    if (edit.waits) changeset.awaitLookups();
    if (edit.op !== 'del') {
      this.#write(changeset, path, key, live?.get(key), edit.value);
      live?.set(key, edit.value);
    } else if (live?.delete(key)) this.#edit(changeset, 'del', path, key);
    if (edit.map === 'listeners') copyEntry(changeset, key, live?.get(key));
  }

  #write(changeset: Changeset, path: string, key: string, before?: string, after?: string): void {
    if (after === undefined || after === before) return;
    this.#edit(changeset, before === undefined ? 'add' : 'set', path, key, after);
  }

  #edit(
    changeset: Changeset,
    op: 'add' | 'set' | 'del',
    path: string,
    key: string,
    value?: string,
  ): void {
    if (!this.#unused.has(path)) changeset.edit(editMap(op, path, key, value), op === 'del');
  }
}
