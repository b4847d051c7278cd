import { once } from 'node:events';
import { createServer as createHttp2Server } from 'node:http2';
import { createServer, type Socket } from 'node:net';
import * as env from '@holdfast/envtest';
import { configure, route, type AdminClient } from './admin-client.ts';

env.useCleanUp();

const SIZED = 'HTTP/1.1 200 OK\r\ncontent-type: text/plain\r\ncontent-length: 10\r\n\r\nhalf.';
const CHUNKED = 'HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n5\r\nhalf.\r\n';
const UPGRADED =
  'HTTP/1.1 101 Switching Protocols\r\nconnection: upgrade\r\nupgrade: chat\r\n\r\nhalf.';
const IMPATIENT = { idleTimeout: 300 };

let proxy: env.Proxy;
let manager: AdminClient;
let services = 0;

beforeAll(async () => {
  proxy = await env.startProxy();
  manager = await configure(proxy);
});

/** Sends one request to a new Service, and resolves once the client has the first bytes of an answer. */
async function begin(
  { address, port }: env.Endpoint,
  { protocol = 'http1', policies = {}, headers = '' },
): Promise<{ name: string; client: Socket; sentAt: number }> {
  const name = `s${services++}.test`;
  const source = { kind: 'Service', namespace: 'shop', name };
  await manager.delta(
    ['backends', name, { source, protocol, endpoints: [{ host: address, port }] }],
    route(name, { type: 'forward', shares: [{ weight: 1, backend: name }] }, { policies }),
  );
  const client = (await env.connect(proxy.target(name))).on('error', () => undefined);
  const sentAt = performance.now();
  client.write(`GET / HTTP/1.1\r\nhost: ${name}\r\naccept-encoding: gzip\r\n${headers}\r\n`);
  await once(client, 'data');
  return { name, client, sentAt };
}

type Counts = Record<'incomplete' | 'clientAborts', number>;

async function countsAtEnd(service_name: string): Promise<Counts> {
  const metric = (name: string) => proxy.metric(`holdfast_proxy_${name}`, { service_name });
  await env.eventually(async () => (await metric('active_requests')) === undefined);
  return {
    incomplete: (await metric('incomplete_responses_total')) ?? 0,
    clientAborts: (await metric('client_aborts_total')) ?? 0,
  };
}

interface Case {
  readonly sends: string;
  readonly then?: (pod: Socket, client: Socket) => unknown;
  readonly policies?: object;
  readonly headers?: string;
}

/** Undefined if a busy machine held the test up for so long that the proxy may have timed out first. */
async function attempt({ sends, then, ...options }: Case): Promise<Counts | undefined> {
  const at = env.place({});
  const pods: Socket[] = [];
  const server = createServer((pod) => {
    pods.push(pod.on('error', () => undefined).once('data', () => pod.write(sends)));
  });
  await env.listen(server, at.address, at.port);
  const { name, client, sentAt } = await begin(at, options);
  if (pods[0]) then?.(pods[0], client);
  const isLate = performance.now() - sentAt > IMPATIENT.idleTimeout / 2;
  return isLate && sends && options.policies === IMPATIENT ? undefined : countsAtEnd(name);
}

const countedFor = (how: Case): Promise<Counts> => env.eventually(() => attempt(how));

test.each<[string, Case]>([
  ['closes in a body of a stated length', { sends: SIZED, then: (pod) => pod.end() }],
  ['closes between chunks', { sends: CHUNKED, then: (pod) => pod.end() }],
  ['resets the connection', { sends: SIZED, then: (pod) => pod.resetAndDestroy() }],
  [
    'closes in a body that is being compressed',
    { sends: SIZED, then: (pod) => pod.end(), policies: { compression: true } },
  ],
])('a response counts as incomplete if its backend %s', async (_, how) => {
  expect(await countedFor(how)).toEqual({ incomplete: 1, clientAborts: 0 });
});

test('a body that stalls is counted, though HAProxy 3.0 may blame its client', async () => {
  const { incomplete, clientAborts } = await countedFor({ sends: SIZED, policies: IMPATIENT });
  expect(incomplete + clientAborts).toBe(1);
  if (!env.haproxyAtLeast('3.0')) expect(incomplete).toBe(1);
});

test('a client that leaves in a body is counted apart', async () => {
  const counts = await countedFor({ sends: SIZED, then: (_, client) => client.resetAndDestroy() });
  expect(counts).toEqual({ incomplete: 0, clientAborts: 1 });
});

test('a response counts as incomplete if its HTTP/2 backend resets the stream', async () => {
  const at = env.place({});
  const server = createHttp2Server();
  let reset = (): void => undefined;
  server.on('stream', (stream) => {
    stream.on('error', () => undefined).respond();
    stream.write('half.');
    reset = () => stream.destroy(new Error('Crashed'));
  });
  await env.listen(server, at.address, at.port);
  const { name } = await begin(at, { protocol: 'http2' });
  reset();
  expect(await countsAtEnd(name)).toEqual({ incomplete: 1, clientAborts: 0 });
});

const UPGRADE = 'connection: upgrade\r\nupgrade: chat\r\n';

test.each<[string, Case]>([
  ['it is whole', { sends: SIZED, then: (pod) => pod.end('rest.') }],
  [
    'its client closes',
    { sends: SIZED, then: (_, client) => client.destroy(), policies: IMPATIENT },
  ],
  ['it never began, and is a 504', { sends: '', policies: IMPATIENT }],
  ['it is garbled, and is a 502', { sends: 'nonsense\r\n\r\n' }],
  ['a backend closes a tunnel', { sends: UPGRADED, headers: UPGRADE, then: (pod) => pod.end() }],
  ['a tunnel idles', { sends: UPGRADED, headers: UPGRADE, policies: IMPATIENT }],
])('a response does not count as incomplete if %s', async (_, how) => {
  expect(await countedFor(how)).toMatchObject({ incomplete: 0 });
});
