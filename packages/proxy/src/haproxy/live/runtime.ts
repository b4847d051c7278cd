import {
  askOnce,
  ConnectionEnded,
  scanOnce,
  type RuntimeSocket,
} from '../process/runtime-socket.ts';
import { CommandFailed, encode, type Command } from './commands.ts';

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

  /** Pipelines the commands and returns their replies. Rejects, once all are in, if any failed. */
  async run(commands: readonly Command[]): Promise<string[]> {
    for (const { subject } of commands) if (subject) this.touched?.add(subject);
    const replies = await Promise.all(commands.map(encode).map((text) => this.socket.ask(text)));
    commands.forEach((command, index) => {
      const reply = replies[index] ?? '';
      if (!command.success.test(reply)) throw new CommandFailed(command, reply);
    });
    return replies;
  }

  /** The lines of a listing, without its comments, each split at its spaces. */
  async list(command: string): Promise<string[][]> {
    const lines = (await this.socket.ask(command)).split('\n');
    return lines.filter((line) => line && !line.startsWith('#')).map((line) => line.split(' '));
  }

  /** For a reply that quotes a tenant. */
  async askAside(command: string): Promise<string> {
    const reply = await askOnce(this.#path, command);
    if (reply === undefined) throw new ConnectionEnded();
    return reply;
  }

  /** As `list`, a line at a time and without keeping any command waiting. */
  scan(command: string, onRow: (row: string[]) => void): Promise<void> {
    return scanOnce(this.#path, command, (line) => {
      if (!line.startsWith('#')) onRow(line.split(' '));
    });
  }

  async statistics(filter: string, onRow: (cell: StatisticsRow) => void): Promise<void> {
    let columns: ReadonlyMap<string, number> | undefined;
    await scanOnce(this.#path, `show stat ${filter}`, (line) => {
      const cells = line.replace(/^# /, '').split(',');
      if (columns) onRow((column) => cells[columns?.get(column) ?? -1] ?? '');
      else columns = new Map(cells.map((name, index) => [name, index]));
    });
  }
}

/** Gives the text of a column, by its name. */
export type StatisticsRow = (column: string) => string;
