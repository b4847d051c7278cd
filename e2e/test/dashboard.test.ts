// The dashboard's queries, run by promtool on made-up series.
import { readFileSync, writeFileSync } from 'node:fs';
import { scratchDirectory, useCleanUp } from '@holdfast/envtest';
import { parse } from 'yaml';
import { CHART, run } from '../src/index.ts';

useCleanUp();

const { panels, templating } = JSON.parse(readFileSync(`${CHART}/files/dashboard.json`, 'utf8'));
const titled = (title: string) => panels.find((panel) => panel.title === title);

/** A counter that grows at this rate, scraped each minute. */
const perSecond = (rate: number) => `0+${rate * 60}x10`;
const steady = (value: number) => `${value}+0x10`;
const route = (namespace: string, name: string) =>
  `route_kind="Ingress", route_namespace="${namespace}", route_name="${name}"`;
const PROXY = { 'holdfast_build_info{component="proxy"}': steady(1) };

/** Expects the panel to show just these values, by their labels. */
async function shows(
  title: string,
  series: Record<string, string>,
  expected: Record<string, number>,
  namespace = '.*',
) {
  const query = titled(title)
    .targets[0].expr.replaceAll('$job', 'holdfast')
    .replaceAll('$__rate_interval', '4m')
    .replaceAll('$namespace', namespace)
    .replaceAll('$route', '.*');
  const input_series = Object.entries(series).map(([name, values]) => ({
    series: name.replace('{', '{job="holdfast",'),
    values,
  }));
  const exp_samples = Object.entries(expected).map(([labels, value]) => ({
    labels: `{${labels}}`,
    value,
  }));
  const promql_expr_test = [{ expr: `round(${query}, 0.01)`, eval_time: '10m', exp_samples }];
  const file = `${scratchDirectory('dashboard')}/test.json`;
  writeFileSync(
    file,
    JSON.stringify({ tests: [{ interval: '1m', input_series, promql_expr_test }] }),
  );
  expect(await run(['promtool', 'test', 'rules', file])).toMatch('SUCCESS');
}

test.each(['Requests', 'Answered with a 5xx', 'Closed rules', 'Requests with no route'])(
  '"%s" is zero on an idle proxy, and unknown while none is scraped',
  async (title) => {
    const idle = {
      [`holdfast_route_requests_total{${route('shop', 'web')}, code="503"}`]: steady(7),
    };
    await shows(title, PROXY, { '': 0 });
    await shows(title, { ...PROXY, ...idle }, { '': 0 });
    await shows(title, {}, {});
  },
);

test('a leader that rejects nothing shows as zero, and so does having no manager', async () => {
  await shows('Rejected objects', { 'holdfast_leader{}': steady(1) }, { '': 0 });
  await shows('Rejected objects', { 'holdfast_leader{}': steady(0) }, {});
  await shows('Leaders', {}, { '': 0 });
});

test('each single figure is of the present, and has its own thresholds', () => {
  for (const { title, targets, fieldConfig } of panels.filter(({ type }) => type === 'stat')) {
    expect([title, targets[0].instant, 'thresholds' in fieldConfig.defaults]).toEqual([
      title,
      true,
      true,
    ]);
  }
});

test('proxies that are not in sync are counted', async () => {
  const series = {
    'holdfast_proxies{state="in_sync"}': steady(5),
    'holdfast_proxies{state="out_of_sync"}': steady(1),
    'holdfast_proxies{state="unreachable"}': steady(2),
  };
  await shows('Proxies not in sync', series, { '': 3 });
});

test('every series in a legend has a name', async () => {
  const unrouted = {
    'holdfast_route_duration_seconds_bucket{le="1"}': perSecond(1),
    'holdfast_route_duration_seconds_bucket{le="+Inf"}': perSecond(1),
  };
  await shows('Response time, p99 of the slowest routes', unrouted, {});
  const pods = { 'holdfast_ready{}': steady(1), 'holdfast_ready{deployment="edge"}': steady(0) };
  await shows('Ready pods', pods, { 'deployment="managers"': 1, 'deployment="edge"': 0 });
});

test.each([
  ['5xx, worst Services', 'holdfast_proxy_responses_total{code="5xx"}', steady(9)],
  ['Failed connections to backends', 'holdfast_proxy_connect_errors_total{}', steady(9)],
  ['Time for which changes may have gone unseen', 'holdfast_kind_stale_seconds{}', steady(0)],
  [
    '4xx, worst routes',
    `holdfast_route_requests_total{${route('shop', 'web')}, code="499"}`,
    perSecond(1),
  ],
])('"%s" leaves out what is not its trouble', (title, name, values) =>
  shows(title, { [name]: values }, {}),
);

const service = (namespace: string, name: string) =>
  `service_namespace="${namespace}", service_name="${name}"`;

