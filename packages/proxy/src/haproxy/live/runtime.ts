import { askOnce, ConnectionEnded, type RuntimeSocket } from '../process/runtime-socket.ts';
import { CommandFailed, encode, type Command } from './commands.ts';

/** One worker's runtime API: commands whose replies are checked, and listings. */
export class Runtime {
  readonly socket: RuntimeSocket;
  readonly #path: string;

  constructor(socket: RuntimeSocket, path: string) {
    this.socket = socket;
    this.#path = path;
  }

  /** Pipelines the commands and returns their replies. Rejects, once all are in, if any failed. */
  async run(commands: readonly Command[]): Promise<string[]> {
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

  /** For a reply that is long, or that quotes a tenant. */
  async askAside(command: string): Promise<string> {
    const reply = await askOnce(this.#path, command);
    if (reply === undefined) throw new ConnectionEnded();
    return reply;
  }

  async statistics(filter: string): Promise<Iterable<StatisticsRow>> {
    return statisticsRows(await this.askAside(`show stat ${filter}`));
  }
}

/** Gives the text of a column, by its name. */
export type StatisticsRow = (column: string) => string;

/** One row at a time: 200 cells for each of thousands of rows would double the heap. */
function* statisticsRows(csv: string): Iterable<StatisticsRow> {
  const [header = '', ...rows] = csv.trim().split('\n');
  const names = header.replace('# ', '').split(',');
  const columns = new Map(names.map((name, index) => [name, index]));
  for (const row of rows) {
    const cells = row.split(',');
    yield (column) => cells[columns.get(column) ?? -1] ?? '';
  }
}
