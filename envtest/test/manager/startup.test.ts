import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as env from '../../src/index.ts';
import { answers, isWrite, LEASE, pushes, SHORT_LEASE, useScene } from './fixture.ts';

const scene = useScene();

describe('while the API server cannot be reached', () => {
  test.each<[string, (link: env.Link) => unknown, string]>([
    ['refused', (link) => link.refuse(), 'ECONNREFUSED'],
    ['dropped', (link) => link.drop(), 'no answer'],
    ['answered 404 by a sidecar', (link) => link.answer(404), '404'],
    ['answered 503', (link) => link.answer(503), '503'],
    ['throttled', (link) => link.answer(429), '429'],
  ])('%s: it is alive, not Ready and silent, then starts by itself', async (_, fault, cause) => {
    const host = await scene.route();
    const { manager, link } = await scene.launch([], fault);
    await manager.until('/healthz');
    await answers(manager, '/readyz', 503, cause);
    await answers(manager, '/leaderz', 503);
    for (const gauge of ['holdfast_ready', 'holdfast_leader', 'holdfast_api_reachable'])
      expect(await manager.metric(gauge)).toBe(0);
    expect(link.requests.filter(({ path }) => path !== '/readyz')).toEqual([]);
    expect(await pushes(manager)).toBe(0);
    expect((await scene.proxy.request(host)).status).toBe(404);

    await link.heal();
    await scene.proxy.serves(host, 'web');
    await manager.until('/readyz');
    for (const gauge of ['holdfast_ready', 'holdfast_leader', 'holdfast_api_reachable'])
      expect(await manager.metric(gauge)).toBe(1);
  });

  test('SIGTERM still ends it with 0', async () => {
    const { manager } = await scene.launch([], (link) => link.drop());
    await manager.until('/healthz');
    expect(await manager.stop()).toBe(0);
  });
});

describe('exit codes', () => {
  /** Runs a manager to its end, and gives its exit code and termination message. */
  async function lastWords(options: Partial<env.ManagerOptions>) {
    const file = join(env.scratchDirectory('pod'), 'termination-log');
    writeFileSync(file, '');
    const manager = await scene.startManager({
      ...options,
      env: { HOLDFAST_TERMINATION_LOG: file },
    });
    const code = await manager.exited;
    const message = readFileSync(file, 'utf8').trim();
    expect(manager.log).toContain(message);
    return `${code} ${message}`;
  }

  test('0 on SIGTERM, with the Lease released and status addresses left alone', async () => {
    const { manager } = await scene.leader();
    const status = async () => JSON.stringify((await scene.api.get('Ingress/steady')).status);
    await env.eventually(async () => (await status()).includes(env.PUBLISH_ADDRESS));
    expect(await manager.stop()).toBe(0);
    expect(await scene.api.get(LEASE)).toMatchObject({ spec: { holderIdentity: '' } });
    expect(await status()).toContain(env.PUBLISH_ADDRESS);
  });

  test('1 when its port is taken', async () => {
    const args = ['--listen', `127.0.0.1:${scene.proxy.healthPort}`];
    expect(await lastWords({ args })).toMatch(/^1 .*EADDRINUSE.*$/);
  });

  test('2 for bad flags or a bad kubeconfig', async () => {
    expect(await lastWords({ args: ['--sync-mode=push'] })).toMatch(/^2 .*--sync-mode/);
    expect(await lastWords({ args: ['--renew-deadline=20s'] })).toMatch(/^2 .*--lease-duration/);
    expect(await lastWords({ kubeconfig: '/no/such/file' })).toMatch(/^2 .*\/no\/such\/file.*$/);
  });

  test('3 when the API server stays out of reach', async () => {
    const kubeconfig = scene.controlPlane.kubeconfig({ port: await env.freePort() });
    const args = ['--startup-timeout=2s'];
    expect(await lastWords({ kubeconfig, args })).toMatch(/^3 .*not reachable.*ECONNREFUSED.*$/);
  });

  test('5 when a required CRD stays missing', async () => {
    const args = ['--startup-timeout=5s', '--require-crd=widgets.example.test'];
    expect(await lastWords({ args })).toMatch(/^5 .*widgets\.example\.test.*not installed$/);
  });

  test('3, not 5, when only a sidecar says that a required CRD is missing', async () => {
    const link = await env.startLink(scene.controlPlane);
    link.answer(404, 'widgets');
    const args = ['--startup-timeout=5s', '--require-crd=widgets.example.test'];
    expect(await lastWords({ kubeconfig: link.kubeconfig(), args })).toMatch(/^3 .*widgets.*404/);
  });

  test('5 when its credentials are refused', async () => {
    const kubeconfig = scene.controlPlane.kubeconfig({ token: 'revoked' });
    expect(await lastWords({ kubeconfig })).toMatch(/^5 .*401 Unauthorized$/);
  });

  test('5 when RBAC lacks a verb, which it names', async () => {
    const token = await scene.controlPlane.user('almost', [
      { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'create', 'update', 'patch'] },
      { apiGroups: ['', 'networking.k8s.io'], resources: ['*'], verbs: ['watch'] },
    ]);
    const kubeconfig = scene.controlPlane.kubeconfig({ token });
    const args = ['--require-crd=httproutes.gateway.networking.k8s.io'];
    expect(await lastWords({ kubeconfig, args })).toMatch(
      /^5 .*does not allow: watch endpointslices\.discovery\.k8s\.io, watch httproutes\.\S+$/,
    );
  });

  test('5 when there is no namespace to hold the Lease', async () => {
    const args = ['--namespace=nowhere', ...SHORT_LEASE];
    expect(await lastWords({ args })).toMatch(/^5 .*namespaces "nowhere" not found$/);
  });

  test("6 when no hand-run proxy's admin API answers", async () => {
    const admin = `unix:${env.scratchDirectory('empty')}/admin.sock`;
    const proxies = { [env.INGRESS_FLEET]: { admin } };
    const args = ['--startup-timeout=5s'];
    expect(await lastWords({ proxies, args })).toMatch(/^6 .*admin\.sock.*ENOENT.*$/);
  });
});

