import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import type { Change, SettingsEntry } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import {
  authority,
  backend,
  certificate,
  http,
  https,
  removed,
  route,
  settings,
  tls,
  udp,
} from './entries.ts';
import { FAST_TICKS, freePortMap, startDataPlane, type Fixture } from './fixture.ts';
import {
  describeQuic,
  HAS_QUIC,
  http3,
  siteOf,
  startCurl,
  startPatientBackend,
  startSlowPath,
} from './quic.ts';

env.useCleanUp();

const ADVERTISED = 'h3=":443"; ma=3600';

let proxy: Fixture;
let web: env.Backend;

const site = () => siteOf(web);
const overQuic = (url: string, more?: Partial<env.Http3Options>, at = proxy) =>
  env.requestHttp3({ ...at.target(url), ...more });
const statusOverQuic = (...all: Parameters<typeof overQuic>) =>
  overQuic(...all).then(
    ({ status }) => status,
    () => 'failed',
  );
const altSvc = async (url: string, more?: Partial<env.RequestOptions>, at = proxy) =>
  (await at.request(url, more)).headers['alt-svc'];
const refusal = (text: string) => [
  { table: 'settings', key: 'fleet', reason: expect.stringMatching(`^http3: .*${text}`) },
];

/** Binds a UDP port, which fails while HAProxy has it. */
async function takeUdpPort(port: number) {
  const socket = createSocket('udp4');
  const closed = once(socket, 'close').catch(() => undefined);
  let isOpen = true;
  const release = () => {
    if (isOpen) socket.close();
    isOpen = false;
    return closed;
  };
  env.onCleanUp(release);
  await once(socket.bind(port), 'listening');
  return release;
}

async function isUdpPortFree(port: number) {
  const release = await takeUdpPort(port).catch(() => undefined);
  await release?.();
  return release !== undefined;
}

beforeAll(async () => {
  web = await env.startBackend('web');
});

