import * as nodeHttp from 'node:http';
import * as http2 from 'node:http2';
import * as net from 'node:net';
import type { Backend, Policies } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { backend, http, https, route } from './entries.ts';
import { startDataPlane, type Fixture } from './fixture.ts';

env.useCleanUp();

const H2 = { protocol: 'http2' } as const;
const OVER_TLS: Partial<Backend> = { ...H2, tls: { verify: { by: 'nothing' } } };
const H2C_OFFER = {
  connection: 'Upgrade, HTTP2-Settings',
  upgrade: 'h2c',
  'http2-settings': 'AAMA',
};
const offer = (upgrade: string) => ({ connection: 'Upgrade', upgrade });

const KEY = 'dGhlIHNhbXBsZSBub25jZQ==';
const ACCEPT = 's3pPLMBiTxaQ9kYGzzhZRbK+xOo=';

let proxy: Fixture;

function head(start: string, headers: object) {
  return [start, ...Object.entries(headers).map((pair) => pair.join(': ')), '', ''].join('\r\n');
}

/** The `Upgrade` header that reached the eager backend, or `none`. */
async function offerSeen(host: string, headers: object) {
  const request = head('GET / HTTP/1.1', { host, ...headers });
  const response = await env.sendRaw(proxy.target(`http://${host}`), request, /\r\n\r\n/);
  return /^x-offered: (.*)/m.exec(response)?.[1] ?? response;
}

async function started(server: net.Server) {
  const at = env.place({});
  await env.listen(server, at.address, at.port);
  return at;
}

/** Serves h2c and HTTP/1.1 on one port, as Go's servers do. It lacks RFC 8441. */
async function startDualBackend() {
  const [old, h2c] = [await env.startBackend('old'), await env.startBackend('h2c', { h2c: true })];
  return started(
    net.createServer((socket) =>
      socket.once('data', (first) => {
        const { address, port } = String(first).startsWith('PRI ') ? h2c : old;
        const onward = net.connect(port, address).on('error', () => socket.destroy());
        onward.write(first);
        socket.pipe(onward).pipe(socket);
      }),
    ),
  );
}

/** Speaks only h2c, and echoes the bytes of a WebSocket that is opened as RFC 8441 says. */
function startExtendedConnectBackend() {
  const server = http2.createServer({ settings: { enableConnectProtocol: true } });
  server.on('stream', (stream, headers) => {
    stream.on('error', () => undefined).respond({ ':status': 200 });
    if (headers[':protocol'] === 'websocket') stream.pipe(stream);
    else stream.end();
  });
  return started(server);
}

/** Speaks HTTP/1.1, and takes up any offer. */
function startEagerBackend() {
  const server = nodeHttp.createServer(({ headers: { upgrade = 'none' } }, response) =>
    response.setHeader('x-offered', upgrade).end(),
  );
  server.on('upgrade', ({ headers: { upgrade } }, socket) => {
    const headers = { ...offer(upgrade!), 'x-offered': upgrade, 'sec-websocket-accept': ACCEPT };
    socket.write(head('HTTP/1.1 101 Switching Protocols', headers));
    socket.pipe(socket);
  });
  return started(server);
}

/** Makes the offer, and once it is taken up, has a word echoed. Gives all that was received. */
async function tunnel(host: string, protocol: string, more = {}) {
  const socket = await env.connect(proxy.target(`http://${host}`));
  env.onCleanUp(() => void socket.destroy());
  socket.write(head('GET / HTTP/1.1', { host, ...offer(protocol), ...more }));
  let received = '';
  for await (const chunk of socket) {
    if (received === '') socket.write('ping');
    received += String(chunk);
    if (received.endsWith('ping') || !received.startsWith('HTTP/1.1 101')) break;
  }
  return received;
}

beforeAll(async () => {
  const tls = env.makeCertificate('secure.test');
  const retrying: Policies = { retry: { attempts: 1, codes: [503] }, hsts: 'max-age=1' };
  const offering: Policies = {
    requestHeaders: { set: Object.entries(offer('h2c')).map(([name, value]) => ({ name, value })) },
  };
  proxy = await startDataPlane([
    http(),
    https('**'),
    backend('h2c', [await env.startBackend('h2c', { h2c: true })], H2),
    backend('dual', [await startDualBackend()], H2),
    backend('secure', [await env.startBackend('secure', { tls })], OVER_TLS),
    backend('rfc8441', [await startExtendedConnectBackend()], H2),
    backend('eager', [await startEagerBackend()]),
    ...['h2c', 'dual', 'secure', 'rfc8441', 'eager'].map((name) => route(`${name}.test`, name)),
    route('policies.test', 'h2c', { policies: retrying }),
    route('offering.test', 'eager', { policies: offering }),
  ]);
});

