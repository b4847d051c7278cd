import * as env from '../../src/index.ts';
import {
  answers,
  inSync,
  isWatch,
  isWrite,
  kindBecomes,
  LEASE,
  pushes,
  SHORT_LEASE,
  useScene,
} from './fixture.ts';
import { withOldProtocol } from './old-protocol.ts';

const scene = useScene();

const isRenewal = ({ method, path }: env.SeenRequest) =>
  method === 'PUT' && path.includes('/leases/');
const makesLease = ({ method, path }: env.SeenRequest) =>
  method === 'POST' && path.endsWith('/leases');
const holder = async () =>
  (await scene.api.get<{ spec: { holderIdentity: string } }>(LEASE)).spec.holderIdentity;

const hasAddress = (host: string) =>
  env.eventually(async () =>
    expect((await scene.api.get(`Ingress/${host.replace('.test', '')}`)).status).toEqual({
      loadBalancer: { ingress: [{ ip: env.PUBLISH_ADDRESS }] },
    }),
  );

test('a standby is Ready, writes only its start-up Events, and stops cleanly', async () => {
  await scene.leader();
  const leading = await holder();
  const { manager, link } = await scene.standby();
  const host = await scene.route();
  await scene.proxy.serves(host, 'web');
  await hasAddress(host);
  await answers(manager, '/leaderz', 503);
  expect(await manager.metric('holdfast_leader')).toBe(0);
  expect(await manager.metric('holdfast_controller_running')).toBe(0);
  expect(await pushes(manager)).toBe(0);

  expect(await manager.stop()).toBe(0);
  const written = link.requests.filter(isWrite).map(({ path }) => path);
  expect(written.filter((path) => !/\/events(\/holdfast-leader\.\w+)?$/.test(path))).toEqual([]);
  expect(await holder()).toBe(leading);
});

test('after a clean stop a standby takes over at once, and resends nothing', async () => {
  // With these, a standby that waited for the Lease to expire, or for its next try, would time out.
  const patient = ['--lease-duration=10m', '--renew-deadline=8m', '--retry-period=4m'];
  const first = await scene.leader(patient);
  const { manager } = await scene.standby(patient);
  expect(await first.manager.stop()).toBe(0);
  await inSync(manager);
  expect(await pushes(manager)).toBe(0);
  await scene.proxy.serves(await scene.route(), 'web');
  await inSync(manager);
  expect(await manager.metric('holdfast_push_duration_seconds_count', { type: 'delta' })).toBe(
    await pushes(manager),
  );
});

test('after a kill -9 a standby waits out the Lease, then takes over', async () => {
  const first = await scene.leader(SHORT_LEASE);
  const { link } = await scene.standby(SHORT_LEASE);
  await first.manager.kill();
  const host = await scene.route();
  await scene.proxy.serves(host, 'web');
  await hasAddress(host);
  const lastRenewal = first.link.requests.findLast((r) => isRenewal(r) && r.status === 200)!;
  expect(link.requests.find(isRenewal)!.time - lastRenewal.time).toBeGreaterThanOrEqual(7000);
});

test("leaders' parting notes are equal until the config changes", async () => {
  const noteOf = async (manager: env.Manager) => {
    await inSync(manager);
    await manager.stop();
    return (await scene.api.get(LEASE)).metadata.annotations!['holdfast.dev/parting-note'];
  };
  const first = await noteOf((await scene.leader()).manager);
  expect(await noteOf((await scene.leader()).manager)).toBe(first);
  await scene.route();
  expect(await noteOf((await scene.leader()).manager)).not.toBe(first);
});

