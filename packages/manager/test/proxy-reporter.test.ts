import { ProxyConfig } from '@holdfast/config';
import { fleetProblems } from '../src/inspection/proxy-problems.ts';
import { AdminRefusal } from '../src/publishing/admin-client.ts';
import { readRefusals, unserved } from '../src/publishing/refusals.ts';
import { ProxyReporter } from '../src/reporting/proxy-reporter.ts';

const FLEET = 'ingress/edge';
const object = (kind, name) => ({ kind, namespace: 'default', name });
const to = (backend) => [{ weight: 1, backend }];
const route = (name, backend, more = {}) => [
  'routes',
  name,
  {
    source: object('Ingress', name),
    hosts: [{ pattern: `${name}.test` }],
    action: { type: 'forward', shares: to(backend) },
    ...more,
  },
];
const fleet = {
  owner: object('IngressClass', 'edge'),
  config: new ProxyConfig([
    ['backends', 'web', { source: object('Service', 'web'), endpoints: [] }],
    ['policies', 'sso', { access: { forwardAuth: { backend: 'web' } } }],
    ['listeners', '22/**', { source: object('Gateway', 'ssh'), streams: to('web') }],
    ['certificates', 'tls', { source: object('Secret', 'tls') }],
    [
      'listeners',
      '443/blog.test',
      {
        source: object('Secret', 'tls'),
        hostname: 'blog.test',
        termination: { certificates: ['tls'] },
      },
    ],
    route('shop', 'web'),
    route('staff', 'other', { uses: ['sso'] }),
    route('blog', 'other'),
  ]),
};

/** The Events for one proxy that goes through these states. */
function eventsOf(...states) {
  const events = [];
  const reporter = new ProxyReporter(
    {
      clock: { now: () => 60_000 },
      logger: { debug: () => undefined, log: () => undefined },
      events: { record: ({ name }, { reason }) => events.push(`${name} ${reason}`) },
      translation: { outputs: { fleet: () => fleet, identify: () => ({ uid: 'uid' }) } },
    },
    FLEET,
  );
  const link = { target: { name: 'proxy' } };
  for (const state of states) reporter.report(Object.assign(link, state));
  return events;
}

async function connected(...refused) {
  const refusals = unserved(await readRefusals({}, { refused }), { closed: [], omitted: [] });
  return { state: { type: 'connected', proxy: { version: '1' } }, acknowledgement: { refusals } };
}

test('the owner is told only the first of many entries that belong to no object', async () => {
  const refused = Array.from({ length: 1000 }, (_, n) => ({
    table: 'routes',
    key: `${n}`,
    reason: `${n}`,
  }));
  expect(eventsOf(await connected(...refused))).toHaveLength(20);
});

test.each([
  [{ unhealthy: true }, 'HealthCheckFailing', 'warning'],
  [{}, 'RefusedByProxy', 'error'],
])('a backend listed with %j is told to its users as %s', async (more, reason, severity) => {
  const link = await connected({ table: 'backends', key: 'web', reason: 'why', ...more });
  expect(eventsOf(link, link)).toEqual(['shop', 'staff', 'ssh'].map((name) => `${name} ${reason}`));
  expect(fleetProblems(FLEET, fleet, [link])).toMatchObject([
    { object: { name: 'web' }, reason, severity },
  ]);
});

test.each([
  ['listeners', '443/blog.test'],
  ['certificates', 'tls'],
])("one of the %s that was made from a Secret is told to its host's routes", async (table, key) => {
  expect(eventsOf(await connected({ table, key, reason: 'why' }))).toEqual(['blog RefusedByProxy']);
});

test.each([
  [new AdminRefusal('not-applied', 'the change did not go live'), 'ProxyUpdateFailed'],
  [new Error('connect ECONNREFUSED'), 'ProxyUnreachable'],
])('%s is told once, as %s', async (error, reason) => {
  const failing = { state: { type: 'failing', error, since: 0 } };
  expect(eventsOf(failing, failing, await connected())).toEqual([
    `edge ${reason}`,
    'edge ProxyRecovered',
  ]);
});
