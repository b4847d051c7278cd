import type { Backend } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { authority, backend, certificate, http, removed, route, tcp } from './entries.ts';
import { FAST_TICKS, startDataPlane, type Fixture } from './fixture.ts';

env.useCleanUp();

type Tls = NonNullable<Backend['tls']>;

const IDENTITY = 'spiffe://cluster.test/ns/shop/sa/api';
const URL = 'http://secure.test/';
const verify = { by: 'authority', authority: 'ca' } as const;
const dns = (value: string) => ({ type: 'dns', value }) as const;
const uri = (value: string) => ({ type: 'uri', value }) as const;

let proxy: Fixture;
let ca: env.Certificate;
let api: env.Backend;

const signedBackend = (name: string, names: [string, ...string[]], placement = {}) =>
  env.startBackend(name, { tls: env.makeCertificate(names, { issuer: ca }), ...placement });

async function use(tls: Tls, endpoints: env.Endpoint[] = [api], more: Partial<Backend> = {}) {
  await proxy.apply(backend('secure', endpoints, { tls, ...more }));
}

const served = () => env.eventually(async () => (await proxy.request(URL)).echo ?? false);
const reasons = () =>
  proxy
    .refused()
    .map(({ reason }) => reason)
    .join();

beforeAll(async () => {
  ca = env.makeCa();
  api = await signedBackend('api', ['api.test', 'alias.test', IDENTITY]);
  proxy = await startDataPlane([http(), route('secure.test', 'secure')], FAST_TICKS);
});

beforeEach(() => proxy.apply(authority('ca', ca), removed('backends', 'secure')));

afterEach(async () => {
  expect([await proxy.count('reloads'), await proxy.count('drift_repairs')]).toEqual([0, 0]);
});

test.each([
  ['http1', '1.1'],
  ['http2', '2.0'],
] as const)('sends the SNI and speaks %s', async (protocol, httpVersion) => {
  await use({ serverName: 'api.test', verify }, [api], { protocol });
  expect((await proxy.request(URL)).echo).toMatchObject({ sni: 'api.test', httpVersion });
});

test('refuses a certificate for another name, unless told to verify nothing', async () => {
  await use({ serverName: 'other.test', verify });
  expect(await proxy.answer(URL)).toBe(503);
  await use({ serverName: 'other.test', verify: { by: 'nothing' } });
  expect(await proxy.answer(URL)).toBe('api');
});

test('a health check fails a pod whose certificate HAProxy would refuse', async () => {
  const request = { type: 'http', path: '/' } as const;
  const healthCheck = {
    request,
    intervalMs: 1000,
    timeoutMs: 5000,
    healthyAfter: 1,
    unhealthyAfter: 1,
  };
  const misnamed = await signedBackend('misnamed', ['other.test']);
  const untrusted = await env.startBackend('untrusted', { tls: env.makeCertificate('api.test') });
  await use({ serverName: 'api.test', verify }, [api, misnamed, untrusted], {
    tuning: { healthCheck, origins: {} },
  });
  await env.eventually(() => {
    const unwell = JSON.stringify([...proxy.plane.unwellEndpoints()]);
    const listed = [api, misnamed, untrusted].map(({ address, port }) =>
      unwell.includes(`${address}:${port}`),
    );
    expect(listed).toEqual([false, true, true]);
  });
});

test('follows its authority as it changes, breaks and goes', async () => {
  await use({ serverName: 'api.test', verify });
  for (const change of [
    authority('ca', env.makeCa()),
    authority('ca', { cert: 'junk' }),
    removed('authorities', 'ca'),
  ]) {
    await proxy.apply(authority('ca', ca));
    expect(await proxy.answer(URL)).toBe('api');
    await proxy.apply(change);
    expect(await proxy.answer(URL)).toBe(503);
  }
  expect(reasons()).toBe('tls.verify.authority: is missing or unusable');
});

test('presents a client certificate, follows its rotation, and closes without it', async () => {
  const tls = {
    ...env.makeCertificate('api.test', { issuer: ca }),
    ca: ca.cert,
    requestCert: true,
  };
  await use({ serverName: 'api.test', verify, clientCertificate: 'client' }, [
    await env.startBackend('strict', { tls }),
  ]);
  expect(await proxy.answer(URL)).toBe(503);
  expect(reasons()).toContain('tls.clientCertificate');
  for (let rotation = 0; rotation < 2; rotation++) {
    const client = env.makeCertificate('gateway.test', { issuer: ca });
    await proxy.apply(certificate('client', client));
    expect((await proxy.request(URL)).echo?.clientCertificate).toBe(client.fingerprint);
  }
});

test.each([
  [[dns('alias.test')]],
  [[uri(IDENTITY)]],
  [[uri('spiffe://other.test/x'), dns('api.test')]],
])('admits a certificate with one of %j', async (subjectAltNames) => {
  await use({ serverName: 'api.test', verify, subjectAltNames });
  expect(await served()).toMatchObject({ backend: 'api', sni: 'api.test' });
});

test.each([
  [[dns('other.test')]],
  [[uri(`${IDENTITY}x`), uri(IDENTITY.slice(0, -1)), dns('a b;\n"#')]],
])('sends nothing to a certificate with none of %j', async (subjectAltNames) => {
  const before = api.requests.length;
  await use({ serverName: 'api.test', verify, subjectAltNames });
  await env.eventually(() => reasons().includes('tls.subjectAltNames'));
  expect(await proxy.answer(URL)).toBe(503);
  expect(api.requests).toHaveLength(before);
});

test('uses only the endpoints that prove the identity, and notices when one stops', async () => {
  const workload = await signedBackend('workload', [IDENTITY]);
  const forger = await env.startBackend('forger', {
    tls: env.makeCertificate(['api.test', IDENTITY]),
  });
  const neighbour = await signedBackend('neighbour', ['api.test', 'spiffe://cluster.test/other']);
  await use({ serverName: 'api.test', verify, subjectAltNames: [uri(IDENTITY)] }, [
    forger,
    neighbour,
    workload,
  ]);
  await served();
  for (let sent = 0; sent < 6; sent++) expect(await proxy.answer(URL)).toBe('workload');

  await workload.stop();
  await signedBackend('successor', ['spiffe://cluster.test/other'], { address: workload.address });
  await env.eventually(async () => (await proxy.answer(URL)) === 503);
});

test("the system's authorities do not vouch for a private one", async () => {
  const at = await startDataPlane([http(), route('secure.test', 'secure')]);
  const before = api.requests.length;
  await at.apply(
    backend('secure', [api], { tls: { serverName: 'api.test', verify: { by: 'system' } } }),
  );
  expect(await at.answer(URL)).toBe(503);
  expect(api.requests).toHaveLength(before);
  expect(await at.ask('show ssl ca-file')).toMatch(/@system-ca - [1-9]/);
});

test('wraps a TCP stream too', async () => {
  const stream = await env.startTcpBackend('stream', {
    tls: env.makeCertificate('api.test', { issuer: ca }),
  });
  const at = await startDataPlane([
    ...[tcp(9000, 'stream'), authority('ca', ca)],
    backend('stream', [stream], { protocol: 'tcp', tls: { serverName: 'api.test', verify } }),
  ]);
  expect(await env.sendRaw({ port: at.port(9000) }, '', /\n/)).toBe('stream\n');
});