describeQuic('a port of its own', () => {
  beforeAll(async () => {
    proxy = await startDataPlane([http3(), ...site()], { maxConnections: 96 });
  });

  afterEach(async () => expect(await proxy.count('reloads')).toBe(0));

  test.each(['127.0.0.1', '::1'])(
    'a backend learns the client at %s and its scheme',
    async (address) => {
      const headers = { 'x-forwarded-for': '192.0.2.7', 'x-forwarded-proto': 'http' };
      const body = 'x'.repeat(200_000);
      const { echo } = await overQuic('https://a.test/b?c', {
        address,
        headers,
        method: 'PUT',
        body,
      });
      expect(echo).toMatchObject({ backend: 'web', host: 'a.test', path: '/b?c', body });
      expect(echo!.headers).toMatchObject({
        'x-forwarded-for': address,
        'x-forwarded-proto': 'https',
        'x-forwarded-port': '443',
      });
    },
  );

  test("every response over TLS names the listener's port, unless it has an Alt-Svc of its own", async () => {
    const responseHeaders = { set: [{ name: 'Alt-Svc', value: 'clear' }] };
    await proxy.apply(
      route('down.test', 'missing'),
      route('fixed.test', 'web', { action: { type: 'respond', status: 403 } }),
      route('off.test', 'web', { policies: { responseHeaders } }),
    );
    for (const host of ['a.test', 'down.test', 'fixed.test'])
      for (const http2 of [false, true])
        expect(await altSvc(`https://${host}/`, { http2 })).toBe(ADVERTISED);
    expect((await overQuic('https://a.test/')).headers['alt-svc']).toBe(ADVERTISED);
    expect(await altSvc('https://off.test/')).toBe('clear');
    expect(await altSvc('http://a.test/')).toBeUndefined();
  });

  test('policies hold, in native rules and in Lua', async () => {
    const policies = { access: { allow: ['::1/128'] }, hsts: 'max-age=1' };
    await proxy.apply(route('staff.test', 'web', { policies }));
    for (const path of ['/', '/x/../']) {
      expect(await statusOverQuic('https://staff.test/', { path })).toBe(403);
      expect(await overQuic('https://staff.test/', { path, address: '::1' })).toMatchObject({
        headers: { 'strict-transport-security': 'max-age=1' },
        echo: { path: '/' },
      });
    }
  });

  test('a body of unstated length is limited', async () => {
    await proxy.apply(route('small.test', 'web', { policies: { maxBodyBytes: 100_000 } }));
    const upload = (bytes: number) =>
      statusOverQuic('https://small.test/', {
        method: 'PUT',
        body: 'x'.repeat(bytes),
        streamed: true,
      });
    expect(await upload(100_000)).toBe(200);
    expect(await upload(100_001)).toBe(413);
  });

  test.each<Partial<env.Http3Options>>([
    { path: '/100%' },
    { path: '/a b' },
    { path: '/a#b' },
    { path: 'a' },
    { method: 'GET /admin' },
    { method: 'CONNECT' },
    { headers: { host: 'a.test/b' } },
    { headers: { 'a b': 'c' } },
  ])('the request %j reaches no backend', async (request) => {
    const before = web.requests.length;
    expect([400, 'failed']).toContain(await statusOverQuic('https://a.test/', request));
    expect(web.requests).toHaveLength(before);
  });

  test('a request that expects a 100 gets its answer', async () => {
    const headers = { expect: '100-continue' };
    expect(await statusOverQuic('https://a.test/', { method: 'POST', body: 'text', headers })).toBe(
      200,
    );
  });

  test("one connection's streams count against their backend's budget", async () => {
    const { waiting, changes } = await startPatientBackend();
    await proxy.apply(...changes);
    const flags = [
      '--parallel',
      '--parallel-max',
      '70',
      '--no-buffer',
      'https://patient.test/[1-69]',
    ];
    const curl = startCurl(proxy.target('https://patient.test/'), ...flags);
    await env.eventually(() => waiting.length + curl.lines.length === 70);
    expect(waiting).toHaveLength(64);
    expect(curl.lines).toEqual(Array(6).fill(expect.stringMatching(/^503 /)));
    for (const response of waiting) response.end();
    await curl.exited;
  });

  test('certificates are added, changed and removed at run time', async () => {
    const [first, second] = [
      env.makeCertificate('shop.test'),
      env.makeCertificate('shop.test', { keyType: 'rsa' }),
    ];
    const presented = async (host = 'shop.test') =>
      (await overQuic(`https://${host}/`)).certificate!.fingerprint256;
    const selfSigned = await presented();
    await proxy.apply(certificate('shop', first), https('shop.test', ['shop']));
    expect(await presented()).toBe(first.fingerprint);
    await proxy.apply(certificate('shop', second));
    expect(await presented()).toBe(second.fingerprint);
    await proxy.apply(removed('listeners', '443/shop.test'));
    expect(await presented()).toBe(selfSigned);
    await proxy.apply(https('**', ['shop']));
    expect(await presented('other.test')).toBe(second.fingerprint);
  });
});

