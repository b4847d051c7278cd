import type { Link, SeenRequest } from '../cluster/link.ts';
import type { Backups } from './backups.ts';
import { replaceClass } from './classes.ts';
import type { OptionalCrds } from './crds.ts';
import { breakHaproxy, pauseHaproxy } from './haproxy.ts';
import type { Random } from './random.ts';
import { LEASE } from './succession.ts';
import { CLASSES } from './sites.ts';
import { PARTS, type ManagerNode, type ProxyNode, type World } from './world.ts';

/** What faults act on. */
export interface Stage {
  readonly world: World;
  readonly crds: OptionalCrds;
  readonly backups: Backups;
}

export interface Strike extends Stage {
  /** This fault's own, so that its choices do not depend on when it runs. */
  readonly random: Random;
  /** Waits until no other fault has these parts, and notes that this one strikes them now. */
  readonly on: <T>(parts: string | readonly string[], work: () => Promise<T>) => Promise<T>;
  /** Waits for a time in this range, in milliseconds. */
  readonly lasting: (least: number, most: number) => Promise<void>;
}

interface Fault {
  /** Its share of a schedule. */
  readonly weight: number;
  /** Resolves when the fault is over. */
  readonly inject: (strike: Strike) => Promise<void>;
}

const isWatch = ({ watch }: SeenRequest): boolean => watch;
/** A leader that keeps its Lease while all else fails has the most chances to do harm. */
const sparesLease = ({ path }: SeenRequest): boolean => !path.includes('/leases');

/** Mostly brief, so that the product gets work done between faults; at times beyond its deadlines. */
function aWhile({ random, lasting }: Strike): Promise<void> {
  return random.oneIn(8) ? lasting(3_000, 6_000) : lasting(200, 1_500);
}

function onManager(strike: Strike, work: (manager: ManagerNode) => Promise<void>): Promise<void> {
  const manager = strike.random.pick(strike.world.managers);
  return strike.on(manager.pod.name, () => work(manager));
}

function leaderOf(world: World): Promise<ManagerNode> {
  return world.run.until('a manager leads', () => world.leader() ?? false);
}

function onLeader(
  { world, on }: Strike,
  work: (leader: ManagerNode) => Promise<void>,
): Promise<void> {
  return on(PARTS.leader, async () => work(await leaderOf(world)));
}

function onLink(strike: Strike, harm: (link: Link) => unknown): Promise<void> {
  const manager = strike.random.pick(strike.world.managers);
  const { link } = manager;
  return strike.on(PARTS.linkOf(manager), async () => {
    await harm(link);
    await aWhile(strike);
    await link.heal();
  });
}

/** Other faults may strike its agent meanwhile. */
function onHaproxy(strike: Strike, work: (node: ProxyNode) => Promise<void>): Promise<void> {
  const node = strike.random.pick(strike.world.proxies);
  return strike.on(PARTS.haproxyOf(node), () => work(node));
}

/** Resolves once every proxy has heard from a later leader than this one. */
async function succeeded(
  { run, succession, proxies }: World,
  holder: string | undefined,
): Promise<void> {
  await run.until('a successor has claimed every proxy', () =>
    proxies.every(({ fence }) => fence.term > succession.termOf(holder)),
  );
}

/** Ends the leader's term with a push of its own under way, and says whether that push arrived. */
async function delayPushPastTerm(world: World, { pod, taps }: ManagerNode): Promise<boolean> {
  const { run, succession } = world;
  const { holder } = succession;
  const late = succeeded(world, holder);
  late.catch((error: unknown) => run.fail(error));
  const inOffice = (): boolean => world.leader()?.pod === pod && succession.holder === holder;
  const answers: Promise<unknown>[] = [];
  for (const tap of taps)
    tap.detain = (deliver) => {
      const answer = late.then(deliver);
      answers.push(answer);
      return answer;
    };
  await run.until('the leader pushes', () => answers.length > 0 || !inOffice());
  for (const tap of taps) tap.detain = undefined;
  await (inOffice() ? pod.stop() : pod.kill());
  await late;
  return (await Promise.allSettled(answers)).some(({ status }) => status === 'fulfilled');
}

