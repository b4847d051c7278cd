import { execFile } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { mkdirSync, rmdirSync, writeFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import { isDeepStrictEqual, promisify } from 'node:util';
import type { Change, SettingsEntry, TcpBasedListener } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { entranceOf } from '../../src/haproxy/program/entrance.ts';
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
import {
  FAST_TICKS,
  freePortMap,
  startDataPlane,
  useExtraConfig,
  type Fixture,
} from './fixture.ts';

env.useCleanUp();

const HAS_QUIC = env.haproxyAtLeast('3.0');
const describeQuic = HAS_QUIC ? describe : describe.skip;
const ADVERTISED = 'h3=":443"; ma=3600';

let proxy: Fixture;
let web: env.Backend;

const http3 = (more: SettingsEntry = {}) => settings({ http3: {}, ...more });
const site = (): Change[] => [http(), https('**'), backend('web', [web]), route('**', 'web')];
const overQuic = (url: string, more?: Partial<env.Http3Options>, at = proxy) =>
  env.requestHttp3({ ...at.target(url), ...more });
const statusOverQuic = (...all: Parameters<typeof overQuic>) =>
  overQuic(...all).then(
    ({ status }) => status,
    () => 'failed',
  );
const startCurl = (target: env.Http3Options, ...flags: string[]) =>
  new env.Child('curl', [...env.http3Command(target), ...flags], { quiet: true });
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

/** Carries one client's datagrams, but from the server's first flight on holds them until `release`. */
async function startSlowPath(to: number) {
  const socket = createSocket('udp4');
  const held: Buffer[] = [];
  let [clientPort, phase] = [0, 'hello'];
  const send = (datagram: Buffer, port: number) => socket.send(datagram, port, '127.0.0.1');
  socket.on('message', (datagram, { port }) => {
    if (port === to) {
      if (phase === 'hello' && datagram.length >= 1200) phase = 'holding';
      send(datagram, clientPort);
      return;
    }
    clientPort = port;
    if (phase === 'holding') held.push(datagram);
    else send(datagram, to);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  env.onCleanUp(() => socket.close());
  const release = () => {
    phase = 'open';
    for (const datagram of held) send(datagram, to);
  };
  return { port: socket.address().port, held, release };
}

/** A backend that keeps each request waiting, until the test ends its response. */
async function startPatientBackend() {
  const waiting: ServerResponse[] = [];
  const at = env.place({});
  await env.listen(
    createServer((_, response) => waiting.push(response)),
    at.address,
    at.port,
  );
  return { waiting, changes: [backend('patient', [at]), route('patient.test', 'patient')] };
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
    startCurl({ ...own.target('https://a.test/'), port: path.port });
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

describeQuic('a reload that HAProxy refuses', () => {
  const REFUSED = 'HAProxy refused';
  let next: env.Backend;
  const backendOverQuic = async (at: Fixture) =>
    (await overQuic('https://a.test/', {}, at)).backend;

  beforeAll(async () => {
    next = await env.startBackend('next');
  });

  test('leaves a udp listener the port that HTTP/3 is to take', async () => {
    const extraConfig = useExtraConfig();
    const dns = backend('dns', [await env.startUdpBackend('dns')], { protocol: 'udp' });
    const own = await startDataPlane([...site(), dns, udp(443, 'dns')]);
    writeFileSync(extraConfig, 'junk\n');
    await expect(own.apply(http3(), removed('listeners', 'udp/443'))).rejects.toThrow(REFUSED);
    await expect(own.apply()).rejects.toThrow(REFUSED);
    expect((await (await env.UdpClient.open(own.port(443))).ask()).backend).toBe('dns');

    writeFileSync(extraConfig, '');
    await own.apply();
    expect(own.refused()).toEqual([]);
    expect(await backendOverQuic(own)).toBe('web');
  });

  test('for its config leaves HTTP/3 open, and holds back no change that needs no reload', async () => {
    const extraConfig = useExtraConfig();
    const own = await startDataPlane([http3(), ...site()]);
    writeFileSync(extraConfig, 'junk\n');
    await expect(own.apply(http(9000))).rejects.toThrow(
      /HAProxy refused .*unknown keyword 'junk'/s,
    );
    expect(await backendOverQuic(own)).toBe('web');
    await expect(own.apply(backend('web', [next]))).rejects.toThrow(REFUSED);
    expect(await backendOverQuic(own)).toBe('next');

    await own.apply(removed('listeners', '9000/**'));
    expect(await own.count('reloads')).toBe(0);
    writeFileSync(extraConfig, '');
    await own.apply(http(9000));
    expect(await own.answer('http://a.test:9000/')).toBe('next');
    expect(await backendOverQuic(own)).toBe('next');
  });

  test('though its config is sound has HTTP/3 opened again, by one reload of what ran', async () => {
    const own = await startDataPlane([http3(), ...site()]);
    // A new port comes with a Unix socket, and a check of the config binds none.
    const { name } = entranceOf(http(9000)[2] as TcpBasedListener);
    const obstacle = join(own.directory, `${name}.handover.sock`);
    mkdirSync(obstacle);
    await expect(own.apply(http(9000))).rejects.toThrow(REFUSED);
    expect(await backendOverQuic(own)).toBe('web');
    await expect(own.apply(backend('web', [next]))).rejects.toThrow(REFUSED);
    expect(await backendOverQuic(own)).toBe('next');
    expect(await own.count('reloads')).toBe(1);

    rmdirSync(obstacle);
    await own.apply();
    expect(await own.answer('http://a.test:9000/')).toBe('next');
  });

  test('does not close a listener that was being served', async () => {
    const extraConfig = useExtraConfig();
    const own = await startDataPlane([http3(), ...site(), authority('ca', env.makeCa())]);
    writeFileSync(extraConfig, 'junk\n');
    const clientValidation = { authority: 'ca', mode: 'optional' } as const;
    await expect(own.apply(https('**', [], { clientValidation }))).rejects.toThrow(REFUSED);
    await expect(own.apply()).rejects.toThrow(REFUSED);
    expect(await backendOverQuic(own)).toBe('web');
  });
});

describeQuic('unfinished handshakes', () => {
  const gauge = async ({ registry }: Fixture, name: string, labels = {}) => {
    const { values } = await registry.getSingleMetric(`holdfast_proxy_quic_${name}`)!.get();
    return values.find((one) => isDeepStrictEqual(one.labels, labels))?.value;
  };

  /** Resolves once HAProxy has answered the client's hello. It gives the handshake up 2 s later. */
  async function stallHandshake(at: Fixture) {
    const path = await startSlowPath(at.port(443));
    startCurl({ ...at.target('https://a.test/'), port: path.port });
    await env.eventually(() => path.held.length > 0);
  }

  test('while one address has all slots, a metric shows it and clients fall back to TCP', async () => {
    const own = await startDataPlane([http3(), ...site()], { maxConnections: 40 });
    const handshakes = (family: string) => gauge(own, 'handshakes', { port: 443, family });
    const versionUsed = async (address: string) => {
      const [curl, ...flags] = env.http3Command({ ...own.target('https://a.test/'), address });
      const { stdout } = await promisify(execFile)(curl, [
        ...flags.map((flag) => (flag === '--http3-only' ? '--http3' : flag)),
        ...['--output', '/dev/null', '--write-out', '%{response_code} over %{http_version}'],
      ]);
      return stdout;
    };
    await Promise.all([stallHandshake(own), stallHandshake(own)]);
    // The slots are full before and after, so no request waited for one to be free.
    expect(await handshakes('ipv4')).toBe(2);
    const [fallenBack, overTcp, overIpv6] = await Promise.all([
      versionUsed('127.0.0.1'),
      own.answer('https://a.test/'),
      statusOverQuic('https://a.test/', { address: '::1' }, own),
    ]);
    expect([fallenBack, overTcp, overIpv6]).toEqual(['200 over 2', 'web', 200]);
    expect([await handshakes('ipv4'), await handshakes('ipv6')]).toEqual([2, 0]);
    expect(await gauge(own, 'handshake_limit', { port: 443 })).toBe(2);
  });

  test('more ports do not give them more of the connections that TCP needs', async () => {
    const more = [8443, 9000].map((port) => https('**', [], { port }));
    const own = await startDataPlane([http3(), ...site(), ...more], { maxConnections: 96 });
    const paths = await Promise.all([1, 2, 3].map(() => startSlowPath(own.port(443))));
    for (const { port } of paths) startCurl({ ...own.target('https://a.test/'), port });
    await env.eventually(() => paths.filter(({ held }) => held.length > 0).length >= 2);
    // With the port alone there would be six slots.
    expect(await statusOverQuic('https://a.test/', { timeout: 300 }, own)).toBe('failed');
    expect(await gauge(own, 'handshakes', { port: 443, family: 'ipv4' })).toBe(2);
    expect(await statusOverQuic('https://a.test:8443/', {}, own)).toBe(200);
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
