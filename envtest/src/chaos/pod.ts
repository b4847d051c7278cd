import type { Exit } from '../child.ts';
import type { HoldfastProcess } from '../product/holdfast-process.ts';
import type { Run } from './run.ts';

const RESTART_DELAY_MS = 100;

export interface Supervision {
  /** Whether the process had cause to end so by itself. */
  readonly excuses?: (exit: Exit) => boolean;
  readonly onExit?: () => void;
}

/** Does as a kubelet: starts the process again when it ends. An end with no cause is a failure. */
export class Pod<P extends HoldfastProcess = HoldfastProcess> {
  #expected: Exit | undefined;
  #frozen = false;

  constructor(
    private readonly run: Run,
    readonly name: string,
    readonly process: P,
    { excuses, onExit }: Supervision = {},
  ) {
    run.keep(async () => {
      const exit = await process.exited;
      if (exit !== this.#expected) {
        if (!excuses?.(exit))
          throw new Error(`${name} ended with ${exit}, which no fault explains.`);
        run.note(`${name} exits with ${exit}`);
        run.count(`exits with code ${exit}`);
      }
      onExit?.();
      await run.sleep(RESTART_DELAY_MS);
      this.#expected = undefined;
      await process.restart();
    });
  }

  /** It runs, and is neither frozen nor on its way out. */
  get awake(): boolean {
    return this.process.running && !this.#frozen && this.#expected === undefined;
  }

  async ready(): Promise<void> {
    await this.run.until(
      `${this.name} is Ready`,
      async () => (await this.process.probe('/readyz')).status === 200,
    );
  }

  async kill(): Promise<void> {
    await this.#whenAwake();
    this.#expected = 'SIGKILL';
    await this.process.kill();
  }

  /** SIGTERM, once the process is far enough along to handle it. */
  async stop(): Promise<void> {
    await this.run.until(`${this.name} can be stopped`, async () => {
      const { exited } = this.process;
      await this.process.probe('/healthz');
      return this.awake && this.process.exited === exited;
    });
    this.#expected = 0;
    this.process.signal('SIGTERM');
    const { exited } = this.process;
    await this.run.until(`${this.name} stops`, () => this.process.exited !== exited);
  }

  async freezeWhile(meanwhile: () => Promise<unknown>): Promise<void> {
    await this.#whenAwake();
    this.#frozen = true;
    this.process.signal('SIGSTOP');
    await meanwhile();
    this.process.signal('SIGCONT');
    this.#frozen = false;
  }

  async #whenAwake(): Promise<void> {
    while (!this.awake) await this.run.sleep(20);
  }
}
