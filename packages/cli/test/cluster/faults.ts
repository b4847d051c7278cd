import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as env from '@holdfast/envtest';
import { folderWith, holdfast, holdfastJson } from '../command.ts';
import { GATEWAY_FLEET, type Installation } from './installation.ts';

const SETTINGS = [
  '--instance=migrating',
  '--watch-namespace=default',
  '--reserve-host=kept.test=default',
  '--adopt-nginx-class=nginx',
  '--adopt-nginx-config=default/nginx',
];
const annotations = env.nginxAnnotations({ 'server-snippet': 'limit_req zone=one;' });

/** As the chart makes it, but with some settings in variables. No pod of it ever runs here. */
function deployment(namespace: string) {
  const instance = { 'holdfast.dev/instance': 'migrating' };
  const labels = { ...instance, 'app.kubernetes.io/component': 'manager' };
  const container = {
    name: 'manager',
    image: 'holdfast',
    args: [
      'manager',
      '--instance=migrating',
      '--of-a-later-release=1',
      '--adopt-nginx-class',
      '$(CLASS)',
    ],
    env: [
      { name: 'CLASS', value: 'nginx' },
      { name: 'HOLDFAST_ADOPT_NGINX_CLASS', value: 'overridden' },
      { name: 'HOLDFAST_ADOPT_NGINX_CONFIG', value: 'default/nginx' },
      { name: 'HOLDFAST_ALLOW_EXTERNAL_NAME', value: 'true' },
      { name: 'HOLDFAST_REQUIRE_REFERENCE_GRANTS', value: 'false' },
    ],
  };
  return env.object('Deployment', `${namespace}/migrating`, {
    metadata: { labels: instance },
    spec: {
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [container] } },
    },
  });
}

const objects = [
  env.object('Namespace', 'team'),
  env.object('IngressClass', 'nginx', { spec: { controller: 'k8s.io/ingress-nginx' } }),
  env.object('ConfigMap', 'nginx'),
  env.ingress(
    'legacy',
    { host: 'legacy.test', service: 'web' },
    { className: 'nginx', annotations },
  ),
  env.ingress('team/unseen', { host: 'unseen.test', service: 'web' }, { className: 'nginx' }),
  env.httpRoute('team/outsider', {
    gateway: 'default/edge',
    host: 'outsider.test',
    service: 'web',
  }),
  env.service('idle'),
  env.httpRoute('idle', { gateway: 'edge', host: 'idle.test', service: 'idle' }),
  deployment(env.NAMESPACE),
];

