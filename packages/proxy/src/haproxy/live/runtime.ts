import {
  askOnce,
  ConnectionEnded,
  scanOnce,
  type RuntimeSocket,
} from '../process/runtime-socket.ts';
import { CommandFailed, encode, joinAdditions, type Command } from './commands.ts';
import type { Listing } from './listings.ts';

const SHOW_INFO = 'show info';

export interface Frontend {
  readonly name: string;
  readonly status: string;
  readonly connections: number;
}

/** One worker's runtime API: commands whose replies are checked, and listings. */
export class Runtime {
  readonly socket: RuntimeSocket;
  /** While this is set, it collects the subject of each command that is run. */
  touched: Set<string> | undefined;
  readonly #path: string;

  constructor(socket: RuntimeSocket, path: string) {
    this.socket = socket;
    this.#path = path;
  }

  /**
   * Pipelines the commands and returns their replies, of which additions to a map may share one.
   * Rejects, once all are in, if any failed.
   */
  async run(given: readonly Command[]): Promise<string[]> {
    for (const { subject } of given) if (subject) this.touched?.add(subject);
    const commands = joinAdditions(given);
    const replies = await Promise.all(commands.map(encode).map((text) => this.socket.ask(text)));
    commands.forEach((command, index) => {
      const reply = replies[index] ?? '';
      if (!command.success.test(reply)) throw new CommandFailed(command, reply);
    });
    return replies;
  }

  /** The rows of a listing, each split at its spaces. */
  async list(listing: Listing): Promise<string[][]> {
    const rows: string[][] = [];
    const lines = (await this.socket.ask(listing.line)).split('\n').filter(Boolean);
    await readRows(
      listing,
      (onLine) => lines.forEach(onLine),
      (row) => rows.push(row),
    );
    return rows;
  }

  /** The named fields of `show info`. */
  async info<Name extends string>(...names: Name[]): Promise<Record<Name, string>> {
    return readInfo(await this.socket.ask(SHOW_INFO), names);
  }

  /** As `info`, without waiting behind the commands of a change. */
  async infoAside<Name extends string>(...names: Name[]): Promise<Record<Name, string>> {
    return readInfo(await this.askAside(SHOW_INFO), names);
  }

  async frontends(): Promise<Frontend[]> {
    const frontends: Frontend[] = [];
    await this.statisticsInLine('-1 1 -1', (cell) =>
      frontends.push({
        name: cell('pxname'),
        status: cell('status'),
        connections: Number(cell('scur')),
      }),
    );
    return frontends;
  }

  /** As `statistics`, on the lasting connection: around a reload, a new one may reach another worker. */
  async statisticsInLine(filter: string, onRow: (cell: StatisticsRow) => void): Promise<void> {
    const line = `show stat ${filter}`;
    (await this.socket.ask(line)).split('\n').forEach(statisticsReader(line, onRow));
  }

  /** For a reply that quotes a tenant. */
  async askAside(command: string): Promise<string> {
    const reply = await askOnce(this.#path, command);
    if (reply === undefined) throw new ConnectionEnded();
    return reply;
  }

  /** As `list`, a line at a time and without keeping any command waiting. */
  scan(listing: Listing, onRow: (row: string[]) => void): Promise<void> {
    return readRows(listing, (onLine) => scanOnce(this.#path, listing.line, onLine), onRow);
  }

  statistics(filter: string, onRow: (cell: StatisticsRow) => void): Promise<void> {
    const line = `show stat ${filter}`;
    return scanOnce(this.#path, line, statisticsReader(line, onRow));
  }
}

function readInfo<Name extends string>(reply: string, names: Name[]): Record<Name, string> {
  const fields = names.map((name) => {
    const value = new RegExp(`^${name}: (.*)$`, 'm').exec(reply)?.[1];
    if (value === undefined)
      throw new CommandFailed({ line: SHOW_INFO }, `no ${name} field, in ${reply}`);
    return [name, value];
  });
  return Object.fromEntries(fields) as Record<Name, string>;
}

async function readRows(
  listing: Listing,
  eachLine: (onLine: (line: string) => void) => Promise<void> | void,
  onRow: (row: string[]) => void,
): Promise<void> {
  let awaitedHeading = listing.heading;
  await eachLine((line) => {
    if (awaitedHeading?.test(line)) awaitedHeading = undefined;
    else if (!awaitedHeading && line.startsWith('#')) return;
    else if (!awaitedHeading && listing.row.test(line)) onRow(line.split(' '));
    else throw new CommandFailed(listing, line);
  });
  if (awaitedHeading) throw new CommandFailed(listing, '');
}

/** Takes the lines of `show stat`, the first of which names the columns. */
function statisticsReader(
  command: string,
  onRow: (cell: StatisticsRow) => void,
): (line: string) => void {
  let columns: ReadonlyMap<string, number> | undefined;
  return (line) => {
    if (!columns) {
      if (!line.startsWith('# pxname,')) throw new CommandFailed({ line: command }, line);
      const names = line.slice('# '.length).split(',');
      columns = new Map(names.map((name, index) => [name, index]));
      return;
    }
    // A row has some 200 cells, and its reader seldom needs more than the first few.
    const starts = [0];
    onRow((column) => {
      const index = columns?.get(column) ?? Infinity;
      while (starts.length <= index + 1) {
        const end = line.indexOf(',', starts.at(-1));
        if (end < 0) throw new CommandFailed({ line: command }, `no ${column} column, in ${line}`);
        starts.push(end + 1);
      }
      return line.slice(starts[index], (starts[index + 1] ?? 0) - 1);
    });
  };
}

/** Gives the text of a column, by its name. */
export type StatisticsRow = (column: string) => string;