export const FAULTS = {
  'kill-manager': { weight: 6, inject: (strike) => onManager(strike, ({ pod }) => pod.kill()) },
  'stop-leader': {
    weight: 6,
    inject: (strike) =>
      onLeader(strike, async ({ pod }) => {
        // At times the standbys are kept behind, so that one of them takes over with old news.
        const lagging = strike.random.oneIn(2)
          ? strike.world.managers.filter((one) => one.pod !== pod)
          : [];
        const stalls = lagging.map(({ link }) =>
          link.stall((seen) => seen.watch && sparesLease(seen)),
        );
        await strike.lasting(500, 1_500);
        await pod.stop();
        await strike.lasting(500, 1_500);
        for (const undo of stalls) undo();
      }),
  },
  'freeze-manager': {
    weight: 12,
    inject: (strike) => onManager(strike, ({ pod }) => pod.freezeWhile(() => aWhile(strike))),
  },
  'freeze-leader-past-its-lease': {
    weight: 3,
    inject: (strike) =>
      onLeader(strike, ({ pod }) => {
        const { holder } = strike.world.succession;
        return pod.freezeWhile(() => succeeded(strike.world, holder));
      }),
  },
  'delay-push-past-its-term': {
    weight: 2,
    inject: ({ world, on }) =>
      on(PARTS.leader, async () => {
        // Other faults may take the leader or the proxy away first.
        for (let arrived = false; !arrived;)
          arrived = await delayPushPastTerm(world, await leaderOf(world));
      }),
  },
  'kill-agent': {
    weight: 18,
    inject({ world, random, on }) {
      const { pod } = random.pick(world.proxies);
      return on(pod.name, () => pod.kill());
    },
  },
  'freeze-agent': {
    weight: 22,
    inject(strike) {
      const { pod } = strike.random.pick(strike.world.proxies);
      return strike.on(pod.name, () => pod.freezeWhile(() => aWhile(strike)));
    },
  },
  'drain-proxy': {
    weight: 7,
    inject({ world, random, on }) {
      const node = random.pick(world.proxies);
      return on([node.pod.name, PARTS.haproxyOf(node)], () => node.clients.drain(random));
    },
  },
  'kill-haproxy': {
    weight: 5,
    inject: (strike) =>
      onHaproxy(strike, (node) => breakHaproxy(strike.world.run, node, strike.random, 'SIGKILL')),
  },
  'freeze-haproxy': {
    weight: 3,
    inject: (strike) =>
      onHaproxy(strike, (node) => breakHaproxy(strike.world.run, node, strike.random, 'SIGSTOP')),
  },
  'pause-haproxy': {
    weight: 5,
    inject: (strike) =>
      onHaproxy(strike, (node) =>
        pauseHaproxy(strike.world.run, node, strike.random, () => strike.lasting(200, 1_500)),
      ),
  },
  'fill-disk': {
    weight: 14,
    inject({ world, random, on, lasting }) {
      const node = random.pick(world.proxies);
      const { pod, disk } = node;
      return on(PARTS.diskOf(node), () =>
        disk.fullWhile(async () => {
          await lasting(1_500, 4_000);
          const saved = await pod.process
            .metric('holdfast_proxy_state_saved')
            .catch(() => undefined);
          if (saved === 0) world.run.count('full disks that left a config unsaved');
        }),
      );
    },
  },
  'cut-link': { weight: 12, inject: (strike) => onLink(strike, (link) => link.refuse()) },
  'silence-link': { weight: 2, inject: (strike) => onLink(strike, (link) => link.drop()) },
  'stall-watches': {
    weight: 14,
    inject: (strike) => onLink(strike, (link) => link.stall(isWatch)),
  },
  'garble-link': { weight: 7, inject: (strike) => onLink(strike, (link) => link.garble()) },
  'truncate-answers': {
    weight: 9,
    inject: (strike) =>
      onLink(strike, (link) => link.truncate(strike.random.pick(['', sparesLease]))),
  },
  'forge-answers': {
    weight: 11,
    inject: (strike) =>
      onLink(strike, (link) => {
        const picker = strike.random.pick(['', sparesLease, '/secrets', 'k8s.io/v1/']);
        link.answer(strike.random.pick([200, 404, 429, 500, 503]), picker);
        link.closeWatches(picker);
      }),
  },
  'restart-api-server': {
    weight: 1,
    inject: ({ world, on, lasting }) =>
      on(PARTS.apiServer, () =>
        world.withoutApiServer(async () => {
          await world.plane.apiServer.kill();
          await lasting(0, 1_000);
          await world.plane.restart();
        }),
      ),
  },
  'restore-etcd': {
    weight: 2,
    async inject({ backups, random, on, lasting }) {
      const parts = [PARTS.etcd, PARTS.apiServer, PARTS.crds, 'the classes'];
      const backup = random.oneIn(2) ? backups.daily : await on(parts, () => backups.take());
      await lasting(1_000, 3_000);
      await on(parts, () => backups.restore(backup, { overtake: random.oneIn(2) }));
    },
  },
  'replace-class': {
    weight: 6,
    inject: (strike) =>
      strike.on('the classes', () =>
        replaceClass(strike.world, strike.random.pick(CLASSES), () => aWhile(strike)),
      ),
  },
  'compact-etcd': {
    weight: 10,
    inject: ({ world, on }) =>
      on(PARTS.etcd, async () => {
        await world.plane.etcd.compact();
        // Only a watch that must resume finds its history gone.
        for (const { link } of world.managers) link.closeWatches();
      }),
  },
  'delete-lease': {
    weight: 14,
    inject: ({ world, on }) =>
      on('the Lease', async () => {
        await world.run.until('the Lease is held', () => world.succession.holder !== undefined);
        await world.ask('delete the Lease', (api) => api.delete(LEASE));
      }),
  },
  'install-crd': {
    weight: 6,
    inject: ({ crds, random, on }) => on(PARTS.crds, () => crds.installOne(random)),
  },
  'remove-crd': {
    weight: 6,
    inject: ({ crds, random, on }) => on(PARTS.crds, () => crds.removeOne(random)),
  },
} satisfies Record<string, Fault>;

export type FaultKind = keyof typeof FAULTS;
export const FAULT_KINDS = Object.keys(FAULTS) as readonly FaultKind[];
