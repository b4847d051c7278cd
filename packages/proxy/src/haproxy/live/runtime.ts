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

  /** The rows of `show stat`, each as a function from a column's name to its text. */
  async statistics(filter: string): Promise<((column: string) => string)[]> {
    const [header = '', ...rows] = (await this.askAside(`show stat ${filter}`)).trim().split('\n');
    const columns = new Map(
      header
        .replace('# ', '')
        .split(',')
        .map((name, index) => [name, index]),
    );
    return rows.map((row) => {
      const cells = row.split(',');
      return (column) => cells[columns.get(column) ?? -1] ?? '';
    });
  }
}