describeQuic('ports with other listeners', () => {
  let client: env.Certificate;

  beforeAll(async () => {
    const ca = env.makeCa();
    const clientValidation = { authority: 'ca', mode: 'required' } as const;
    client = env.makeCertificate('client.test', { issuer: ca });
    proxy = await startDataPlane([
      http3({ http3: { advertisedPort: 4433 } }),
      ...site(),
      authority('ca', ca),
      https('staff.test', [], { clientValidation }),
      tls('passed.test', 'web'),
      https('**', [], { port: 8443, clientValidation }),
      https('**', [], { port: 9000 }),
    ]);
  });

  test('the advertised port is for 443, and other ports name their own', async () => {
    expect(await altSvc('https://a.test/')).toBe('h3=":4433"; ma=3600');
    expect(await altSvc('https://a.test:9000/')).toBe('h3=":9000"; ma=3600');
    for (const port of [443, 9000])
      expect(await statusOverQuic(`https://a.test:${port}/`)).toBe(200);
  });

  test('a listener that validates clients is not offered over QUIC', async () => {
    for (const port of [443, 8443]) {
      const { status, headers } = await proxy.request(`https://staff.test:${port}/`, {
        tls: client,
      });
      expect([status, headers['alt-svc']]).toEqual([200, undefined]);
    }
    expect(await isUdpPortFree(proxy.port(8443))).toBe(true);
  });

  test.each(['staff.test', 'passed.test'])(
    'QUIC does not reach %s, by SNI or by Host',
    async (host) => {
      expect(await statusOverQuic(`https://${host}/`)).toBe(421);
      expect(await statusOverQuic('https://a.test/', { headers: { host } })).toBe(421);
      expect(await statusOverQuic(`https://${host}/`, { headers: { host: 'a.test' } })).toBe(421);
    },
  );
});

describeQuic('reloads', () => {
  test('a response goes on after a reload, and in a drain', async () => {
    const { waiting, changes } = await startPatientBackend();
    const own = await startDataPlane([http3(), ...site(), ...changes], { drainTimeoutMs: 600_000 });
    const download = () => startCurl(own.target('https://patient.test/'), '--no-buffer');
    const beforeReload = download();
    await env.eventually(() => waiting.length === 1);
    await own.apply(http(9000));
    expect(await own.count('reloads')).toBe(1);

    const beforeDrain = download();
    await env.eventually(() => waiting.length === 2);
    const stopped = own.stop();
    await env.eventually(async () => (await own.answer('http://a.test/').catch(String)) !== 'web');
    const line = 'x'.repeat(500_000);
    // Not `end`: this curl may drop what it has not yet read when the connection closes.
    for (const response of waiting) response.write(`${line}\n`);
    for (const curl of [beforeReload, beforeDrain]) await env.eventually(() => curl.log === line);
    for (const response of waiting) response.end();
    await stopped;
  });

  test('an unfinished handshake keeps out no other client, and no old worker alive', async () => {
    // So few that one unfinished handshake has every later client prove its address.
    const own = await startDataPlane([http3(), ...site()], { maxConnections: 40 });
    const frontend = async (column: string) => {
      const rows = (await own.ask('show stat -1 1 -1')).split('\n').map((row) => row.split(','));
      return rows.find(([name]) => name!.endsWith('_quic'))?.[rows[0]!.indexOf(column)];
    };
    const path = await startSlowPath(own.port(443));
    startCurl({ ...own.target('https://a.test/'), ...path.door });
    await env.eventually(() => path.held.length > 0);
    expect(await statusOverQuic('https://a.test/', {}, own)).toBe(200);
    expect(Number(await frontend('quic_retry_sent'))).toBeGreaterThan(0);

    const reloaded = own.apply(http(9000));
    await env.eventually(
      async () => (await frontend('status')) !== 'OPEN' || (await own.count('reloads')) > 0,
    );
    expect(await statusOverQuic('https://a.test/', {}, own)).toBe(200);
    await reloaded;
    path.release();
    await env.eventually(async () => (await own.processes()).old.length === 0, { timeout: 15_000 });
  });

  test('QUIC comes back after a reload that stopped it and went no further', async () => {
    const own = await startDataPlane([http3(), ...site()], FAST_TICKS);
    await own.ask(`shutdown frontend port_${own.port(443)}_quic`);
    await env.eventually(async () => (await own.count('reloads')) === 1);
    expect(await statusOverQuic('https://a.test/', {}, own)).toBe(200);
  });
});

