import type { TLSSocket } from 'node:tls';
import * as env from '@holdfast/envtest';
import { backend, certificate, https, removed, route, settings, tcp, tls } from './entries.ts';
import { startDataPlane, type Fixture } from './fixture.ts';

env.useCleanUp();

let proxy: Fixture;
let own: env.Certificate;
let ours: env.Certificate;

async function streamBackend(name: string, pair?: env.Certificate) {
  return backend(name, [await env.startTcpBackend(name, { tls: pair })], { protocol: 'tcp' });
}

/** The name of the backend that greets, or `closed`. */
async function greeter(target: env.Target) {
  return (await env.sendRaw(target, '', /\n/).catch(() => '')).trim() || 'closed';
}

const overTcp = () => greeter({ port: proxy.port(9000) });
const overTls = (host: string) => greeter(proxy.target(`https://${host}`));

beforeAll(async () => {
  own = env.makeCertificate('backend.test');
  ours = env.makeCertificate(['opened.test', 'web.test']);
  proxy = await startDataPlane([
    ...[await streamBackend('a'), await streamBackend('b'), tcp(9000, 'a')],
    ...[
      await streamBackend('x', own),
      await streamBackend('y', own),
      await streamBackend('z', own),
    ],
    ...[
      certificate('ours', ours),
      tls('opened.test', 'a', { certificates: ['ours'] }),
      tls('passed.test', 'x'),
    ],
    ...[
      https('web.test', ['ours']),
      backend('web', [await env.startBackend('web')]),
      route('web.test', 'web'),
    ],
  ]);
});

afterEach(async () => {
  expect(await proxy.count('reloads')).toBe(0);
});

test('a TCP stream carries bytes both ways, and stays open when its listener moves on', async () => {
  await proxy.apply(tcp(9000, 'a'));
  const socket = await env.connect({ port: proxy.port(9000) });
  let received = '';
  socket.on('data', (data) => (received += String(data)));
  await env.eventually(() => received === 'a\n');
  await proxy.apply(tcp(9000, 'b'));
  expect(await overTcp()).toBe('b');
  socket.write('echo');
  await env.eventually(() => received === 'a\necho');
  socket.destroy();
});

test('connections are shared by weight, and a share with no backend closes its own', async () => {
  await proxy.apply(
    tcp(9000, [
      { weight: 600_000, backend: 'a' },
      { weight: 200_000 },
      { weight: 200_000, backend: 'b' },
    ]),
  );
  const seen: Record<string, number> = { a: 0, b: 0, closed: 0 };
  for (let opened = 0; opened < 500; opened++) seen[await overTcp()]!++;
  // Each bound is over five standard deviations from its mean.
  for (const [name, mean] of Object.entries({ a: 300, b: 100, closed: 100 })) {
    expect(Math.abs(seen[name]! - mean)).toBeLessThan(60);
  }
});

test('the last of 64 shares is reached', async () => {
  const shares = Array.from({ length: 63 }, () => ({ weight: 1, backend: 'a' }));
  await proxy.apply(tcp(9000, [...shares, { weight: 1_000_000, backend: 'b' }]));
  await env.eventually(async () => (await overTcp()) === 'b');
});

test('a stream with no share, or a backend that is missing or not for streams, is closed', async () => {
  for (const to of [[], 'missing', 'web']) {
    await proxy.apply(tcp(9000, to));
    expect(await overTcp()).toBe('closed');
  }
});

test('one port passes TLS through, terminates it and serves HTTPS, by SNI', async () => {
  for (const [host, name, pair] of [
    ['passed.test', 'x', own],
    ['opened.test', 'a', ours],
  ] as const) {
    const socket = await env.connect(proxy.target(`https://${host}`));
    expect((socket as TLSSocket).getPeerCertificate().fingerprint256).toBe(pair.fingerprint);
    socket.destroy();
    expect(await overTls(host)).toBe(name);
  }
  for (const http2 of [false, true]) {
    const { echo } = await proxy.request('https://web.test/', { http2, address: '::1' });
    expect(echo).toMatchObject({
      backend: 'web',
      headers: { 'x-forwarded-for': '::1', 'x-forwarded-proto': 'https' },
    });
  }
});

