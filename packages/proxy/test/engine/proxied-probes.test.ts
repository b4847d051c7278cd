// The agent's own connections to a backend that demands a PROXY header. That backend is another HAProxy.
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Backend, HealthCheck } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { authority, backend, certificate, http, https, route, settings, tcp } from './entries.ts';
import { FAST_TICKS, startDataPlane, type Fixture } from './fixture.ts';

env.useCleanUp();

let ca: env.Certificate;
let web: env.Backend;
let demanding: Fixture;

const at = (port: number): env.Endpoint => ({ address: '127.0.0.1', port: demanding.port(port) });

function checked(request: HealthCheck['request']): Partial<Backend> {
  const pace = { intervalMs: 50, timeoutMs: 2000, healthyAfter: 1, unhealthyAfter: 1 };
  return { tuning: { healthCheck: { request, ...pace }, origins: {} } };
}

function startProxy(endpoint: env.Endpoint, more: Partial<Backend>): Promise<Fixture> {
  const told = backend('told', [endpoint], { protocol: 'tcp', proxyProtocol: true, ...more });
  return startDataPlane([authority('ca', ca), told, tcp(9000, 'told')], FAST_TICKS);
}

const wasAskedFor = (wanted: string): Promise<boolean> =>
  env.eventually(() => web.requests.some(({ path }) => path === wanted));

beforeAll(async () => {
  ca = env.makeCa();
  web = await env.startBackend('web');
  demanding = await startDataPlane([
    settings({ proxyProtocol: true }),
    certificate('own', env.makeCertificate(['web.test', 'alias.test'], { issuer: ca })),
    http(),
    https('**', ['own']),
    backend('web', [web]),
    route('web.test', 'web'),
  ]);
});

test('an HTTP check sends the header from the moment that the backend is to get one', async () => {
  const check = checked({ type: 'http', path: '/plain', host: 'web.test' });
  const proxy = await startProxy(at(80), { ...check, proxyProtocol: undefined });
  await env.eventually(() => proxy.refused().length > 0);
  await proxy.apply(backend('told', [at(80)], { protocol: 'tcp', proxyProtocol: true, ...check }));
  await wasAskedFor('/plain');
  await env.eventually(() => proxy.refused().length === 0);
});

test('over TLS the header comes before the handshake, of a check and of a look at the certificate', async () => {
  const proxy = await startProxy(at(443), {
    ...checked({ type: 'http', path: '/secure', host: 'web.test' }),
    tls: {
      serverName: 'web.test',
      verify: { by: 'authority', authority: 'ca' },
      subjectAltNames: [{ type: 'dns', value: 'alias.test' }],
    },
  });
  await wasAskedFor('/secure');
  const answer = await env.request({ port: proxy.port(9000), host: 'web.test' });
  expect(answer.status).toBe(200);
});

test.each([
  ['127.0.0.1', 'TCP4'],
  ['::1', 'TCP6'],
])("a check that only connects to %s names its connection's two ends", async (address, family) => {
  const heard: [got: string, wanted: string][] = [];
  const server = createServer((socket) => {
    const { remoteAddress, remotePort, localPort } = socket;
    const wanted = `PROXY ${family} ${remoteAddress} ${address} ${remotePort} ${localPort}\r\n`;
    void text(socket).then((got) => heard.push([got, wanted]));
  });
  await once(server.listen(0, address), 'listening');
  env.onCleanUp(() => void server.close());
  const { port } = server.address() as AddressInfo;
  await startProxy({ address, port }, checked({ type: 'connect' }));
  const [got, wanted] = await env.eventually(() => heard[0] ?? false);
  expect(got).toBe(wanted);
});
