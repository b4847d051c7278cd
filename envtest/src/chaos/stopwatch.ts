// The check that a bystander's change is live within a second whenever a leader and the API server
// are up. docs/internals/chaos.md, "When a change is timed", says what counts as up, and why.
import { INGRESS_FLEET } from '../product/stack.ts';
import { routesFor, siteAt, STEADY } from './sites.ts';
import type { Tap } from './tap.ts';
import { PARTS, type ManagerNode, type ProxyNode, type World } from './world.ts';

const LIVE_WITHIN_MS = 1_000;
export const TIMED = 'changes timed';
/** These include the first change after each fault, and those of leaders that poll. */
export const SEEN = 'changes seen live, timed or not';
export const SLOWEST_SEEN = 'ms for the slowest change seen live';
const SLOWEST = 'ms for the slowest timed change';
const PAUSE_MS = 300;
const LOOK_EVERY_MS = 15;
const GIVE_UP_MS = 30_000;

/** Takes a missed target, after which the storm can go on, and when its cause may have begun, by `performance.now()`. */
export type OnMiss = (report: string, since: number) => void;

/** A stretch of time in which one leader holds the Lease, and no fault lies on a change's way. */
interface Stretch {
  readonly leader: ManagerNode;
  readonly holder: string | undefined;
  readonly since: number;
  /** A first change has got through, so every part has recovered from the faults before. */
  recovered: boolean;
}

interface Timing {
  readonly live: boolean;
  /** From the API server's answer until the change was live, or was last looked for in its stretch. */
  readonly ms: number;
  /** Until the leader sent it, which tells a slow manager from a slow proxy. */
  readonly pushedMs: number | undefined;
  readonly acceptedAt: number;
}

/** A manager that polls learns of a change up to `--poll-interval` late, by design. */
export async function polls({ pod }: ManagerNode, kind: string): Promise<boolean> {
  const watching = pod.process.metric('holdfast_kind_sync_mode', { kind, mode: 'watch' });
  return (await watching.catch(() => 0)) !== 1;
}

/** Moves one route of a bystander again and again, and times each move until one proxy serves it. */
export class Stopwatch {
  readonly kind: string;
  #stretch: Stretch | undefined;
  #changes = 0;

  constructor(
    private readonly world: World,
    private readonly node: ProxyNode,
    private readonly onMiss: OnMiss,
  ) {
    this.kind = node.fleet === INGRESS_FLEET ? 'Ingress' : 'HTTPRoute';
  }

  /** Whether a change that is made now would be timed. */
  get running(): boolean {
    return this.#stretch?.recovered === true && this.#lasts(this.#stretch);
  }

  async step(): Promise<void> {
    const { run } = this.world;
    const stretch = this.#currentStretch();
    if (!stretch) return run.sleep(50);
    const timing = await this.#change(stretch);
    const { ms, live } = timing;
    if (live) {
      run.count(SEEN);
      run.peak(SLOWEST_SEEN, ms);
    }
    if (!stretch.recovered) {
      stretch.recovered = live && !(await polls(stretch.leader, this.kind));
      if (stretch.recovered) return;
    } else if (live || ms > LIVE_WITHIN_MS) this.#record(timing, stretch);
    await run.sleep(PAUSE_MS);
  }

  #record({ ms, live, pushedMs, acceptedAt }: Timing, { leader }: Stretch): void {
    const { run } = this.world;
    const acts = run.acts.since(acceptedAt);
    for (const what of [TIMED, ...acts.map((act) => `${TIMED} during ${act}`)]) run.count(what);
    run.peak(SLOWEST, ms);
    if (ms <= LIVE_WITHIN_MS) return;
    const outcome = `${live ? 'live only' : 'still not live'} after ${ms} ms`;
    const push = pushedMs === undefined ? 'never pushed' : `pushed after ${pushedMs} ms`;
    const pushes = this.#tapsOf(leader).map((tap) =>
      tap.describePushes(acceptedAt, acceptedAt + ms),
    );
    this.onMiss(
      `A change was ${outcome} on ${this.node.pod.name}, and ${push}. ${pushes.join()}.`,
      acceptedAt,
    );
  }

  #tapsOf({ taps }: ManagerNode): Tap[] {
    return taps.filter(({ fence }) => fence === this.node.fence);
  }

  /** Waits until the change is live or the stretch ends. */
  async #change(stretch: Stretch): Promise<Timing> {
    const { world } = this;
    const { pod } = this.node;
    const name = `timed-${pod.name}`;
    const site = siteAt(name, name, `/${name}-${this.#changes++}`);
    const route = routesFor(site, STEADY).filter(({ kind }) => kind === this.kind);
    let pushedAt: number | undefined;
    for (const tap of this.#tapsOf(stretch.leader))
      tap.onPush = (body) => {
        if (body.includes(site.path)) pushedAt ??= performance.now();
      };
    await world.edits.pass(() => world.ask('move a route', (api) => api.apply(route)));
    const acceptedAt = performance.now();
    let [ms, live] = [0, false];
    while (!live && ms < GIVE_UP_MS) {
      await world.run.sleep(Math.max(LOOK_EVERY_MS, Math.min(ms / 20, 100)));
      const reply = await pod.process
        .request(site.host + site.path, { timeout: LIVE_WITHIN_MS })
        .catch(() => undefined);
      if (!this.#lasts(stretch)) break;
      ms = Math.round(performance.now() - acceptedAt);
      live = reply?.backend === STEADY;
    }
    const pushedMs = pushedAt && Math.max(0, Math.round(pushedAt - acceptedAt));
    return { ms, live, pushedMs, acceptedAt };
  }

  #currentStretch(): Stretch | undefined {
    if (this.#stretch && this.#lasts(this.#stretch)) return this.#stretch;
    const leader = this.world.leader();
    const { holder } = this.world.succession;
    const next = leader && { leader, holder, since: performance.now(), recovered: false };
    return (this.#stretch = next && this.#lasts(next) ? next : undefined);
  }

  #lasts({ leader, holder, since }: Stretch): boolean {
    const { world } = this;
    const way = [
      ...[PARTS.etcd, PARTS.apiServer, PARTS.leader, leader.pod.name, PARTS.linkOf(leader)],
      ...[this.node.pod.name, PARTS.haproxyOf(this.node), PARTS.diskOf(this.node)],
      // A Gateway's fleet is held back until a newly installed kind has been listed.
      ...(this.kind === 'HTTPRoute' ? [PARTS.crds] : []),
    ];
    return (
      world.leader() === leader &&
      world.succession.holder === holder &&
      !world.run.faults.since(since).some((part) => way.includes(part))
    );
  }
}