describe('a standby that is behind takes no route away when it takes over', () => {
  async function overtake(first: env.Manager, standby: env.Manager) {
    const host = await scene.route();
    await scene.proxy.serves(host, 'web');
    scene.keepRequesting(scene.proxy.target(host));
    await first.stop();
    await standby.until('/leaderz');
  }

  test('because it polls', async () => {
    const tls = { 'late.test': 'late' };
    await scene.api.apply(env.ingress('late', { host: 'late.test', service: 'web' }, { tls }));
    const first = await scene.leader();
    const args = ['--sync-mode=poll', '--poll-interval=10m', '--retry-period=500ms'];
    const { manager, link } = await scene.standby(args);
    await env.eventually(() =>
      link.requests.some((r) => r.status === 404 && r.path.endsWith('/late')),
    );
    const certificate = env.makeCertificate('late.test');
    await scene.api.apply(env.tlsSecret('late', certificate));
    await scene.proxy.serves('https://late.test', 'web', { tls: { ca: certificate.cert } });
    link.delay(200, '/secrets/late');
    await overtake(first.manager, manager);
    await inSync(manager);
    expect(await pushes(manager)).toBe(0);
    expect(link.requests.filter(isWatch)).toEqual([]);
  });

  test.each([
    ['cannot follow Secrets', 'unseen', /\/secrets(\/unseen)?$/],
    ['cannot fetch a Secret', 'unfetched', /\/secrets\/unfetched$/],
  ])('because it %s', async (_, name, path) => {
    const host = `${name}.test`;
    await scene.api.apply(env.ingress(name, { host, service: 'web' }, { tls: { [host]: name } }));
    const first = await scene.leader();
    const { manager, link } = await scene.standby();
    await env.eventually(() =>
      link.requests.some((r) => r.status === 404 && r.path.endsWith(`/secrets/${name}`)),
    );
    const undo = link.answer(500, path);
    link.closeWatches(path);
    const certificate = env.makeCertificate(host);
    await scene.api.apply(env.tlsSecret(name, certificate));
    await scene.proxy.serves(`https://${host}`, 'web', { tls: { ca: certificate.cert } });

    await overtake(first.manager, manager);
    await env.eventually(async () => (await manager.metric('holdfast_controller_running')) !== 0);
    await env.consistently(async () => (await pushes(manager)) === 0);
    undo();
    await inSync(manager);
    expect(await pushes(manager)).toBe(0);
  });

  test('because its watches are open, and their events are held up', async () => {
    const first = await scene.leader();
    const { manager, link } = await scene.standby();
    link.stall((request) => request.watch && request.path.endsWith('/ingresses'));
    await overtake(first.manager, manager);
    await inSync(manager);
    expect(await pushes(manager)).toBe(0);
  });

  test('because one kind fails', async () => {
    const first = await scene.leader();
    const { manager, link } = await scene.standby();
    link.answer(500, '/ingresses');
    link.closeWatches('/ingresses');
    await overtake(first.manager, manager);
    await kindBecomes(manager, 'Ingress', 'unknown');
    await env.consistently(async () => (await pushes(manager)) === 0);
    await link.heal();
    await inSync(manager);
    expect(await pushes(manager)).toBe(0);
  });
});

test.each(['refuse', 'drop'] as const)(
  'a leader whose link is lost (%s) exits 4 before another leads, and waits for the API',
  async (fault) => {
    const { manager, link } = await scene.leader(SHORT_LEASE);
    const second = await scene.standby(SHORT_LEASE);
    await Promise.resolve<unknown>(link[fault]());
    expect(await manager.exited).toBe(4);
    const exitedAt = performance.now();
    expect(manager.lines.at(-1)).toMatch(/leadership lost.*not renewed/);
    await scene.proxy.serves(await scene.route(), 'web');
    expect(second.link.requests.find(isRenewal)!.time).toBeGreaterThan(exitedAt);

    await manager.restart();
    await answers(manager, '/readyz', 503, 'the API server');
    await second.manager.stop();
    const host = await scene.route();
    await answers(manager, '/leaderz', 503);
    await link.heal();
    await scene.proxy.serves(host, 'web');
    await hasAddress(host);
  },
);

test('one stalled renewal is no loss; many are, and a WebSocket outlives both', async () => {
  const socket = await env.openWebSocket(scene.proxy.target('steady.test'));
  const { manager, link } = await scene.leader(SHORT_LEASE);
  link.requests.length = 0;
  const renewals = () => link.requests.filter(isRenewal);
  link.hold((request) => request === renewals()[0]);
  await env.eventually(() => renewals().length > 8);
  await answers(manager, '/leaderz', 200);

  link.hold('/leases');
  expect(await manager.exited).toBe(4);
  expect(await socket.echo('still here')).toBe('still here');
});

