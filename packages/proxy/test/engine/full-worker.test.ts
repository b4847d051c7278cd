// Auth subrequests, metered bodies and shared TLS ports take a second connection inside HAProxy.
// These tests fill a worker, and see that such a connection is still to be had.
import { createServer, type ServerResponse } from 'node:http';
import * as http2 from 'node:http2';
import * as net from 'node:net';
import { setImmediate } from 'node:timers/promises';
import type { Change } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { backend, http, route } from './entries.ts';
import { startDataPlane, type Fixture } from './fixture.ts';

env.useCleanUp();

const MAX_CONNECTIONS = 96;
const KNOWS_FREE = env.haproxyAtLeast('2.9');
const SOONER_THAN_A_TIMEOUT = { timeout: 8_000 };

const BYSTANDERS = Array.from({ length: 16 }, (_, index) => `bystander${index}`);

const unanswered: ServerResponse[] = [];
let proxy: Fixture;
let clients: { destroy(): void }[] = [];

const site = (namespace: string, at: env.Endpoint): Change[] => [
  backend(namespace, [at], { source: { kind: 'Service', namespace, name: 'app' } }),
  route(`metered.${namespace}.test`, namespace, { policies: { maxBodyBytes: 1_000_000 } }),
  route(`guarded.${namespace}.test`, namespace, {
    policies: {
      access: {
        forwardAuth: {
          backend: namespace,
          method: 'GET',
          target: ['/'],
          headers: [],
          copyHeaders: [],
        },
      },
    },
  }),
];

const GUARDED = 'GET / HTTP/1.1\r\nhost: guarded.tenant.test\r\n\r\n';
/** Longer than a buffer, so it cannot be measured before it is sent on. */
const BODY = `10000\r\n${'a'.repeat(0x10000)}\r\n0\r\n\r\n`;
const METERED = `POST / HTTP/1.1\r\nhost: metered.tenant.test\r\ntransfer-encoding: chunked\r\n\r\n${BODY}`;

const connections = async () => Number(/^CurrConns: (\d+)/m.exec(await proxy.ask('show info'))![1]);

/** Each from an address of its own, so that no address is past its budget. */
function crowd(port: number) {
  return Array.from({ length: 2 * MAX_CONNECTIONS }, (_, index) => {
    const localAddress = `127.0.2.${1 + index}`;
    const socket = net.connect({ host: '127.0.0.1', port: proxy.port(port), localAddress });
    const client = { socket, status: '' };
    socket.on('error', () => undefined);
    socket.once('data', (data) => {
      client.status = String(data).split(' ')[1]!;
      socket.destroy();
    });
    clients.push(socket);
    return client;
  });
}

beforeAll(async () => {
  const app = await env.startBackend('app');
  const mute = env.place({});
  await env.listen(
    createServer((_, response) => unanswered.push(response)),
    mute.address,
    mute.port,
  );
  proxy = await startDataPlane(
    [
      http(),
      http(9000),
      ...['mute', 'silent'].flatMap((name) => site(name, mute)),
      ...['tenant', ...BYSTANDERS].flatMap((name) => site(name, app)),
    ],
    { maxConnections: MAX_CONNECTIONS },
  );
});

afterEach(async () => {
  for (const each of clients) each.destroy();
  clients = [];
  await env.eventually(async () => (await connections()) === 0);
});

test.each([
  ['an auth subrequest', GUARDED],
  ['a metered body', METERED],
])('a crowd that fills a port, each with %s, is answered in turn', async (_, request) => {
  const all = crowd(80);
  await env.eventually(async () => (await connections()) === MAX_CONNECTIONS);
  for (const { socket } of all) socket.write(request);
  // HAProxy 2.6 refuses most of them, and closes a few of those that upload with no status.
  const mayBeCut = !KNOWS_FREE && request === METERED;
  await env.eventually(
    () => all.every(({ status, socket }) => status || (mayBeCut && socket.closed)),
    SOONER_THAN_A_TIMEOUT,
  );
  expect(all.map(({ status }) => status)).toContain('200');
});

(KNOWS_FREE ? test : test.skip)(
  'a crowd on two ports leaves room for auth subrequests, and those past the limit are closed',
  async () => {
    const all = [...crowd(80), ...crowd(9000)];
    const isTurnedAway = ({ socket }: (typeof all)[number]) => socket.closed;
    await env.eventually(async () => (await connections()) > MAX_CONNECTIONS);
    await env.eventually(() => all.some(isTurnedAway), SOONER_THAN_A_TIMEOUT);
    for (const { socket } of all) socket.write(GUARDED);
    await env.eventually(() => all.every(({ socket }) => socket.closed), SOONER_THAN_A_TIMEOUT);
    expect(all.filter(({ status }) => status).length).toBeGreaterThanOrEqual(MAX_CONNECTIONS);
  },
);

