// A connection that was opened before a reload meets the config of the moment, not the old worker's.
import { once } from 'node:events';
import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import type { Policies } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { authority, backend, http, https, removed, route, tls } from './entries.ts';
import { startDataPlane, type Fixture } from './fixture.ts';

env.useCleanUp();

let a: env.Backend;
let b: env.Backend;
let ca: env.Certificate;

beforeAll(async () => {
  [a, b] = [await env.startBackend('a'), await env.startBackend('b')];
  ca = env.makeCa('clients');
});

const site = () => [http(), backend('a', [a]), backend('b', [b]), route('web.test', 'a')];
const RELOAD = http(9000);

/** Makes one request, and returns a function that makes the next on the same connection. */
async function keptAlive(proxy: Fixture, url: string, options: Partial<env.RequestOptions> = {}) {
  const agent = new (url.startsWith('https') ? HttpsAgent : HttpAgent)({ keepAlive: true });
  env.onCleanUp(() => agent.destroy());
  expect((await proxy.request(url, { ...options, agent })).status).toBe(200);
  return (more: Partial<env.RequestOptions> = {}) => {
    expect(Object.values(agent.freeSockets).flat()).toHaveLength(1);
    return proxy.request(url, { ...options, ...more, agent });
  };
}

describe.each([
  ['plain HTTP', 'http://web.test/', []],
  ['HTTPS', 'https://web.test/', [https('**')]],
  ['HTTPS on a shared port', 'https://web.test/', [https('**'), tls('stream.test', 'a')]],
])('an idle connection for %s', (_, url, listeners) => {
  test('follows routes that were protected, moved or deleted, with or after a reload', async () => {
    const proxy = await startDataPlane([...site(), ...listeners]);
    const clients = [];
    for (let count = 0; count < 4; count++) clients.push(await keptAlive(proxy, url));
    const allowing = (range: string) =>
      route('web.test', 'a', { policies: { access: { allow: [range] } } });

    await proxy.apply(RELOAD, allowing('192.0.2.0/24'));
    expect((await clients[0]()).status).toBe(403);

    await proxy.apply(allowing('127.0.0.1/32'), backend('a', [b]));
    const { echo } = await clients[1]({ method: 'POST', body: 'hi' });
    expect(echo).toMatchObject({ backend: 'b', body: 'hi' });
    expect(echo!.headers).toMatchObject({
      'x-forwarded-for': '127.0.0.1',
      'x-forwarded-proto': url.split(':')[0],
    });
    expect(Object.keys(echo!.headers).filter((name) => name.includes('holdfast'))).toEqual([]);

    await proxy.apply(http(9001), backend('a', []));
    expect((await clients[2]()).status).toBe(503);

    await proxy.apply(removed('routes', 'web.test'));
    expect((await clients[3]()).status).toBe(404);
  });
});

test("a client's certificate still counts, and no header can stand in for one", async () => {
  const policies = (require: 'valid' | 'nothing'): Policies => ({
    clientCertificate: { authority: 'ca', require },
    templatedHeaders: {
      request: [
        { name: 'x-subject', value: [{ from: 'certificateSubject' }] },
        { name: 'x-issuer', value: [{ from: 'certificateIssuer' }] },
        { name: 'x-pem', value: [{ from: 'certificatePem', escape: true }] },
      ],
    },
  });
  const proxy = await startDataPlane([
    ...site(),
    authority('ca', ca),
    https('**', [], { clientValidation: { authority: 'ca', mode: 'optional' } }),
    route('web.test', 'a', { policies: policies('nothing') }),
  ]);
  const pair = env.makeCertificate('ann.test', { issuer: ca });
  const known = await keptAlive(proxy, 'https://web.test/', { tls: pair });
  const stranger = await keptAlive(proxy, 'https://web.test/', {
    tls: env.makeCertificate('eve.test'),
  });
  const nobody = await keptAlive(proxy, 'https://web.test/');
  await proxy.apply(RELOAD, route('web.test', 'a', { policies: policies('valid') }));

  const { headers } = (await known()).echo!;
  expect(headers).toMatchObject({ 'x-subject': 'CN=ann.test', 'x-issuer': 'CN=clients' });
  expect(decodeURIComponent(String(headers['x-pem']))).toBe(pair.cert);
  const forged = { 'x-holdfast-tls-used': btoa('1'), 'x-holdfast-tls-verify': btoa('0') };
  expect((await stranger({ headers: forged })).status).toBe(400);
  expect((await nobody({ headers: forged })).status).toBe(400);
});

