import * as env from '../../src/index.ts';
import { pattern, site, startWith } from './sites.ts';

env.useCleanUp();

const ca = env.makeCa();
const [owned, foreign] = ['*.test', '*.test'].map((name) =>
  env.makeCertificate(name, { issuer: ca }),
);

/** What the newer Ingress has, on the host of this name, and the status of its own path `/x`. */
const GUESTS = [
  ['regex', { 'use-regex': 'true' }, pattern('/.*.*.*.*'), 200],
  ['passthrough', { 'ssl-passthrough': 'true' }, {}, 503],
  ['mutual', { 'auth-tls-secret': 'ca' }, {}, 503],
  ['snippet', { 'server-snippet': 'add_header X-Guest yes;' }, {}, 200],
  ['broken', { 'server-snippet': 'include acl.conf;' }, {}, 503],
  ['denying', { 'server-snippet': 'deny all;' }, {}, 403],
  ['slash', {}, pattern('/api/'), 404],
] as const;

let proxy, status, told;
beforeAll(async () => {
  // Within one second, age is decided by name, and `default` comes before `other`.
  ({ proxy, status, told } = await startWith([
    env.serviceFor('web', await env.startBackend('owner')),
    env.tlsSecret('tls', owned),
    ...GUESTS.map(([name]) => site(name, {}, { path: '/api', tls: { [`${name}.test`]: 'tls' } })),
    site('bare', { 'ssl-redirect': 'true' }),
    site('plain', {}, { host: 'plain.wild.test' }),
    site('checked', {
      'server-snippet':
        'if ($uri ~ ^/admin) { return 403; } if ($request_uri ~ ^/raw) { return 403; }',
      'configuration-snippet':
        'if ($uri ~ ^/keyed) { set $role "${role}!"; } if ($role = !) { return 402; }',
    }),
    site('staff', { 'server-snippet': 'deny all;' }),
    env.object('Namespace', 'other'),
    site(
      'other/checked',
      { 'configuration-snippet': 'set $role admin; rewrite ^/t(/.*)$ $1 last;' },
      { host: 'checked.test', path: '/t' },
    ),
    site('other/staff', { 'server-snippet': 'allow all;' }, { host: 'staff.test', path: '/t' }),
    env.serviceFor('other/web', await env.startBackend('guest')),
    env.secret('other/ca', { 'ca.crt': ca.cert }),
    env.tlsSecret('other/tls', foreign),
    ...GUESTS.map(([name, given, rule]) =>
      site(`other/${name}`, given, { host: `${name}.test`, ...rule }),
    ),
    site(
      'other/bare',
      {},
      { host: 'bare.test', path: '/x', tls: { 'bare.test': 'tls', '*.test': 'tls' } },
    ),
    site('other/wild', { 'ssl-passthrough': 'true' }, { host: '*.wild.test' }),
  ]));
});

test.each(GUESTS)(
  "a newer Ingress of another namespace leaves the older's requests alone: %s",
  async (name, _given, _rule, own) => {
    for (const scheme of ['http', 'https']) {
      const reply = await proxy.request(`${scheme}://${name}.test/api/users`);
      expect([reply.status, reply.echo?.backend]).toEqual([200, 'owner']);
      expect(reply.headers['x-guest']).toBeUndefined();
      if (scheme === 'https') expect(reply.certificate?.fingerprint256).toBe(owned.fingerprint);
    }
    expect(await status(`${name}.test/x`)).toBe(own);
  },
);

test("a guest's snippet acts on its own paths, and it is told what cannot", async () => {
  expect((await proxy.request('snippet.test/x')).headers['x-guest']).toBe('yes');
  await told('passthrough', 'belongs to the namespace default');
});

test("another namespace's newer certificate or wildcard does not reach an older host", async () => {
  expect(await status('bare.test/')).toBe(200);
  const fingerprintOf = async (url) => (await proxy.request(url)).certificate?.fingerprint256;
  expect(await fingerprintOf('https://free.test/')).toBe(foreign.fingerprint);
  expect(await fingerprintOf('https://bare.test/')).not.toBe(foreign.fingerprint);
  expect((await proxy.request('https://plain.wild.test/')).echo?.backend).toBe('owner');
});

test("a guest's snippet gets no request round the owner's", async () => {
  const paths = ['/t/open', '/t/admin', '/t/raw', '/t/keyed'];
  const statuses = await Promise.all(paths.map((path) => status(`checked.test${path}`)));
  expect(statuses).toEqual([200, 403, 403, 402]);
  expect(await status('staff.test/t')).toBe(403);
});