test('the most specific listener takes an SNI, and a closed one does not fall through', async () => {
  await proxy.apply(
    tls('**.zone.test', 'x'),
    tls('*.zone.test', 'y'),
    tls('a.zone.test', 'z'),
    tls('**.in.zone.test', 'z'),
    tls('shut.zone.test', []),
  );
  const hosts = [
    'A.zone.test',
    'b.zone.test',
    'c.b.zone.test',
    `${'d.'.repeat(20)}zone.test`,
    'e.in.zone.test',
    'in.zone.test',
    'shut.zone.test',
    'zone.test',
  ];
  const greeters = async () =>
    (
      await Promise.all(hosts.map((host) => greeter({ port: proxy.port(443), host, tls: true })))
    ).join();
  expect(await greeters()).toBe('z,y,x,x,z,y,closed,closed');
  await proxy.apply(tls('**', 'y'), removed('listeners', '443/*.zone.test'));
  expect(await greeters()).toBe('z,x,x,x,z,x,closed,y');
  expect(await greeter({ port: proxy.port(443), tls: true })).toBe('y');
  await proxy.apply(removed('listeners', '443/**'));
});

test('what is not TLS is closed on a TLS port', async () => {
  expect(
    await env.sendRaw({ port: proxy.port(443) }, 'GET / HTTP/1.1\r\n\r\n').catch(() => ''),
  ).toBe('');
});

test('a wildcard is found however many labels follow it, behind a PROXY header too', async () => {
  const domain = `${'d.'.repeat(30)}test`;
  const deep = await startDataPlane([
    await streamBackend('x', own),
    await streamBackend('y', own),
    tls(`**.${domain}`, 'x'),
    tls('**', 'y'),
  ]);
  expect(await greeter(deep.target(`https://a.b.${domain}`))).toBe('x');

  await deep.apply(settings({ proxyProtocol: true }));
  const socket = await env.connect({ port: deep.port(443) });
  socket.write('PROXY TCP4 192.0.2.7 192.0.2.1 1234 443\r\n');
  expect(await greeter({ ...deep.target(`https://a.b.${domain}`), tls: { socket } })).toBe('x');
});

describe('PROXY headers of TCP streams', () => {
  const HEADER = 'PROXY TCP4 192.0.2.7 192.0.2.1 1234 22\r\n';
  /** What the backend received, which it sends back after its greeting. */
  const received = async (target: env.Target, header = '') =>
    (await env.sendRaw(target, `${header}hello`, /hello/)).replace(/^.*\n/, '');

  test("a backend gets one with the client's address, at endpoints of its lists too", async () => {
    const { address: host, port } = await env.startTcpBackend('told');
    const target = { port: proxy.port(9000) };
    await proxy.apply(
      backend('told', [], { protocol: 'tcp' }),
      ['endpointLists', 'told/1', { backend: 'told', endpoints: [{ host, port }] }],
      tcp(9000, 'told'),
    );
    expect(await received(target)).toBe('hello');
    await proxy.apply(backend('told', [], { protocol: 'tcp', proxyProtocol: true }));
    expect(await received(target)).toMatch(/^PROXY TCP4 127.0.0.1 127.0.0.1 \d+ \d+\r\nhello$/);
    expect(await received({ ...target, address: '::1' })).toMatch(/^PROXY TCP6 ::1 ::1 /);
    await proxy.apply(backend('told', [], { protocol: 'tcp' }));
    expect(await received(target)).toBe('hello');
  });

  test("a listener's own choice replaces the fleet's", async () => {
    const at = await env.startTcpBackend('told');
    const mixed = await startDataPlane([
      backend('told', [at], { protocol: 'tcp', proxyProtocol: true }),
      tcp(9000, 'told', { proxyProtocol: true }),
      tcp(9001, 'told', { proxyProtocol: false }),
    ]);
    const [proxied, direct] = [{ port: mixed.port(9000) }, { port: mixed.port(9001) }];
    expect(await received(proxied, HEADER)).toBe(`${HEADER}hello`);
    expect(await received(proxied, 'SSH-2.0-client\r\n').catch(() => '')).toBe('');

    await mixed.apply(settings({ proxyProtocol: true, trustedProxies: ['127.0.0.1/32'] }));
    expect(await received(direct)).toMatch(/^PROXY TCP4 127.0.0.1 /);
    expect(await received(proxied, HEADER)).toBe(`${HEADER}hello`);
    // Only a trusted proxy may name the client. From anyone else the header is part of the stream.
    expect(await received({ ...proxied, address: '::1' }, HEADER)).toMatch(/^PROXY TCP6 ::1 /);
  });
});
