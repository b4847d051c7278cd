import { object, serviceFor } from '../../cluster/objects.ts';
import { Random } from '../random.ts';
import type { World } from '../world.ts';
import { ownRoutes, TENANT, type Act, type Acts, type Kit } from './act.ts';
import { startPods } from './pods.ts';
import { REQUESTS } from './requests.ts';
import { Scene, sweep } from './scene.ts';
import { WRITES } from './writes.ts';

export const ACT_NAMES = Object.keys({ ...WRITES, ...REQUESTS });
/** So many acts that write make one round of them all. */
export const ROUND = Object.keys(WRITES).length;

const FULL = { share: 1, actMs: 1_200, restMs: 1_500, tidy: true };
/** A short act may fall into a time with no leader, so its objects stay until the calm. */
const BRIEF = { share: 1 / 20, actMs: 300, restMs: 0, tidy: false };

/** Acts in a seeded order, each once before any comes again. */
class Deck {
  readonly acts: readonly (Act & { readonly name: string })[];
  #left: Deck['acts'][number][] = [];

  constructor(
    acts: Acts,
    kit: Kit,
    readonly random: Random,
  ) {
    this.acts = Object.entries(acts).map(([name, build]) => ({ name, ...build(kit) }));
  }

  draw(): Deck['acts'][number] {
    if (this.#left.length === 0) this.#left = this.random.shuffled(this.acts);
    return this.#left.pop() ?? this.draw();
  }

  startOver(): void {
    this.#left = [];
  }
}

/** The hostile tenant. It has one act that writes and one that sends requests under way at a time. */
export class Tenant {
  private constructor(
    private readonly world: World,
    private readonly pace: typeof FULL,
    private readonly writes: Deck,
    private readonly requests: Deck,
  ) {}

  static async start(world: World, seed: number, brief: boolean): Promise<Tenant> {
    const pace = brief ? BRIEF : FULL;
    const pods = await startPods(world.run);
    const scaled = (full: number): number => Math.max(2, Math.round(full * pace.share));
    const kit = { world, pods, scaled, random: new Random(seed, "the tenant's objects") };
    const writes = new Deck(WRITES, kit, new Random(seed, "the tenant's writes"));
    const requests = new Deck(REQUESTS, kit, new Random(seed, "the tenant's requests"));
    const { api } = world.plane;
    await api.create(object('Namespace', TENANT));
    const standing = [
      ...serviceFor(`${TENANT}/sink`, pods.sinks),
      ...serviceFor(`${TENANT}/failing`, pods.failing),
      ...ownRoutes('sink'),
      ...[...writes.acts, ...requests.acts].flatMap((act) => act.standing ?? []),
    ];
    await Promise.all(standing.map((each) => api.create(each)));
    return new Tenant(world, pace, writes, requests);
  }

  /** Two steps to repeat side by side among faults. They rest, to leave the faults some CPU. */
  get steps(): (() => Promise<void>)[] {
    return [() => this.#write(), () => this.#perform(this.requests)].map((act) => async () => {
      await act();
      await this.world.run.sleep(this.pace.restMs);
    });
  }

  /** So many acts of each sort, with no rest and none twice. */
  async act(count: number): Promise<void> {
    const repeat = async (deck: Deck, step: () => Promise<void>): Promise<void> => {
      deck.startOver();
      for (let n = 0; n < count; n++) await step();
    };
    await Promise.all([
      repeat(this.writes, () => this.#write()),
      repeat(this.requests, () => this.#perform(this.requests)),
    ]);
  }

  /** Leaves only the standing objects. */
  sweep(): Promise<void> {
    return sweep(this.world, TENANT);
  }

  #write(): Promise<void> {
    return this.#perform(this.writes, this.pace.tidy);
  }

  async #perform(deck: Deck, tidy = false): Promise<void> {
    const { run } = this.world;
    const { name, perform } = deck.draw();
    const scene = new Scene(this.world, deck.random, this.pace.actMs);
    run.note(`the tenant: ${name}`);
    await run.acts.during([name], async () => {
      await perform(scene).finally(() => scene.end());
      if (tidy) await this.sweep();
    });
    run.count(name);
  }
}