test("a burst of HTTP/2 streams with auth subrequests fails no other namespace's", async () => {
  const connect = () => {
    const session = http2.connect(`http://127.0.0.1:${proxy.port(80)}`);
    clients.push(session.on('error', () => undefined));
    return session;
  };
  const ask = (session: http2.ClientHttp2Session, host: string) =>
    new Promise((resolve, reject) => {
      const stream = session.request({ ':authority': host }).on('error', reject);
      stream.on('response', (headers) => resolve(headers[':status'])).resume();
    });
  const sessions = BYSTANDERS.map(connect);
  for (const session of sessions) expect(await ask(session, 'guarded.tenant.test')).toBe(200);

  // HAProxy is stopped meanwhile, so that it finds all streams at once.
  const { worker } = await proxy.processes();
  process.kill(worker, 'SIGSTOP');
  // A stream that is past its budget, and the last on its connection, takes that with it.
  const closed = ({ message }) => expect(message).toContain('ENHANCE_YOUR_CALM');
  const burst = sessions.flatMap((session) =>
    Array.from({ length: 40 }, () => ask(session, 'guarded.tenant.test').catch(closed)),
  );
  const others = BYSTANDERS.map((name, index) => ask(sessions[index]!, `guarded.${name}.test`));
  await setImmediate();
  process.kill(worker, 'SIGCONT');
  expect(await Promise.all(others)).toEqual(BYSTANDERS.map(() => 200));
  await Promise.all(burst);
});

test('HTTP/1 clients that leave a mute auth server keep only a part of the worker', async () => {
  const all = crowd(80);
  await env.eventually(async () => (await connections()) === MAX_CONNECTIONS);
  for (const { socket } of all) socket.write(GUARDED.replace('tenant', 'mute'));
  const waiting = () => unanswered.filter(({ destroyed }) => !destroyed);
  await env.eventually(() => unanswered.length > MAX_CONNECTIONS / 8);
  // Only now: HAProxy makes no call for a client whose request and leaving it sees together.
  for (const { socket } of all) socket.end();
  // The first eighth keep their full time, and each holds two connections.
  await env.eventually(
    async () =>
      waiting().length <= MAX_CONNECTIONS / 8 && (await connections()) === 2 * waiting().length,
    SOONER_THAN_A_TIMEOUT,
  );
  for (const response of waiting()) response.writeHead(403).end();
});

(KNOWS_FREE ? test : test.skip)(
  "calls that wait for two mute auth servers leave room for a crowd's",
  async () => {
    const waiting = () =>
      unanswered.filter(({ writableEnded, destroyed }) => !writableEnded && !destroyed);
    for (const [index, name] of ['mute', 'silent'].entries()) {
      for (let count = 0; count < MAX_CONNECTIONS / 8; count++) {
        const socket = net.connect(proxy.port(80), '127.0.0.1').on('error', () => undefined);
        clients.push(socket);
        socket.write(GUARDED.replace('tenant', name));
      }
      await env.eventually(() => waiting().length === ((index + 1) * MAX_CONNECTIONS) / 8);
    }
    const all = crowd(80);
    await env.eventually(async () => (await connections()) > MAX_CONNECTIONS + MAX_CONNECTIONS / 8);
    for (const { socket } of all) socket.write(GUARDED);
    try {
      await env.eventually(() => all.every(({ status }) => status), SOONER_THAN_A_TIMEOUT);
    } finally {
      for (const response of waiting()) response.writeHead(403).end();
    }
  },
);

(KNOWS_FREE ? test : test.skip)(
  'on a crowded worker, a client that gets a 5xx does not keep its connection',
  async () => {
    await proxy.apply(
      route('broken.tenant.test', 'tenant', { action: { type: 'respond', status: 500 } }),
    );
    const connectionAfter = async (host: string) => {
      const headers = { connection: 'keep-alive' };
      return (await env.request({ ...proxy.target(`http://${host}.tenant.test/`), headers }))
        .headers.connection;
    };
    expect(await connectionAfter('broken')).toBeUndefined();
    crowd(80)
      .slice(MAX_CONNECTIONS / 2)
      .forEach(({ socket }) => socket.destroy());
    await env.eventually(async () => (await connections()) === MAX_CONNECTIONS / 2);
    expect([await connectionAfter('broken'), await connectionAfter('guarded')]).toEqual([
      'close',
      undefined,
    ]);
  },
);
