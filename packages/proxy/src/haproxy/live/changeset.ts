import type { Pem } from '../wanted/pem.ts';
import { BARRIER, type Command } from './commands.ts';

/** What one round changes in HAProxy, make before break. Each stage waits for the one before. */
export class Changeset {
  /** The PEMs that the other stages rely on. */
  readonly pems = new Map<string, Pem>();
  /** Adds what traffic is about to need. */
  readonly make: Command[] = [];
  /** Moves traffic over. */
  readonly move: Command[] = [];
  /** Retires what traffic has left. */
  readonly retire: Command[] = [];
  /** Set when the runtime API cannot do all of it. */
  reloadReason: string | undefined;
  /** Whether a namespace may take the last spares of a pool. */
  readonly mayUseReserve: (namespace: string) => boolean;
  #adding = false;

  constructor(mayUseReserve: (namespace: string) => boolean = () => true) {
    this.mayUseReserve = mayUseReserve;
  }

  needs(pems: Iterable<Pem>): void {
    for (const pem of pems) this.pems.set(pem.path, pem);
  }

  /** Appends a map edit to `move`, keeping removals clear of requests that began before it. */
  edit(command: Command, removes: boolean): void {
    if (removes && this.#adding) this.awaitLookups();
    this.#adding = !removes;
    this.move.push(command);
  }

  /** The next edit is made only once every lookup that began before the last one has ended. */
  awaitLookups(): void {
    this.move.push(BARRIER);
    this.#adding = false;
  }

  get size(): number {
    const commands = [...this.make, ...this.move, ...this.retire];
    return commands.filter((command) => command !== BARRIER).length;
  }
}