test.each([
  ['its host', 'web.test'],
  ['its whole port', '**'],
])('a connection gets 421 once %s asks for certificates', async (_, hostname) => {
  const proxy = await startDataPlane([...site(), https('**'), authority('ca', ca)]);
  const next = await keptAlive(proxy, 'https://web.test/');
  await proxy.apply(
    https(hostname, [], { clientValidation: { authority: 'ca', mode: 'required' } }),
  );
  expect((await next()).status).toBe(421);
});

test('an idle connection can still become a WebSocket', async () => {
  const proxy = await startDataPlane(site());
  const socket = await env.connect({ port: proxy.port(80) });
  env.onCleanUp(() => socket.destroy());
  socket.write('HEAD / HTTP/1.1\r\nhost: web.test\r\n\r\n');
  await once(socket, 'data');
  await proxy.apply(RELOAD);
  const offer = `connection: upgrade\r\nupgrade: websocket\r\nsec-websocket-version: 13`;
  const key = `sec-websocket-key: ${btoa('sixteen bytes ok')}`;
  socket.write(`GET / HTTP/1.1\r\nhost: web.test\r\n${offer}\r\n${key}\r\n\r\n`);
  expect(String(await once(socket, 'data'))).toMatch(/^HTTP\/1.1 101 /);
});

/** Node's own client obeys a GOAWAY, so this one writes its frames itself. */
function frame(type: number, flags: number, stream: number, payload = Buffer.alloc(0)) {
  const head = Buffer.from([0, 0, payload.length, type, flags, 0, 0, 0, stream]);
  return Buffer.concat([head, payload]);
}

test('an HTTP/2 client that ignores its GOAWAY cannot stay on the old routes', async () => {
  const [HEADERS, SETTINGS, END_STREAM, END_HEADERS] = [1, 4, 1, 4];
  // From HPACK's static table: the method, `http`, `/`, and the name `:authority`.
  const request = (method: 'GET' | 'POST') =>
    Buffer.from([method === 'GET' ? 0x82 : 0x83, 0x86, 0x84, 0x01, 8, ...Buffer.from('web.test')]);
  const proxy = await startDataPlane(site());
  const socket = await env.connect({ port: proxy.port(80) });
  env.onCleanUp(() => socket.destroy());
  let received = '';
  socket.setEncoding('latin1').on('data', (text) => (received += String(text)));
  socket.write('PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n');
  socket.write(frame(SETTINGS, 0, 0));
  // A stream that never ends keeps the connection open.
  socket.write(frame(HEADERS, END_HEADERS, 1, request('POST')));
  await env.eventually(async () => (await proxy.plane.counters()).some(({ active }) => active));

  await proxy.apply(RELOAD, route('web.test', 'b'));
  socket.write(frame(HEADERS, END_HEADERS | END_STREAM, 3, request('GET')));
  expect(await env.eventually(() => /"backend":"(\w)"/.exec(received)?.[1])).toBe('b');
});

test("a client that has not sent its ClientHello yet outlasts another host's passthrough", async () => {
  const passthrough = tls('stream.test', 'a');
  const proxy = await startDataPlane([...site(), https('**'), passthrough]);
  const socket = await env.connect({ port: proxy.port(443) });
  env.onCleanUp(() => socket.destroy());
  await env.eventually(async () => /fe=port_/.test(await proxy.ask('show sess')));

  await proxy.apply(removed('listeners', passthrough[1]));
  expect(await proxy.count('reloads')).toBe(1);
  const { echo } = await proxy.request('https://web.test/', { tls: { socket } });
  expect(echo).toMatchObject({ backend: 'a', headers: { 'x-forwarded-for': '127.0.0.1' } });
});
