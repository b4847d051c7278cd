import * as env from '@holdfast/envtest';
import { judgeCondition } from '../../src/live/conditions.ts';
import { Liveness } from '../../src/live/liveness.ts';
import { documents, holdfast, holdfastJson, says, startHoldfast } from '../command.ts';
import type { Installation } from './installation.ts';

const site = (name: string, service = 'web') =>
  env.ingress(name, { host: `${name}.test`, service });

export function describeWaiting(installation: () => Installation) {
  const command = (...args: string[]) => [
    'wait',
    installation().cluster,
    ...installation().managers,
    '--poll-interval=50ms',
    '--timeout=60s',
    ...args,
  ];

  test('it ends only once every proxy has the change, and names the one that lags', async () => {
    const { api, first, second, managers } = installation();
    second.signal('SIGSTOP');
    await api.apply(site('slow'));
    const wait = startHoldfast(command('ingress.networking.k8s.io/slow'));
    try {
      await says(wait, `live on 1 of 2 proxies; waiting for ${second.admin}`);
      const { fleets } = await holdfastJson(['status', ...managers]);
      expect(fleets[1].proxies[1].lagMs).toBeGreaterThan(0);
      expect(wait.running).toBe(true);
    } finally {
      second.signal('SIGCONT');
    }
    expect(await wait.exited).toBe(0);
    for (const proxy of [first, second])
      expect((await proxy.request('slow.test')).status).toBe(200);
  });

  test('it does not take an older version at the leader for this one, even of the same generation', async () => {
    const { api, leader } = installation();
    const before = await env.request({
      port: leader.healthPort,
      path: '/inspect/v1/object?kind=Ingress&namespace=default&name=slow',
    });
    const edited = await api.patch(site('slow'), { metadata: { annotations: { edited: 'yes' } } });
    expect(edited.metadata.generation).toBe(1);
    expect(new Liveness('Ingress', edited).judge(JSON.parse(before.body))).toMatchObject({
      state: 'waiting',
      message: expect.stringContaining('not seen'),
    });
  });

  test('it does not take a version that an etcd restore has undone for a later one', async () => {
    const { api, leader } = installation();
    const stored = await api.get(site('slow'));
    const view = await env.eventually(async () => {
      const path = '/inspect/v1/object?kind=Ingress&namespace=default&name=slow';
      const answer = JSON.parse((await leader.probe(path)).body);
      return new Liveness('Ingress', stored).judge(answer).state === 'done' && answer;
    });
    const restored = { metadata: { ...stored.metadata, resourceVersion: '1' } };
    expect(new Liveness('Ingress', restored).judge(view).state).toBe('waiting');
    expect(new Liveness('Ingress', stored).judge(view, restored).state).toBe('failed');
  });

  test('-f waits for each routing object of the files', async () => {
    const { api, edge } = installation();
    const rules = [{ backendRefs: [{ name: 'web', port: 80 }] }];
    const objects = [
      env.httpRoute('store', { gateway: 'edge', service: 'web' }),
      env.object('TCPRoute', 'db', { spec: { parentRefs: [{ name: 'edge' }], rules } }),
    ];
    await api.apply(objects);
    const { code, stdout } = await holdfast(command('-f', '-'), {
      input: documents(objects, env.service('web')),
    });
    expect({ code, stdout }).toEqual({
      code: 0,
      stdout: ['HTTPRoute default/store', 'TCPRoute default/db']
        .map((name) => `${name}: live on 1 proxy of gateway/default/edge\n`)
        .join(''),
    });
    for (const url of ['any.test', 'any.test:5432'])
      expect((await edge.request(url)).backend).toBe('web');
  });

  test('a UDPRoute is served as soon as it is said to be live', async () => {
    const { api, edge } = installation();
    const { spec } = await api.get('Gateway/edge');
    const listeners = [...spec.listeners, { name: 'dns', protocol: 'UDP', port: 5432 }];
    const rules = [{ backendRefs: [{ name: 'dns', port: 80 }] }];
    const route = env.object('UDPRoute', 'dns', {
      spec: { parentRefs: [{ name: 'edge' }], rules },
    });
    await api.patch('Gateway/edge', { spec: { listeners } });
    await api.apply(env.udpServiceFor('dns', await env.startUdpBackend('dns')), route);
    env.onCleanUp(async () => {
      await api.delete([route, 'Service/dns', 'EndpointSlice/dns']);
      await api.patch('Gateway/edge', { spec });
    });
    expect((await holdfast(command('udproute/dns'))).code).toBe(0);
    expect((await (await env.UdpClient.open(edge.port(5432))).ask()).backend).toBe('dns');
  });

  test('a rejected or missing object fails at once, with the reason', async () => {
    await installation().api.apply(site('wrong', 'gone'));
    expect(await holdfastJson(command('ing/wrong'))).toMatchObject({
      code: 1,
      result: 'failed',
      objects: [{ message: expect.stringContaining('Service "default/gone" does not exist') }],
    });
    expect(await holdfast(command('ing/never'))).toMatchObject({
      code: 1,
      stdout: 'Ingress default/never: not found\n',
    });
    expect((await holdfast(command('pod/web'))).code).toBe(2);
  });

  test('an object that no fleet takes times out, and fails at once when it is deleted', async () => {
    const { api } = installation();
    const stray = env.ingress('stray', { service: 'web' }, { className: 'other' });
    await api.apply(stray);
    expect(await holdfastJson(command('ing/stray', '--timeout=300ms'))).toMatchObject({
      code: 1,
      result: 'timed-out',
    });
    const wait = startHoldfast(command('ing/stray'));
    await says(wait, 'no IngressClass of this installation');
    await api.delete(stray);
    expect([await wait.exited, wait.lines.at(-1)]).toEqual([1, 'Ingress default/stray: deleted']);
  });

  test('--for condition needs no manager, and heeds only conditions of this generation', async () => {
    const { api, cluster } = installation();
    const route = env.httpRoute('store', { gateway: 'edge', service: 'web' });
    const accepted = [
      'wait',
      cluster,
      'httproute/store',
      '--for=condition=accepted',
      '--poll-interval=50ms',
    ];
    expect(await holdfast(accepted)).toMatchObject({
      code: 0,
      stdout: 'HTTPRoute default/store: Accepted is True\n',
    });

    const moved = await api.patch(route, {
      spec: { parentRefs: [{ name: 'edge', sectionName: 'none' }] },
    });
    expect(
      judgeCondition(moved, { type: 'Accepted', status: 'True' }, 'holdfast.dev/gateway-controller')
        .state,
    ).toBe('waiting');
    expect(await holdfast(accepted)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('rejected: Accepted is False (NoMatchingParent)'),
    });
  });

  test('it rides out an API server that is away, and a change of leader', async () => {
    const { api, controlPlane, leader, second } = installation();
    const link = await env.startLink(controlPlane);
    await link.refuse();
    const wait = startHoldfast(command('ing/late', `--kubeconfig=${link.kubeconfig()}`));
    await says(wait, 'will try again');
    await api.apply(site('late'));
    await leader.stop();
    await link.heal();
    expect(await wait.exited).toBe(0);
    expect((await second.request('late.test')).status).toBe(200);
  });
}