test('a leader that was frozen past its Lease exits 4, and changes nothing', async () => {
  const first = await scene.leader(SHORT_LEASE);
  const second = await scene.standby(SHORT_LEASE);
  first.manager.signal('SIGSTOP');
  // The frozen leader will wake to this route alone, and would publish a config without the next.
  await scene.route();
  await inSync(second.manager);
  first.link.drop();
  const host = await scene.route();
  await scene.proxy.serves(host, 'web');
  scene.keepRequesting(scene.proxy.target(host));
  await inSync(second.manager);
  const pushed = await pushes(second.manager);
  const leading = await holder();

  first.manager.signal('SIGCONT');
  expect(await first.manager.exited).toBe(4);
  await env.consistently(async () => (await pushes(second.manager)) === pushed, 1500);
  expect(await holder()).toBe(leading);
});

test('a deleted Lease changes no leader, and proxies accept the one after', async () => {
  const first = await scene.leader();
  const second = await scene.standby();
  await env.eventually(() => second.link.watches.some(({ path }) => path.endsWith('/leases')));
  const leading = await holder();
  await scene.api.delete(LEASE);
  expect(await env.eventually(holder)).toBe(leading);
  await scene.proxy.serves(await scene.route(), 'web');
  await answers(second.manager, '/leaderz', 503);

  await Promise.all([first.manager.kill(), second.manager.kill()]);
  await scene.api.delete(LEASE);
  await scene.leader();
  expect(await scene.api.get(LEASE)).toMatchObject({ spec: { leaseTransitions: 0 } });
  await scene.proxy.serves(await scene.route(), 'web');
});

test('a manager that starts just as the Lease is deleted fences off the leader it never saw', async () => {
  // So patient that it would lead on, unaware, for the rest of the test.
  const first = await scene.leader(['--lease-duration=10m', '--renew-deadline=8m']);
  const undo = first.link.hold('/leases');
  await scene.api.delete(LEASE);
  const second = await scene.leader();
  const pushed = await pushes(first.manager);
  await scene.proxy.serves(await scene.route(), 'web');
  await env.eventually(async () => (await pushes(second.manager)) > 0);
  await answers(first.manager, '/leaderz', 200);
  expect(await pushes(first.manager)).toBe(pushed);
  undo();
  expect(await first.manager.exited).toBe(4);
});

test.each(['at rest', 'busy'])(
  'a leader that makes the Lease anew takes no route of one that it never saw from a proxy %s',
  async (state) => {
    const patient = ['--lease-duration=10m', '--renew-deadline=8m'];
    const relay = await withOldProtocol(scene.proxy);
    const link = await env.startLink(scene.controlPlane);
    const proxies = { [env.INGRESS_FLEET]: state === 'busy' ? relay : scene.proxy };
    await inSync(
      await scene.startManager({ kubeconfig: link.kubeconfig(), proxies, args: patient }),
    );
    relay.busy = true;
    link.stall((request) => request.watch && request.path.endsWith('/ingresses'));
    const resume = link.hold('/leases');
    await scene.api.delete(LEASE);
    const second = await scene.leader(patient);
    const host = await scene.route();
    await scene.proxy.serves(host, 'web');
    scene.keepRequesting(scene.proxy.target(host));

    await second.manager.kill();
    await scene.api.delete(LEASE);
    resume();
    await env.eventually(() => link.requests.filter(makesLease).length > 1);
    await env.consistently(async () => (await scene.proxy.request(host)).status === 200, 2500);
    await link.heal();
    await scene.proxy.serves(await scene.route(), 'web');
  },
);

test('a leader that is stopped during an outage does not wait for it to end', async () => {
  const { manager, link } = await scene.leader();
  link.drop();
  expect(await manager.stop()).toBe(0);
  expect(manager.log).toContain('cannot release the Lease');
});
