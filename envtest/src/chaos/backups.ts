import type { Snapshot } from '../cluster/etcd.ts';
import type { World } from './world.ts';

/** Something that remembers what it has put in the cluster, and so must go back in time with it. */
export interface Model {
  /** The result puts the model back as it is now. */
  checkpoint(): () => void;
}

export interface Backup {
  readonly snapshot: Snapshot;
  readonly rewinds: readonly (() => void)[];
}

/** Takes and restores snapshots of etcd, each together with the storm's models of the cluster. */
export class Backups {
  /** The oldest that a restore may go back to. */
  #daily: Backup | undefined;

  constructor(
    private readonly world: World,
    private readonly models: readonly Model[],
  ) {}

  get daily(): Backup {
    if (!this.#daily) throw new Error('No backup has been taken yet.');
    return this.#daily;
  }

  async takeDaily(): Promise<void> {
    this.#daily = await this.take();
  }

  take(): Promise<Backup> {
    return this.world.edits.closedWhile(async () => ({
      rewinds: this.models.map((model) => model.checkpoint()),
      snapshot: await this.world.plane.snapshot(),
    }));
  }

  /**
   * With `overtake`, etcd is past its old revision again before any manager reaches it, as in a
   * busy cluster. No resourceVersion then shows that history has changed.
   */
  restore({ snapshot, rewinds }: Backup, { overtake }: { overtake: boolean }): Promise<void> {
    const { edits, plane, succession } = this.world;
    return edits.closedWhile(async () => {
      const revision = await plane.etcd.advance();
      for (const rewind of rewinds) rewind();
      await this.world.withoutApiServer(() =>
        plane.restore(snapshot, async () => {
          if (overtake) while ((await plane.etcd.advance()) < revision);
          await succession.follow();
        }),
      );
    });
  }
}