test.each([
  ['5xx, worst Services', 'responses'],
  ['Failed connections to backends', 'connect_errors'],
  ['Responses broken off by the backend', 'incomplete_responses'],
  ['Left by the client, or stalled', 'client_aborts'],
  ['Refused by a budget', 'over_budget'],
])('"%s" follows the chosen namespace', async (title, metric) => {
  const series = {
    [`holdfast_proxy_${metric}_total{${service('shop', 'web')}, code="5xx"}`]: perSecond(1),
    [`holdfast_proxy_${metric}_total{${service('bank', 'web')}, code="5xx"}`]: perSecond(2),
  };
  await shows(title, series, { [service('shop', 'web')]: 1 }, 'shop');
});

test('a closed route can be chosen before its first request', () => {
  for (const { query } of templating.list.filter(({ multi }) => multi)) {
    expect(query).toContain('holdfast_route_closed_rules');
  }
});

test('the panels fill the grid, and none overlaps another', () => {
  const cells = panels.flatMap(
    ({ gridPos: { x, y, w, h } }: { gridPos: Record<'x' | 'y' | 'w' | 'h', number> }) =>
      Array.from(
        { length: w * h },
        (_, index) => (y + Math.floor(index / w)) * 24 + x + (index % w),
      ),
  );
  expect(cells.sort((a, b) => a - b)).toEqual([...cells.keys()]);
  expect(new Set(panels.map(({ id }) => id)).size).toBe(panels.length);
});

test('a pod that two proxies have ejected counts once', async () => {
  const cart = service('shop', 'cart');
  const series = {
    ...PROXY,
    [`holdfast_proxy_ejected_endpoints{${cart}, pod="a"}`]: steady(1),
    [`holdfast_proxy_ejected_endpoints{${cart}, pod="b"}`]: steady(1),
  };
  await shows('Ejected endpoints, by Service', series, { [cart]: 1 });
  await shows('Ejected endpoints', series, { '': 1 });
  await shows('Ejected endpoints', series, { '': 0 }, 'bank');
});

test('failing routes are listed with their shares and causes', async () => {
  const [closed, busy, hung, grpc, well] = ['closed', 'busy', 'hung', 'grpc', 'well'].map((name) =>
    route('shop', name),
  );
  const series = {
    [`holdfast_route_closed_rules{${closed}, pod="a"}`]: steady(1),
    [`holdfast_route_closed_rules{${closed}, pod="b"}`]: steady(1),
    [`holdfast_route_requests_total{${closed}, code="503"}`]: perSecond(1),
    [`holdfast_route_requests_total{${busy}, code="200"}`]: perSecond(85),
    [`holdfast_route_requests_total{${busy}, code="502"}`]: perSecond(10),
    [`holdfast_route_requests_total{${busy}, code="504"}`]: perSecond(5),
    [`holdfast_route_requests_total{${hung}, code="499"}`]: perSecond(1),
    [`holdfast_route_requests_total{${grpc}, code="200"}`]: perSecond(4),
    [`holdfast_route_grpc_failures_total{${grpc}, grpc_code="UNAVAILABLE"}`]: perSecond(1),
    [`holdfast_route_grpc_failures_total{${grpc}, grpc_code="NOT_FOUND"}`]: perSecond(1),
    [`holdfast_route_requests_total{${well}, code="404"}`]: perSecond(1),
    [`holdfast_route_requests_total{${well}, code="500"}`]: steady(3),
  };
  await shows('Failing routes', series, {
    [`${closed}, why="503, and has closed rules"`]: 1,
    [`${busy}, why="502"`]: 0.1,
    [`${busy}, why="504"`]: 0.05,
    [`${hung}, why="Clients left before any answer"`]: 1,
    [`${grpc}, why="gRPC UNAVAILABLE"`]: 0.25,
  });
  await shows('Failing routes', series, {}, 'bank');
});

test('failing Services are listed with their shares and causes', async () => {
  const web = service('shop', 'web');
  const series = {
    [`holdfast_proxy_requests_total{${web}}`]: perSecond(10),
    [`holdfast_proxy_connect_errors_total{${web}}`]: perSecond(1),
    [`holdfast_proxy_over_budget_total{${web}}`]: perSecond(2),
    [`holdfast_proxy_responses_total{${web}, code="5xx"}`]: perSecond(3),
    [`holdfast_proxy_incomplete_responses_total{${web}}`]: perSecond(4),
  };
  await shows('Failing Services', series, {
    [`${web}, why="No ready pod, or none connects"`]: 0.1,
    [`${web}, why="Refused by a budget"`]: 0.2,
    [`${web}, why="5xx, from any cause"`]: 0.3,
    [`${web}, why="Broken off by the backend"`]: 0.4,
  });
  await shows('Failing Services', series, {}, 'bank');
});

test("every rate allows for the chart's scrape interval", () => {
  const { interval } = parse(readFileSync(`${CHART}/values.yaml`, 'utf8')).monitoring.podMonitor;
  const rates = panels
    .flatMap(({ targets = [] }) => targets)
    .filter(({ expr }) => expr.includes('rate('));
  expect(new Set(rates.map((target) => target.interval))).toEqual(new Set([interval]));
});
