import { ingress, inRepository, nginxAnnotations, useCleanUp } from '@holdfast/envtest';
import * as e2e from '../../src/index.ts';
import { kubectl, Release, Site, soon, type Pod } from '../../src/index.ts';

useCleanUp();

let release: Release;
let site: Site;

beforeAll(async () => {
  release = await Release.install('rollouts');
  site = await Site.behindIngress(release, { replicas: 2 });
});

const holdfast = (...args: string[]) =>
  e2e.run(['node', inRepository('dist/holdfast.js'), ...args, `--instance=${release.name}`]);

/** Waits until the fleet has two Ready pods, and the last of the old ones has drained and gone. */
async function replacementOf(old: readonly Pod[]) {
  return soon(async () => {
    const now = await site.proxies();
    expect(now).toMatchObject([{ ready: true }, { ready: true }]);
    expect(now.filter(({ name }) => old.some((pod) => pod.name === name))).toEqual([]);
    return now;
  });
}

test('holdfast wait and holdfast status reach the managers by port-forward', async () => {
  const [route] = await e2e.list(`ingresses -n ${site.namespace}`);
  expect(await holdfast('wait', '-n', site.namespace, `ingress/${route!.metadata.name}`)).toContain(
    'live on 2 proxies',
  );

  const { managers, fleets } = JSON.parse(await holdfast('status', '--output=json'));
  const leader = `${release.namespace}/${(await release.leader()).name}`;
  expect(managers).toHaveLength(2);
  expect(managers).toContainEqual(expect.objectContaining({ name: leader, role: 'leader' }));
  expect(managers).toContainEqual(expect.objectContaining({ role: 'standby' }));
  expect(fleets).toMatchObject([{ proxies: [{ state: 'in_sync' }, { state: 'in_sync' }] }]);
});

test('a rolling update of a backend fails no request', async () => {
  const failures = await site.failuresDuring(async () => {
    await e2e.deployBackend(site.namespace, { answer: 'second', replicas: 2 });
    await soon(async () => (await e2e.pods(site.namespace, 'app=web')).length === 2);
  });
  expect(failures).toEqual([]);
  expect((await site.request()).backend).toBe('second');
});

test('a rolling restart of a two-replica fleet fails no request', async () => {
  const old = await site.proxies();
  const failures = await site.failuresDuring(async () => {
    await kubectl(`rollout restart deployment/${site.fleet.name} -n ${site.fleet.namespace}`);
    await replacementOf(old);
  });
  expect(failures).toEqual([]);
});

test('a helm upgrade of the managers alone fails no request and leaves the proxies be', async () => {
  const [proxies, old] = await Promise.all([site.proxies(), release.leader()]);
  const failures = await site.failuresDuring(async () => {
    await release.upgrade({ manager: { podAnnotations: { round: 'two' } } });
    await soon(async () => (await release.leader()).name !== old.name);
    await soon(async () =>
      expect(await e2e.fromPod(await release.leader(), 8080, '/metrics')).toMatch(
        /^holdfast_proxies\{.*state="in_sync"\} 2$/m,
      ),
    );
  });
  expect(failures).toEqual([]);
  expect(await site.proxies()).toEqual(proxies);
});

test('a helm upgrade to a new image replaces managers and proxies, and fails no request', async () => {
  const route = (name, annotations) =>
    ingress(
      `${site.namespace}/${name}`,
      { host: `${name}.test`, service: 'web' },
      { className: release.name, annotations: nginxAnnotations(annotations) },
    );
  await e2e.apply(
    route('forward-auth', { 'auth-url': `http://web.${site.namespace}.svc.cluster.local/` }),
    route('streamed', { 'proxy-body-size': '1m' }),
  );
  await holdfast('wait', '-n', site.namespace, 'ingress/forward-auth', 'ingress/streamed');
  const upload = { method: 'POST', headers: { 'transfer-encoding': 'chunked' }, body: 'a part' };
  const requests = [
    {},
    { host: 'forward-auth.test' },
    { host: 'streamed.test', path: '/stream', ...upload },
  ];

  const [old, image] = await Promise.all([site.proxies(), e2e.tagImage('next')]);
  const failures = await site.failuresDuring(async () => {
    await release.upgrade({}, image);
    expect(await replacementOf(old)).toMatchObject([{ image }, { image }]);
  }, requests);
  expect(failures).toEqual([]);
  expect((await release.leader()).image).toBe(image);
});

test('HAProxy serves on through a killed agent, and the next agent takes it over', async () => {
  const proxies = await site.proxies();
  const pidsOf = (pod: Pod, command: string) =>
    e2e.inPod(pod, `grep -lsaP '${command}' /proc/[0-9]*/cmdline | cut -d/ -f3 | xargs`);
  const [HAPROXY, AGENT] = ['^[^\\0]*haproxy\\0', '^node\\0.*holdfast\\0proxy'];
  const haproxies = () => Promise.all(proxies.map((pod) => pidsOf(pod, HAPROXY)));
  const before = await haproxies();
  expect(before).toEqual([expect.stringMatching(/\d/), expect.stringMatching(/\d/)]);

  const failures = await site.failuresDuring(async () => {
    for (const pod of proxies) await e2e.inPod(pod, `kill -KILL ${await pidsOf(pod, AGENT)}`);
    for (const pod of proxies) await soon(() => e2e.fromPod(pod, 9902, '/readyz'));
    await e2e.deployBackend(site.namespace, { answer: 'third', replicas: 2 });
    await soon(async () => (await site.request()).backend === 'third');
  });
  expect(failures).toEqual([]);
  expect(await haproxies()).toEqual(before);
  expect(await site.proxies()).toMatchObject([{ restarts: 0 }, { restarts: 0 }]);
});

test("a FleetConfig sets the fleet's replicas, its Service and how it treats requests", async () => {
  const { name, namespace } = site.fleet;
  expect((await site.request({ path: '/a//b' })).echo?.path).toBe('/a/b');

  const service = { annotations: { 'example.test/pool': 'edge' }, externalTrafficPolicy: 'Local' };
  const fleet = { replicas: 3, service, mergeSlashes: false, accessLog: true };
  await release.upgrade({ ingressClass: { fleet } }, (await release.leader()).image);

  await soon(async () => (await site.proxies()).filter(({ ready }) => ready).length === 3);
  expect(await e2e.get(`service/${name} -n ${namespace}`)).toMatchObject({
    metadata: { annotations: service.annotations },
    spec: { externalTrafficPolicy: 'Local' },
  });
  await soon(async () => (await site.request({ path: '/a//b' })).echo?.path === '/a//b');
  await soon(async () => {
    await site.request({ path: '/logged' });
    const logs = await kubectl(`logs -n ${namespace} -l holdfast.dev/fleet=${name}`);
    expect(logs).toContain('/logged');
  });
});
