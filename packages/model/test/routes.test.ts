import * as env from '@holdfast/envtest';
import { checkReport, routeTable, type RouteRow, type RouteTable } from '../src/index.ts';
import { ENDPOINT, surveyOf } from './surveys.ts';

const web = env.serviceFor('web', ENDPOINT);
const gateway = [env.gatewayClass(), env.gateway('edge')];
const to = (name: string, weight = 1) => ({ name, port: 80, weight });

test('a row has its object, hosts, paths, listeners, and backends by weight', () => {
  const rules = [
    {
      matches: [{ path: { type: 'Exact', value: '/cart' }, method: 'POST' }],
      backendRefs: [to('web', 3), to('idle'), to('gone')],
    },
    { backendRefs: [to('gone')] },
  ];
  const route = env.httpRoute('shop', { gateway: 'edge', host: '*.shop.test', rules });
  const { rows, backends } = routeTable(surveyOf([gateway, web, env.service('idle'), route]));
  expect(rows).toMatchObject([
    {
      fleet: 'gateway/default/edge',
      object: { kind: 'HTTPRoute', namespace: 'default', name: 'shop' },
      field: 'spec.rules[0]',
      hosts: ['*.shop.test'],
      matches: [{ pathType: 'exact', path: '/cart', words: 'path is /cart, method is POST' }],
      listeners: [{ protocol: 'http', port: 80, source: { name: 'edge', section: 'http' } }],
      closed: false,
      backends: [
        { weight: 3, percent: 60, service: { name: 'web' }, readyEndpoints: 1 },
        { percent: 20, service: { name: 'idle' }, readyEndpoints: 0 },
        { percent: 20, readyEndpoints: 0 },
      ],
    },
    { field: 'spec.rules[1]', closed: true },
  ]);
  expect(backends[rows[0]!.backends[0]!.id!]).toMatchObject({
    endpoints: [{ host: ENDPOINT.address, port: ENDPOINT.port }],
  });
});