describe.each(['h2c', 'secure', 'policies'])('the HTTP/2 backend of %s.test', (name) => {
  test.each([H2C_OFFER, offer('TLS/1.2'), offer('SPDY/3.1'), { connection: 'upgrade' }])(
    'answers a request with %j as if nothing was offered',
    async (headers) => {
      const agent = new nodeHttp.Agent({ keepAlive: true });
      env.onCleanUp(() => agent.destroy());
      for (const more of [{}, { method: 'POST', body: 'text' }, {}]) {
        const reply = await proxy.request(`http://${name}.test/`, { headers, agent, ...more });
        expect(reply).toMatchObject({ status: 200, echo: { httpVersion: '2.0' } });
        expect(reply.echo).toMatchObject({ method: 'GET', ...more });
      }
    },
  );
});

test.each(['dual', 'secure'])(
  'a WebSocket reaches the HTTP/2 backend %s, which lacks RFC 8441, between requests over HTTP/2',
  async (name) => {
    for (const scheme of ['http', 'https']) {
      const url = `${scheme}://${name}.test/`;
      expect(await (await env.openWebSocket(proxy.target(url))).echo('hello')).toBe('hello');
      expect((await proxy.request(url)).echo?.httpVersion).toBe('2.0');
    }
  },
);

test('a WebSocket reaches a backend that speaks only HTTP/2, by RFC 8441', async () => {
  const key = { 'sec-websocket-version': 13, 'sec-websocket-key': KEY };
  // The first has to open the connection to the backend, and the second finds it open.
  expect(await tunnel('rfc8441.test', 'websocket', key)).toMatch(/^HTTP\/1.1 101 [^]*ping$/);
  expect(await tunnel('rfc8441.test', 'websocket', key)).toMatch(/^HTTP\/1.1 101 [^]*ping$/);
});

describe('an HTTP/1.1 backend', () => {
  test.each(['SPDY/3.1', 'tcp'])('can switch to %s', async (protocol) => {
    expect(await tunnel('eager.test', protocol)).toMatch(/^HTTP\/1.1 101 [^]*ping$/);
  });

  test.each([
    H2C_OFFER,
    { upgrade: 'h2c' },
    ...['H2C', 'h2', 'HTTP/2.0', 'TLS/1.2', 'other, h2c'].map(offer),
  ])('is not sent %j, with which later requests would bypass the routes', async (headers) => {
    expect(await offerSeen('eager.test', headers)).toMatch(/^(none|other)$/);
  });

  test("is not sent an offer of h2c that a route's own header change makes", async () => {
    expect(await offerSeen('offering.test', {})).toBe('none');
  });

  test('is not sent an offer of h2c that comes beside a WebSocket', async () => {
    const headers = { ...offer('h2c, websocket'), 'sec-websocket-key': KEY };
    expect(await offerSeen('eager.test', headers)).toMatch(/^(none|websocket)$/);
  });
});

test("a client's Connection header names no header to the backend", async () => {
  await proxy.apply(
    backend('named', [await env.startBackend('named')]),
    route('named.test', 'named'),
  );
  const headers = { connection: 'x-forwarded-for, x-user' };
  const { echo } = await proxy.request('http://named.test/', { headers });
  expect(String(echo.headers.connection)).not.toContain('x-');
});

test.each([
  ['without TLS', H2, { h2c: true }, 'http'],
  ['with TLS', OVER_TLS, { tls: env.makeCertificate('grpc.test') }, 'https'],
])(
  'a gRPC backend %s is told the scheme of its own connection',
  async (_, kind, options, scheme) => {
    const pod = http2[options.tls ? 'createSecureServer' : 'createServer'](
      options.tls ?? {},
      (request, response) => response.end(request.scheme),
    );
    await proxy.apply(
      backend('scheme', [await started(pod)], kind),
      route('scheme.test', 'scheme'),
    );
    const call = { http2: true, method: 'POST', headers: { 'content-type': 'application/grpc' } };
    expect((await proxy.request('https://scheme.test/a.B/C', call)).body).toBe(scheme);
  },
);