/** Each answer of `explain` is held against what a real proxy answers. */
export function describeFaults(installation: () => Installation) {
  const run = (...args: string[]) => holdfastJson([...args, installation().cluster]);
  let adopter: env.Manager;
  let ofAdopter: string;

  beforeAll(async () => {
    const { api, controlPlane } = installation();
    await api.apply(objects);
    const proxy = await env.startProxy();
    const kubeconfig = controlPlane.kubeconfig();
    adopter = await env.startManager({
      kubeconfig,
      proxies: { 'ingress/nginx': proxy },
      args: SETTINGS,
    });
    ofAdopter = `--manager=127.0.0.1:${adopter.healthPort}`;
    await proxy.serves('legacy.test', 503);
    await proxy.serves('unseen.test', 404);
  });
  afterAll(async () => {
    await adopter.stop();
    await installation().api.delete(objects.slice(1));
  });

  const CLOSED = {
    fleet: 'ingress/nginx',
    status: 503,
    problems: [{ reason: 'UnsupportedDirective' }],
  };

  test("explain and check learn a manager's settings from the manager", async () => {
    const { fleets, settings } = await run('explain', 'legacy.test', ofAdopter);
    expect(fleets).toMatchObject([CLOSED]);
    expect(settings).toMatchObject({ source: 'manager', flags: expect.arrayContaining(SETTINGS) });
    expect(await run('check', ofAdopter)).toMatchObject({
      code: 1,
      migration: [{ verdict: 'closed' }],
    });
  });

  test('they learn them from the Deployment when no manager answers, and say so', async () => {
    const { cluster } = installation();
    const silent = `--manager=127.0.0.1:${await env.freePort()}`;
    const { stdout } = await holdfast([
      'explain',
      'legacy.test',
      '--instance=migrating',
      silent,
      cluster,
    ]);
    expect(stdout).toMatch(/No manager could be asked: .*ECONNREFUSED/);
    expect(stdout).toMatch(/^Result +503/m);
    expect(stdout).toContain(
      'Settings of the Deployment holdfast/migrating: --instance=migrating --manager-namespace=holdfast ' +
        '--allow-external-name --adopt-nginx-class=nginx --adopt-nginx-config=default/nginx\n',
    );
  });

  test("a tenant's Deployment with the same labels is not believed", async () => {
    const { api } = installation();
    await api.apply(deployment('team'));
    expect((await run('check', '--instance=migrating')).settings).toMatchObject({
      source: 'flags',
      failures: expect.arrayContaining([expect.stringContaining('--manager-namespace')]),
    });
    await api.delete(deployment('team'));
  });

  test('flags that are given win', async () => {
    const [other, none] = await Promise.all([
      run('explain', 'legacy.test', ofAdopter, '--adopt-nginx-class=other'),
      run('explain', 'legacy.test', ofAdopter, '--ignore-manager'),
    ]);
    expect(other.settings.flags).toEqual(
      expect.arrayContaining(['--adopt-nginx-class=other', '--watch-namespace=default']),
    );
    expect(none).toMatchObject({
      code: 1,
      causes: [{ reason: 'OtherController' }],
      settings: { flags: [] },
    });
  });

  test('-A finds a route in a namespace that is not watched, and overrides -n', async () => {
    const [unseen, narrow, wide] = await Promise.all([
      run('explain', 'unseen.test', ofAdopter, '-A'),
      run('check', '-n', env.NAMESPACE),
      run('check', '-n', env.NAMESPACE, '-A'),
    ]);
    expect(unseen).toMatchObject({
      code: 1,
      causes: [{ object: { name: 'unseen' }, reason: 'NamespaceNotWatched' }],
    });
    expect([narrow.code, wide.code]).toEqual([0, 1]);
  });

  test('a route that its listener does not allow is the answer', async () => {
    const { api, edge, cluster } = installation();
    await env.eventually(async () => (await api.events('outsider')).length > 0);
    await edge.serves('outsider.test', 404);
    expect(await holdfast(['explain', 'outsider.test', cluster])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(
        /^.*\n +error: HTTPRoute team\/outsider \(NotAllowedByListeners\)/,
      ),
    });
  });

  test('an HTTPRoute whose Service has no endpoints is a 503, an Event, and a problem', async () => {
    const { api, edge, managers } = installation();
    await edge.serves('idle.test', 503);
    const problem = expect.objectContaining({
      object: { kind: 'HTTPRoute', namespace: 'default', name: 'idle' },
      reason: 'NoEndpoints',
      subject: { object: { kind: 'Service', namespace: 'default', name: 'idle' } },
    });
    const [explained, checked, status] = await Promise.all([
      run('explain', 'idle.test'),
      run('check'),
      run('status', ...managers),
    ]);
    expect(explained).toMatchObject({
      code: 1,
      fleets: [{ fleet: GATEWAY_FLEET, status: 503, noEndpoints: true, problems: [problem] }],
    });
    expect(checked.problems).toContainEqual(problem);
    expect(status.problems).toContainEqual(problem);
    const told = (words: string) =>
      env.eventually(async () => (await api.events('idle')).some((one) => one.includes(words)));
    await told('NoEndpoints');

    await api.apply(env.endpointSlice('idle', await env.startBackend('woken')));
    await edge.serves('idle.test', 'woken');
    await told('Recovered');
    expect(await run('explain', 'idle.test')).toMatchObject({ code: 0 });
  });

  test('--context picks the cluster', async () => {
    const { controlPlane, managers } = installation();
    const config = JSON.parse(readFileSync(controlPlane.kubeconfig(), 'utf8'));
    const folder = folderWith({ config: JSON.stringify({ ...config, 'current-context': 'gone' }) });
    const kubeconfig = `--kubeconfig=${join(folder, 'config')}`;
    const inContext = (name: string, ...args: string[]) =>
      holdfast([...args, kubeconfig, `--context=${name}`]);
    expect(
      await Promise.all([
        inContext('envtest', 'check', '-n', env.NAMESPACE),
        inContext('envtest', 'wait', 'gateway/edge', '--for=condition=Accepted'),
        inContext('envtest', 'status', ...managers),
        inContext('other', 'explain', 'idle.test'),
        inContext('other', 'manager'),
      ]),
    ).toMatchObject([
      { code: 0 },
      { code: 0 },
      { code: 0, stdout: expect.not.stringContaining('not known') },
      { code: 2, stderr: expect.stringContaining('the contexts are: envtest') },
      { code: 2, stderr: expect.stringContaining('the contexts are: envtest') },
    ]);
  });
}