test('policies are merged, say where they come from, and hold no secret', () => {
  const annotations = env.nginxAnnotations({
    'auth-type': 'basic',
    'auth-secret': 'users',
    'proxy-body-size': '2k',
    'configuration-snippet': 'proxy_set_header X-Token "hunter2";',
  });
  const set = [{ name: 'x-api-key', value: 'hunter2' }];
  const filters = [{ type: 'RequestHeaderModifier', requestHeaderModifier: { set } }];
  const policy = (name: string, kind: string, target: string, enabled: boolean) =>
    env.object('RoutePolicy', name, {
      spec: {
        targetRefs: [{ group: 'gateway.networking.k8s.io', kind, name: target }],
        compression: { enabled },
      },
    });
  const table = routeTable(
    surveyOf(
      [
        gateway,
        web,
        env.ingressClass('nginx'),
        env.object('ConfigMap', 'nginx'),
        env.secret('users', { auth: 'ann:{PLAIN}hunter2' }),
        env.ingress(
          'blog',
          { host: 'blog.test', service: 'web' },
          { className: 'nginx', annotations },
        ),
        env.httpRoute('shop', { gateway: 'edge', rules: [{ filters, backendRefs: [to('web')] }] }),
        policy('all', 'Gateway', 'edge', true),
        policy('own', 'HTTPRoute', 'shop', false),
      ],
      {
        adoptNginx: {
          className: 'nginx',
          configMap: { namespace: 'default', name: 'nginx' },
          writeStatus: false,
        },
      },
    ),
  );
  const [blog, shop] = table.rows.map(({ policies }: RouteRow) =>
    policies.map(({ does, from }) => `${from} ${does}`),
  );
  expect(blog).toEqual(
    expect.arrayContaining([
      'Ingress default/blog asks for a password',
      'Ingress default/blog refuses a body of more than 2048 bytes',
      'IngressClass nginx gives a silent backend 1m',
      expect.stringMatching(/^Ingress default\/blog sets the request's .*x-token/),
    ]),
  );
  expect(shop).toEqual([
    'RoutePolicy default/own does not compress',
    "HTTPRoute default/shop sets the request's x-api-key",
  ]);
  expect(JSON.stringify(table)).not.toContain('hunter2');
  expect(JSON.parse(JSON.stringify(table))).toEqual(table);
});

test('a stream is a row of its listener', () => {
  const spec = { parentRefs: [{ name: 'edge' }], rules: [{ backendRefs: [to('web')] }] };
  const edge = env.gateway('edge', [{ name: 'db', protocol: 'TCP', port: 5432 }]);
  const { rows } = routeTable(
    surveyOf([env.gatewayClass(), edge, web, env.object('TCPRoute', 'db', { spec })]),
  );
  expect(rows).toMatchObject([
    { action: 'stream', listeners: [{ port: 5432 }], backends: [{ readyEndpoints: 1 }] },
  ]);
});

test('5,000 rows cost less than their translation, and share one list of endpoints', () => {
  const pods = Array.from({ length: 200 }, (_, n) => ({ address: `10.0.1.${n}`, port: 80 }));
  const ingresses = Array.from({ length: 5000 }, (_, n) =>
    env.ingress(`site-${n}`, { host: `site-${n}.test`, service: 'web' }),
  );
  const before = process.cpuUsage();
  const survey = surveyOf([env.ingressClass(), env.serviceFor('web', pods), ingresses]);
  const translation = process.cpuUsage(before).user;
  const table: RouteTable = routeTable(survey);
  expect(process.cpuUsage(before).user - translation).toBeLessThan(translation);
  expect(table.rows).toHaveLength(5000);
  expect(table.rows[10]).toMatchObject({
    hosts: ['site-10.test'],
    listeners: [{ port: 80 }, { port: 443 }],
  });
  expect(JSON.stringify(table).length).toBeLessThan(5000 * 1000);
});

describe('a rule that has several entries for its many hosts and matches', () => {
  const hostnames = Array.from({ length: 16 }, (_, n) => `h${n}.test`).sort();
  const matches = Array.from({ length: 64 }, (_, n) => ({ path: { value: `/${n}` } }));
  const backendRefs = [to('web')];
  const rules = [{ backendRefs }, { backendRefs }, { matches, backendRefs }];
  const listeners = [80, 8080].map((port) => ({ name: `http-${port}`, protocol: 'HTTP', port }));
  const objects = [
    web,
    env.gatewayClass(),
    env.gateway('edge', listeners),
    env.object('HTTPRoute', 'shop', { spec: { parentRefs: [{ name: 'edge' }], hostnames, rules } }),
  ];
  const portsOf = (row: RouteRow): number[] => row.listeners.map(({ port }) => port);

  test('is one row, and counts once', () => {
    const survey = surveyOf(objects);
    const { rows } = routeTable(survey);
    expect(rows.map((row) => [row.field, row.hosts.toSorted(), portsOf(row)])).toEqual(
      [0, 1, 2].map((index) => [`spec.rules[${index}]`, hostnames, [80, 8080]]),
    );
    expect(checkReport(survey).fleets).toEqual([{ fleet: 'gateway/default/edge', rules: 3 }]);
  });

  test("has a row of its own where a listener's policy applies, and one rate limit there", () => {
    const target = { group: 'gateway.networking.k8s.io', kind: 'Gateway', name: 'edge' };
    const policy = env.object('RoutePolicy', 'limit', {
      spec: {
        targetRefs: [{ ...target, sectionName: 'http-8080' }],
        rateLimits: [{ requests: 5, per: '1m' }],
      },
    });
    const survey = surveyOf([...objects, policy]);
    const rows = routeTable(survey).rows.filter(({ field }) => field === 'spec.rules[2]');
    expect(rows.map((row) => [portsOf(row), row.hosts.length, row.policies.length])).toEqual([
      [[80], 16, 0],
      [[8080], 16, 1],
    ]);
    const policies = survey.translator.fleet('gateway/default/edge').config.table('policies');
    expect([...policies.values()].filter(({ rateLimits }) => rateLimits)).toHaveLength(1);
  });
});