describeQuic('after HTTP/3 is switched off', () => {
  const STILL_HELD = 'an old HAProxy worker still has HTTP/3 connections';
  let dns: Change;

  beforeAll(async () => {
    dns = backend('dns', [await env.startUdpBackend('dns')], { protocol: 'udp' });
  });

  const askOverUdp = async (at: Fixture) =>
    (await (await env.UdpClient.open(at.port(443))).ask()).backend;

  test('a udp listener has the port at once, though a request over TCP keeps the old worker', async () => {
    const { waiting, changes } = await startPatientBackend();
    const own = await startDataPlane([http3(), ...site(), ...changes]);
    const answer = own.request('https://patient.test/');
    await env.eventually(() => waiting.length === 1);
    await own.apply(settings({}), dns, udp(443, 'dns'));
    expect(own.refused()).toEqual([]);
    expect(await askOverUdp(own)).toBe('dns');
    waiting[0]!.end();
    await answer;
  });

  test('a request under way keeps the port, and whoever waits for it is told so', async () => {
    const { waiting, changes } = await startPatientBackend();
    const own = await startDataPlane([http3(), ...site(), ...changes]);
    startCurl(own.target('https://patient.test/'));
    await env.eventually(() => waiting.length === 1);
    await own.apply(settings({}));
    await own.apply(http3());
    expect(own.refused()).toEqual(refusal(STILL_HELD));
    await own.apply(settings({}), dns, udp(443, 'dns'));
    expect(own.refused()).toEqual([
      { table: 'listeners', key: 'udp/443', reason: expect.stringContaining(STILL_HELD) },
    ]);

    waiting[0]!.end();
    await env.eventually(() => own.refused().length === 0);
    expect(await askOverUdp(own)).toBe('dns');
  });
});

describeQuic('where HTTP/3 cannot be had, TCP is served and the reason is reported', () => {
  test('a UDP port that is taken is used once it is free', async () => {
    const portMap = await freePortMap();
    const release = await takeUdpPort(portMap.get(443)!);
    const own = await startDataPlane([http3(), ...site()], { portMap, ...FAST_TICKS });
    expect(own.refused()).toEqual(refusal('cannot be bound'));
    expect(await altSvc('https://a.test/', {}, own)).toBeUndefined();
    await release();
    await env.eventually(async () => (await own.count('reloads')) === 1);
    expect(await statusOverQuic('https://a.test/', {}, own)).toBe(200);
    expect(own.refused()).toEqual([]);
  });

  test('a udp listener has its port for as long as it is there', async () => {
    const own = await startDataPlane([http3(), ...site()], FAST_TICKS);
    const dns = backend('dns', [await env.startUdpBackend('dns')], { protocol: 'udp' });
    await own.apply(dns, udp(443, 'dns'));
    await env.eventually(() => own.refused().length === 0);
    expect((await (await env.UdpClient.open(own.port(443))).ask()).backend).toBe('dns');
    expect(await altSvc('https://a.test/', {}, own)).toBeUndefined();
    await own.apply(removed('listeners', 'udp/443'));
    await env.eventually(async () => (await altSvc('https://a.test/', {}, own)) === ADVERTISED);
    expect(await statusOverQuic('https://a.test/', {}, own)).toBe(200);
  });

  test('settings that QUIC cannot keep close its port', async () => {
    const own = await startDataPlane([http3(), ...site()]);
    for (const [more, reason] of [
      [{ tls: { maxVersion: 'TLSv1.2' } }, 'needs TLS 1.3'],
      [{ proxyProtocol: true, trustedProxies: ['192.0.2.0/24'] }, 'no PROXY header'],
    ] satisfies [SettingsEntry, string][]) {
      await own.apply(http3(more));
      expect(own.refused()).toEqual(refusal(reason));
      expect(await altSvc('https://a.test/', {}, own)).toBeUndefined();
      await env.eventually(() => isUdpPortFree(own.port(443)));
    }
  });
});

(HAS_QUIC ? test.skip : test)('an HAProxy without QUIC serves on, and says so', async () => {
  const own = await startDataPlane(site());
  await own.apply(http3());
  expect(own.refused()).toEqual(refusal('has no QUIC'));
  expect(await altSvc('https://a.test/', {}, own)).toBeUndefined();
  expect(await own.count('reloads')).toBe(0);
});