test('it announces its start on its Node, or else on the Lease', async () => {
  const about = (reason: string) =>
    expect.stringMatching(new RegExp(`^${reason}: .*\\d+\\.\\d+\\.\\d+.*holdfast-leader`));
  const both = expect.arrayContaining([about('Starting'), about('Started')]);
  await scene.startManager({ env: { NODE_NAME: 'worker' } });
  await env.eventually(async () => expect(await scene.api.events('worker')).toEqual(both));
  await scene.startManager({ args: ['--instance=other'], proxies: {}, env: { NODE_NAME: '' } });
  await env.eventually(async () => expect(await scene.api.events('other-leader')).toHaveLength(2));
});

test('at rest it writes nothing but the Lease, even with a broken route', async () => {
  const rules = ['/a', '/b'].map((path) => ({
    host: 'broken.test',
    path,
    service: `no${path[1]}`,
  }));
  await scene.api.apply(env.ingress('broken', rules));
  const { manager, link } = await scene.leader(['--sync-mode=poll', '--poll-interval=300ms']);
  await env.eventually(async () => (await scene.api.events('broken')).length === 2);
  expect(await manager.metric('holdfast_rejected_objects', { kind: 'Ingress' })).toBe(1);
  const others = () => link.requests.filter((r) => isWrite(r) && !r.path.includes('/leases'));
  await env.eventually(() => performance.now() - others().at(-1)!.time > 2000);
  expect(new Set(link.requests.map(({ headers }) => headers['user-agent']))).toEqual(
    new Set([expect.stringMatching(/^holdfast\/\d/)]),
  );

  await scene.api.apply(env.ingress('broken', { host: 'broken.test', service: 'web' }));
  await env.eventually(async () =>
    expect(await scene.api.events('broken')).toContainEqual(expect.stringMatching(/^Recovered/)),
  );
  expect(await manager.metric('holdfast_rejected_objects', { kind: 'Ingress' })).toBe(0);
});
