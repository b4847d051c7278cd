import { readFileSync } from 'node:fs';
import { ingress, nginxAnnotations, useCleanUp } from '@holdfast/envtest';
import * as e2e from '../../src/index.ts';
import { CHART, kubectl, Prometheus, Release, Site, soon } from '../../src/index.ts';

useCleanUp();

let release: Release;
let site: Site;
let prometheus: Prometheus;

beforeAll(async () => {
  release = await Release.install('failover', { manager: { startupTimeout: '8s' } });
  [site, prometheus] = await Promise.all([Site.behindIngress(release), Prometheus.watch(release)]);
});

test("promtool finds no fault in the managers' or the proxies' metrics", async () => {
  const pages = [
    ...(await release.managers()).map((pod) => e2e.fromPod(pod, 8080, '/metrics')),
    ...(await site.proxies()).map((pod) => e2e.fromPod(pod, 9902, '/metrics')),
  ];
  expect(pages).toHaveLength(4);
  for (const input of await Promise.all(pages)) {
    expect(input).toMatch(/^holdfast_ready 1$/m);
    await e2e.run(['promtool', 'check', 'metrics'], { input });
  }
});

test('Prometheus fires the alerts of a closed route, and of its errors', async () => {
  const host = 'closed.test';
  const annotations = nginxAnnotations({ 'allowlist-source-range': 'office' });
  await e2e.apply(
    ingress(
      `${site.namespace}/closed`,
      { host, service: 'web' },
      { className: release.name, annotations },
    ),
  );
  await soon(async () => {
    await Promise.all(Array.from({ length: 10 }, () => site.request({ host })));
    const firing = await prometheus.query('ALERTS{alertstate="firing", route_name!=""}');
    expect(firing.map(({ labels }) => `${labels.alertname} ${labels.route_name}`).sort()).toEqual([
      'HoldfastRouteClosed closed',
      'HoldfastRouteErrors closed',
    ]);
  });
});

test('every metric that the dashboard or an alert names exists, and Prometheus takes every query', async () => {
  const { panels } = JSON.parse(readFileSync(`${CHART}/files/dashboard.json`, 'utf8'));
  const queries: string[] = panels
    .flatMap(({ targets = [] }) => targets)
    .map(({ expr }: { expr: string }) => expr.replaceAll('$job', release.name))
    .map((expr: string) => expr.replaceAll('$__rate_interval', '1m'))
    .map((expr: string) => expr.replaceAll(/\$namespace|\$route/g, '.*'));
  const text = queries.join() + readFileSync(`${CHART}/files/alerts.yaml`, 'utf8');
  const names = new Set(text.match(/\w+(?=\{job)/g));
  expect(names.size).toBeGreaterThan(10);

  // A counter of errors has no series before the first one, but its page declares it.
  // Nor has the gauge of ejected endpoints.
  const page = await e2e.fromPod((await site.proxies())[0]!, 9902, '/metrics');
  const exists = (name: string, scraped: Set<unknown>) =>
    scraped.has(name) ||
    page.includes(`# TYPE ${name} ${name.endsWith('_ejected_endpoints') ? 'gauge' : 'counter'}`);

  // Latency comes from a sample of the requests, so keep them coming.
  const failures = await site.failuresDuring(() =>
    soon(async () => {
      const series = await prometheus.query(`count by (__name__) ({job="${release.name}"})`);
      const scraped = new Set(series.map(({ labels }) => labels.__name__));
      expect([...names].filter((name) => !exists(name, scraped))).toEqual([]);
    }),
  );
  expect(failures).toEqual([]);
  for (const query of queries) await prometheus.query(query);
});

test('a leader cut off from the API server crash-loops and recovers, while the standby leads and no request fails', async () => {
  const leader = await release.leader();
  const standby = (await release.managers()).find(({ name }) => name !== leader.name)!;
  const proxies = await site.proxies();
  const cutOff = async () => (await release.managers()).find(({ name }) => name === leader.name)!;
  const seen = (metric: string, onLeader: number, onStandby: number) =>
    soon(async () =>
      expect(await prometheus.byPod(metric)).toMatchObject({
        [leader.name]: onLeader,
        [standby.name]: onStandby,
      }),
    );
  await seen('holdfast_leader', 1, 0);
  await seen('holdfast_ready', 1, 1);
  const since = Date.now();

  const failures = await site.failuresDuring(async () => {
    const heal = await e2e.cutOffFromApiServer(leader.ip);
    await soon(async () => (await cutOff()).exitCode === 4);
    await soon(async () => (await cutOff()).exitCode === 3);
    await soon(async () =>
      expect(await kubectl(`describe pod -n ${release.namespace} ${leader.name}`)).toMatch(
        /Reason: +CrashLoopBackOff[^]*Message: +holdfast: .*API server[^]*Exit Code: +3/,
      ),
    );
    await soon(async () => (await release.leader()).name === standby.name);
    await e2e.deployBackend(site.namespace, { answer: 'after the failover' });
    await soon(async () => (await site.request()).backend === 'after the failover');

    await heal();
    await soon(async () => (await cutOff()).ready);
  });

  expect(failures).toEqual([]);
  expect(await site.proxies()).toEqual(proxies);
  await seen('holdfast_leader', 0, 1);
  await seen('holdfast_ready', 1, 1);
  await seen(`min_over_time(holdfast_ready[${Date.now() - since}ms])`, 0, 1);
}, 400_000);
