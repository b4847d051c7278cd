import { crtListPath } from '../names.ts';
import { tlsEntrances } from '../program/entrance.ts';
import { crtListLine, firstCrtListLine, NO_NAMES } from '../program/files.ts';
import type { Program } from '../program/program.ts';
import { crtLineKey, type CrtLine } from '../wanted/listeners.ts';
import { addCrtLine, deleteCrtLine } from './commands.ts';
import { crtLines } from './listings.ts';
import type { Changeset } from './changeset.ts';
import type { Runtime } from './runtime.ts';

interface Placed {
  readonly list: string;
  readonly path: string;
  readonly number: number;
}

/** The lines of a worker's crt-lists. HAProxy numbers them, and deletes them by number. */
export class CrtLists {
  readonly #placed = new Map<string, Placed>();
  /** The last number that each list gave out, where that is known. */
  readonly #counts = new Map<string, number | undefined>();
  readonly #misnumbered = new Set<string>();

  /** The lists as a worker that starts from the returned files will hold them. */
  static layOut(
    program: Program,
    wanted: ReadonlyMap<string, CrtLine>,
  ): { lists: CrtLists; files: Map<string, string> } {
    const lists = new CrtLists();
    const files = new Map<string, string>();
    for (const entrance of tlsEntrances(program.ports)) {
      files.set(crtListPath(entrance.name), firstCrtListLine(entrance));
      lists.#counts.set(crtListPath(entrance.name), 1);
    }
    for (const [key, line] of wanted) {
      const before = files.get(line.list);
      if (before === undefined) continue;
      files.set(line.list, before + crtListLine(line.pem.path, line.filters));
      lists.#place(key, line);
    }
    return { lists, files };
  }

  static async read(runtime: Runtime, program: Program): Promise<CrtLists> {
    const lists = new CrtLists();
    for (const { name } of tlsEntrances(program.ports)) {
      lists.#counts.set(crtListPath(name), undefined);
      await lists.#readList(runtime, crtListPath(name));
    }
    return lists;
  }

  /** A listing does not show how far a list has counted, until a line has just been added to it. */
  async learnNumbers(runtime: Runtime): Promise<void> {
    for (const list of this.#misnumbered)
      this.#counts.set(list, await this.#readList(runtime, list));
    this.#misnumbered.clear();
  }

  keys(): Iterable<string> {
    return this.#placed.keys();
  }

  plan(changeset: Changeset, key: string, wanted: CrtLine | undefined): void {
    const placed = this.#placed.get(key);
    // There is no list for a port that could not be bound.
    if (wanted && !this.#counts.has(wanted.list)) return;
    if (wanted) changeset.needs([wanted.pem]);
    if (wanted && !placed) {
      changeset.make.push(addCrtLine(wanted.list, crtListLine(wanted.pem.path, wanted.filters)));
      this.#place(key, wanted);
    } else if (placed && !wanted) {
      changeset.retire.push(deleteCrtLine(placed.list, placed.path, placed.number));
      this.#placed.delete(key);
    }
  }

  #place(key: string, { list, pem }: CrtLine): void {
    const count = this.#counts.get(list);
    if (count === undefined) {
      this.#misnumbered.add(list);
      return;
    }
    this.#counts.set(list, count + 1);
    this.#placed.set(key, { list, path: pem.path, number: count + 1 });
  }

  /** Returns the highest number in the list. */
  async #readList(runtime: Runtime, list: string): Promise<number> {
    let highest = 1;
    for (const [entry = '', ...filters] of await runtime.list(crtLines(list))) {
      if (filters[0] === NO_NAMES) continue;
      const [path = '', digits] = entry.split(':');
      const number = Number(digits);
      const key = crtLineKey(list, path, filters.join(' '));
      // A repeated line gets a key that nothing wants, so that it is deleted.
      const repeated = (this.#placed.get(key)?.number ?? number) !== number;
      this.#placed.set(repeated ? `${key} ${number}` : key, { list, path, number });
      highest = Math.max(highest, number);
    }
    return highest;
  }
}
