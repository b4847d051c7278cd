import * as env from '../../src/index.ts';

export const LEASE = `Lease/${env.NAMESPACE}/holdfast-leader`;
/** For tests that wait for a loss. Short, yet long enough for a busy machine to renew in. */
export const SHORT_LEASE = ['--lease-duration=7s', '--renew-deadline=5s', '--retry-period=500ms'];

export const isWatch = ({ watch }: env.SeenRequest) => watch;
export const isWrite = ({ method, path }: env.SeenRequest) =>
  method !== 'GET' && !path.endsWith('/selfsubjectaccessreviews');

/** What the tests of one file share. */
export interface Scene extends env.Stack {
  /** Adds an Ingress for `<name>.test`, and gives that host. */
  route(name?: string): Promise<string>;
  /** Starts a manager behind a link of its own, which `prepare` may break first. */
  launch(args?: string[], prepare?: (link: env.Link) => unknown): Promise<Linked>;
  /** The same, once it leads and the proxies have its config. */
  leader(args?: string[]): Promise<Linked>;
  /** The same, once it is Ready. */
  standby(args?: string[]): Promise<Linked>;
  /** Requests that must all succeed, from now until the end of the test. */
  keepRequesting(target: env.TrafficOptions): env.Traffic;
}

interface Linked {
  manager: env.Manager;
  link: env.Link;
}

/** How many configs this manager has pushed. */
export async function pushes(manager: env.Manager) {
  return (await manager.metric('holdfast_push_duration_seconds_count')) ?? 0;
}

export function kindBecomes(manager: env.Manager, kind: string, state: string) {
  return env.eventually(
    async () => (await manager.metric('holdfast_kind_state', { kind, state })) === 1,
  );
}

export function inSync(manager: env.Manager, fleet = env.INGRESS_FLEET) {
  return env.eventually(
    async () => (await manager.metric('holdfast_proxies', { fleet, state: 'in_sync' })) === 1,
  );
}

export function answers(manager: env.Manager, path: string, status: number, body = '') {
  return env.eventually(async () =>
    expect(await manager.probe(path)).toMatchObject({
      status,
      body: expect.stringContaining(body),
    }),
  );
}

/**
 * A cluster whose proxy serves `steady.test`, and no manager. Every test runs with traffic to that
 * host, and fails if a single request does.
 */
export function useScene(options: env.StackOptions = {}): Scene {
  const scene = {} as Scene;
  let traffic: env.Traffic[] = [];
  let routes = 0;

  beforeAll(async () => {
    Object.assign(scene, await env.startStack(options));
    await scene.api.apply(env.serviceFor('web', await env.startBackend('web')));
    await scene.proxy.serves(await scene.route('steady'), 'web');
    await scene.manager.stop();
  });
  env.useCleanUp();
  beforeEach(async () => {
    await scene.api.delete(LEASE);
    scene.keepRequesting(scene.proxy.target('steady.test'));
  });
  afterEach(async () => {
    const stopped = await Promise.all(traffic.map((one) => one.stop()));
    traffic = [];
    expect(stopped.flatMap(({ failures }) => failures)).toEqual([]);
  });

  scene.keepRequesting = (target) => {
    const started = env.startTraffic(target);
    traffic.push(started);
    return started;
  };
  scene.route = async (name = `route-${routes++}`) => {
    await scene.api.apply(env.ingress(name, { host: `${name}.test`, service: 'web' }));
    return `${name}.test`;
  };
  scene.launch = async (args = [], prepare) => {
    const link = await env.startLink(scene.controlPlane);
    await prepare?.(link);
    return { link, manager: await scene.startManager({ kubeconfig: link.kubeconfig(), args }) };
  };
  scene.standby = async (args) => {
    const linked = await scene.launch(args);
    await linked.manager.until('/readyz');
    return linked;
  };
  scene.leader = async (args) => {
    const linked = await scene.standby(args);
    await inSync(linked.manager);
    return linked;
  };
  return scene;
}
