import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import * as env from '@holdfast/envtest';
import { backend, tcp, tls, udp } from '../engine/entries.ts';
import { configure } from './admin-client.ts';

env.useCleanUp();

const PORTS = {
  up: 9000,
  empty: 9001,
  dead: 9002,
  invalid: 9003,
  unrouted: 9004,
  full: 9005,
  mute: 9006,
};
const MAX_CONNECTIONS = 64;

let proxy: env.Proxy;
let pod: env.Endpoint;

beforeAll(async () => {
  pod = await env.startTcpBackend('pod');
  const args = ['--max-connections', String(MAX_CONNECTIONS)];
  proxy = await env.startProxy({ args, ports: [80, 443, ...Object.values(PORTS)] });
  const mute = env.place({});
  await env.listen(
    createServer((socket) => socket.resume()),
    mute.address,
    mute.port,
  );
  const endpoints = { up: [pod], mute: [mute], full: [pod], empty: [], dead: [env.place({})] };
  await configure(
    proxy,
    ['settings', 'fleet', { accessLog: true }],
    ...Object.entries(endpoints).flatMap(([name, at]) => [
      ...[backend(name, at, { protocol: 'tcp' }), tcp(PORTS[name], name)],
      ...[backend(`${name}-udp`, at, { protocol: 'udp' }), udp(PORTS[name], `${name}-udp`)],
    ]),
    tcp(PORTS.invalid, [{ weight: 1 }]),
    tcp(PORTS.unrouted, []),
    backend('vault', [], { protocol: 'tcp' }),
    tls('passed.test', 'vault'),
    tls('opened.test', 'vault', { certificates: [] }),
  );
});

type Line = Record<string, unknown>;

function logged(wanted: Line): Promise<Line> {
  const isWanted = (line: Line): boolean =>
    Object.entries({ type: 'stream', ...wanted }).every(([name, value]) => line[name] === value);
  return env.eventually(() => proxy.lines.map((line) => JSON.parse(line)).find(isWanted) ?? false);
}

/** It sends nothing, as a client of MySQL or SMTP would not. */
async function connect(port: number): Promise<Socket> {
  return (await env.connect({ port: proxy.port(port) })).on('error', () => undefined);
}

const counted = (name: string, labels: Record<string, string>) =>
  proxy.metric(`holdfast_proxy_${name}_total`, labels);

test('a stream that works is logged with its Service and no reason', async () => {
  const client = await connect(PORTS.up);
  await once(client, 'data');
  client.end();
  expect(await logged({ port: PORTS.up })).toMatchObject({
    reason: '-',
    backend: { name: 'up' },
    endpoint: `${pod.address}:${pod.port}`,
  });
  expect(await counted('connect_errors', { service_name: 'up' })).toBeUndefined();
});

test('a pod that takes a connection and says nothing has not failed to connect', async () => {
  (await connect(PORTS.mute)).end('hello');
  expect(await logged({ port: PORTS.mute })).toMatchObject({ reason: '-', bytesIn: 5 });
});

test.each([
  ['empty', 'no-endpoints'],
  ['dead', 'connect-failed'],
])('a stream to the Service %s is logged as %s, and counted', async (name, reason) => {
  await connect(PORTS[name]);
  expect(await logged({ port: PORTS[name] })).toMatchObject({ reason, backend: { name } });
  expect(await counted('connect_errors', { service_name: name })).toBe(1);
  expect(await counted('requests', { service_name: name })).toBe(1);
  // The alert on streams tells their Services from those of HTTP by this.
  expect(await counted('responses', { service_name: name })).toBeUndefined();
});

test.each([
  ['invalid', 'closed'],
  ['unrouted', 'no-route'],
])('a stream to the %s port is logged as %s', async (name, reason) => {
  await connect(PORTS[name]);
  expect(await logged({ port: PORTS[name] })).toMatchObject({ reason, backend: null });
});

test.each([
  ['passed.test', 'no-endpoints'],
  ['opened.test', 'no-endpoints'],
  ['unknown.test', 'no-route'],
])('TLS for %s is logged as %s', async (sni, reason) => {
  await proxy.request(`https://${sni}`).catch(() => undefined);
  expect(await logged({ sni })).toMatchObject({ reason });
});

test('plain text on a TLS port is logged as not-tls', async () => {
  (await connect(443)).write('GET / HTTP/1.1\r\nhost: passed.test\r\n\r\n');
  await logged({ port: 443, reason: 'not-tls' });
});

test.each([
  ['empty', 'no_endpoint'],
  ['dead', 'send_failed'],
])('a datagram to the Service %s is counted as %s', async (name, reason) => {
  (await env.UdpClient.open(proxy.port(PORTS[name]))).send('ping');
  const labels = { port: String(PORTS[name]), reason };
  await env.eventually(async () => expect(await counted('udp_dropped_datagrams', labels)).toBe(1));
});

test('a stream past its budget is logged as over-budget, and counted once', async () => {
  for (let open = 0; open < MAX_CONNECTIONS; open++) {
    const client = await connect(PORTS.full);
    const isTaken = await new Promise<boolean>((resolve) => {
      client.once('data', () => resolve(true)).once('close', () => resolve(false));
    });
    if (!isTaken) break;
  }
  expect(await logged({ port: PORTS.full })).toMatchObject({ reason: 'over-budget' });
  expect(await counted('over_budget', { service_name: 'full' })).toBe(1);

  // The next agent adopts this worker, and must not count that refusal again.
  await proxy.restart();
  await proxy.until('/readyz');
  await once((await connect(PORTS.full)).resume(), 'close');
  expect(await counted('over_budget', { service_name: 'full' })).toBe(1);
});
