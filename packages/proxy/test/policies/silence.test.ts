// Every exchange here pauses for longer than the fleet's timeouts. SILENCE=66 makes that pause 66 s,
// under the default timeouts.
import { once } from 'node:events';
import * as nodeHttp from 'node:http';
import * as http2 from 'node:http2';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Policies } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { backend, http, https, route, settings, tls } from '../engine/entries.ts';
import { startDataPlane, type Fixture } from '../engine/fixture.ts';

env.useCleanUp();

const PAUSE_MS = Number(process.env.SILENCE ?? 4) * 1000;
const timeouts = process.env.SILENCE ? { tunnel: 60_000 } : { idle: 1500, tunnel: 1500 };

/** Before 2.9, HAProxy cannot give one request a client timeout of its own. */
const SETS_CLIENT_TIMEOUT = env.haproxyAtLeast('2.9');

const HOUR: Policies = { idleTimeout: 3_600_000 };
const PATIENT: Record<string, Policies> = {
  unlimited: { timeouts: { request: 0 } },
  hour: HOUR,
  metered: { ...HOUR, maxBodyBytes: 1000 },
  retried: { ...HOUR, retry: { attempts: 1, codes: [503] } },
  limited: { ...HOUR, clientLimits: { scope: 'all', rates: [], concurrent: 100, status: 429 } },
};
const NAMES = Object.keys(PATIENT);

let proxy: Fixture;

/** Echoes a body as it arrives. Answers a GET with two events and a pause between them. */
async function startStreamingBackend(h2c: boolean) {
  const server = h2c ? http2.createServer() : nodeHttp.createServer({ requestTimeout: 0 });
  server.on('request', (request: nodeHttp.IncomingMessage, response: nodeHttp.ServerResponse) => {
    request.on('error', () => undefined);
    if (request.method !== 'GET') return void request.pipe(response);
    response.write('one ');
    setTimeout(() => response.end('two'), PAUSE_MS).unref();
  });
  const at = env.place({});
  await env.listen(server, at.address, at.port);
  return at;
}

beforeAll(async () => {
  const routes = Object.entries({ ...PATIENT, plain: {} });
  proxy = await startDataPlane([
    ...[settings({ timeouts }), http(), https('**')],
    // With this listener, HTTPS reaches its frontend through a TCP one.
    tls('passed.test', []),
    backend('h2', [await startStreamingBackend(true)], { protocol: 'http2' }),
    backend('h1', [await startStreamingBackend(false)]),
    backend('echo', [await env.startBackend('echo')]),
    ...routes.flatMap(([name, policies]) =>
      ['h1', 'h2', 'echo'].map((to) => route(`${name}.${to}.test`, to, { policies })),
    ),
  ]);
});

async function twoWayStream(host: string, secure = false) {
  const origin = secure
    ? `https://127.0.0.1:${proxy.port(443)}`
    : `http://127.0.0.1:${proxy.port(80)}`;
  const session = http2.connect(origin, { servername: host, rejectUnauthorized: false });
  env.onCleanUp(() => session.destroy());
  const stream = session
    .on('error', () => undefined)
    .request({ ':method': 'POST', ':authority': host, 'content-type': 'application/grpc' });
  stream.write('one ');
  const [received] = await Promise.all([
    text(stream),
    sleep(PAUSE_MS).then(() => stream.end('two')),
  ]);
  return received;
}

async function upload(host: string, headers: nodeHttp.OutgoingHttpHeaders, pause = PAUSE_MS) {
  const options = { host: '127.0.0.1', port: proxy.port(80), method: 'POST', agent: false };
  const request = nodeHttp.request({ ...options, headers: { host, ...headers } });
  request.on('error', () => undefined).write('one ');
  const [[response]] = await Promise.all([
    once(request, 'response'),
    sleep(pause).then(() => request.end('two')),
  ]);
  return response.statusCode === 200 ? JSON.parse(await text(response)).body : response.statusCode;
}

async function events(host: string, overHttp2: boolean) {
  const options = { http2: overHttp2, timeout: PAUSE_MS + 20_000 };
  return (await proxy.request(`https://${host}/`, options)).body;
}

async function webSocket(url: string) {
  const socket = await env.openWebSocket(proxy.target(url));
  const first = await socket.echo('one ');
  await sleep(PAUSE_MS);
  return first + (await socket.echo('two'));
}

/** The exchanges of a route that did not get both words through. All run at once. */
async function cutExchanges(name: string, clientPauses: boolean) {
  const exchanges = {
    'events over HTTP/1.1': events(`${name}.h1.test`, false),
    'events over HTTP/2': events(`${name}.h2.test`, true),
    WebSocket: webSocket(`http://${name}.echo.test/`),
    'WebSocket over TLS': webSocket(`https://${name}.echo.test/`),
    ...(clientPauses && {
      'two-way stream': twoWayStream(`${name}.h2.test`),
      'two-way stream over TLS': twoWayStream(`${name}.h2.test`, true),
      'upload of stated length': upload(`${name}.echo.test`, { 'content-length': 7 }),
      'chunked upload': upload(`${name}.echo.test`, {}),
    }),
  };
  const cut = Object.entries(exchanges).map(async ([kind, exchange]) =>
    (await exchange.catch(String)) === 'one two' ? [] : `${name}: ${kind}`,
  );
  return (await Promise.all(cut)).flat();
}

test("a silence lasts as long as its route allows, and otherwise as long as the fleet's", async () => {
  const [plain, ...patient] = await Promise.all([
    cutExchanges('plain', true),
    ...NAMES.map((name) => cutExchanges(name, SETS_CLIENT_TIMEOUT)),
  ]);
  expect(patient.flat()).toEqual([]);
  expect(plain).toHaveLength(8);
});

test("a route's short timeout is blamed on the backend, and spares a quiet WebSocket", async () => {
  proxy = await startDataPlane([
    http(),
    backend('echo', [await env.startBackend('echo')]),
    route('hasty.test', 'echo', { policies: { timeouts: { request: 1000 } } }),
  ]);
  const socket = await env.openWebSocket(proxy.target('http://hasty.test/'));
  expect(await upload('hasty.test', {}, 1500)).toBe(504);
  expect(await socket.echo('still here')).toBe('still here');
});
