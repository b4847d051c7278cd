import { readdirSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { Agent, createServer, type RequestListener } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';
import * as env from '@holdfast/envtest';
import { SPAN_PIPE } from '../../src/haproxy/names.ts';
import { configure, forwarding, responding } from './admin-client.ts';

env.useCleanUp();

/** The values of one field of a protobuf message. */
function field(message: Uint8Array, wanted: number) {
  const [reader, values] = [new BinaryReader(message), [] as Buffer[]];
  while (reader.pos < reader.len) {
    const [number, type] = reader.tag();
    const value = type === WireType.LengthDelimited ? reader.bytes() : reader.skip(type);
    if (number === wanted) values.push(Buffer.from(value));
  }
  return values;
}

/** The field numbers are those of opentelemetry/proto/trace/v1. */
function spansIn(request: Buffer) {
  const all = [1, 2, 2].reduce(
    (some, number) => some.flatMap((one) => field(one, number)),
    [request],
  );
  return all.map((span) => {
    const [traceId, spanId, parent] = [1, 2, 4].map((n) => field(span, n)[0]?.toString('hex'));
    const texts = field(span, 9).map((pair) => [
      String(field(pair, 1)),
      String(field(field(pair, 2)[0], 1)),
    ]);
    const [start, end] = [7, 8].map((n) => Number(field(span, n)[0].readBigUInt64LE()) / 1e6);
    return {
      traceId,
      spanId,
      parent,
      start,
      end,
      name: String(field(span, 5)),
      ...Object.fromEntries(texts),
    };
  });
}

const [TRACE, PARENT] = ['4b'.repeat(16), '0f'.repeat(8)];
const spans: ReturnType<typeof spansIn> = [];
const spanOf = (path) =>
  env.eventually(() => spans.find((span) => span['url.path'] === path) ?? false);

let proxy, manager, url;
let collects = true;
const tracing = (sampleRatio, more = {}) => [
  'settings',
  'fleet',
  { tracing: { url, sampleRatio, serviceName: 'edge' }, ...more },
];

async function passedOn(path, traceparent?, headers = {}) {
  const { echo } = await proxy.request(`web.test${path}`, {
    headers: { ...(traceparent && { traceparent }), ...headers },
  });
  return echo.headers.traceparent;
}

beforeAll(async () => {
  const at = env.place({});
  const collector = createServer((request, response) => {
    if (!collects) return;
    void buffer(request).then((body) => {
      spans.push(...spansIn(body));
      response.end();
    });
  });
  await env.listen(collector, at.address, at.port);
  url = `http://${at.address}:${at.port}/v1/traces`;
  proxy = await env.startProxy();
  const web = forwarding('web.test', await env.startBackend('web'));
  manager = await configure(proxy, tracing(0), ...web, responding('closed.test', 503));
});

test("a sampled trace is continued: our span is the client's child and the backend's parent", async () => {
  const before = Date.now();
  const sent = await passedOn('/child', `00-${TRACE}-${PARENT}-01`, { 'x-echo-delay': '40' });
  const span = await spanOf('/child');
  expect(sent).toBe(`00-${TRACE}-${span.spanId}-01`);
  expect(span).toMatchObject({
    traceId: TRACE,
    parent: PARENT,
    name: 'GET /',
    'http.request.method': 'GET',
    'url.scheme': 'http',
    'server.address': 'web.test',
    'holdfast.route.name': 'web.test',
  });
  expect(span.start).toBeGreaterThan(before - 5);
  expect(span.end - span.start).toBeGreaterThan(35);
  expect(proxy.lines.filter((line) => line.includes('/child'))).toEqual([]);
});

test('a request that is not sampled makes no span, and tells the backend so', async () => {
  const unsampled = `00-${TRACE}-${PARENT}-00`;
  expect(await passedOn('/quiet', unsampled)).toBe(unsampled);
  const invalid = [
    undefined,
    'junk',
    `00-${'0'.repeat(32)}-${PARENT}-01`,
    `00-${TRACE}-${PARENT}-01-x`,
    [unsampled, 'junk'],
    [`00-${TRACE}-${PARENT}-01`, unsampled],
  ];
  const begun = await Promise.all(invalid.map((given) => passedOn('/quiet', given)));
  for (const one of begun) expect(one).toMatch(/^00-(?!0{32}|4b4b4b)[0-9a-f]{32}-[0-9a-f]{16}-00$/);
  expect(new Set(begun).size).toBe(invalid.length);

  const headers = { traceparent: `00-${TRACE}-${PARENT}-01` };
  await proxy.request('web.test/failing', { headers: { ...headers, 'x-echo-status': '503' } });
  await proxy.request('other.test/unrouted', { headers });
  await proxy.request('closed.test/last', { headers });
  expect(await spanOf('/last')).toMatchObject({ 'error.type': '503', 'holdfast.reason': 'closed' });
  const [failing, unrouted] = [await spanOf('/failing'), await spanOf('/unrouted')];
  expect([failing['error.type'], failing['holdfast.reason']]).toEqual(['503', undefined]);
  expect([unrouted['holdfast.route.name'], unrouted['holdfast.reason']]).toEqual([
    undefined,
    'no-route',
  ]);
  expect(spans.filter((span) => span['url.path'] === '/quiet')).toEqual([]);
});

test('`tracestate` goes on only with the trace that it belongs to', async () => {
  const stateWith = async (traceparent) =>
    (
      await proxy.request('web.test/state', {
        headers: { ...(traceparent && { traceparent }), tracestate: 'a=1' },
      })
    ).echo.headers.tracestate;
  expect(await stateWith(`00-${TRACE}-${PARENT}-00`)).toBe('a=1');
  expect(await stateWith(`00-${TRACE}-${PARENT}-01`)).toBe('a=1');
  expect(await stateWith('junk')).toBeUndefined();
  expect(await stateWith(undefined)).toBeUndefined();
});

test('the ratio begins traces, and the access log names them', async () => {
  await manager.delta(tracing(1, { accessLog: true }));
  const sent = await passedOn('//root');
  const { traceId, spanId, parent } = await spanOf('/root');
  expect([sent, parent]).toEqual([`00-${traceId}-${spanId}-01`, undefined]);
  await env.eventually(() => proxy.lines.some((line) => line.includes(`"traceId":"${traceId}"`)));
});

test('a collector that hangs fails no request, and gets spans again once it is back', async () => {
  await manager.delta(tracing(1));
  collects = false;
  for (let round = 0; round < 20; round++) {
    const replies = await Promise.all(Array.from({ length: 50 }, () => proxy.request('web.test')));
    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200]));
  }
  await env.eventually(() => proxy.log.includes('cannot send spans to'));
  collects = true;
  await passedOn('/again');
  await spanOf('/again');
});

describe('each span is counted', () => {
  let own: env.Proxy;
  const counted = async (result: string): Promise<number> =>
    (await own.metric('holdfast_proxy_spans_total', { result })) ?? 0;

  async function startTracing(collect: RequestListener): Promise<void> {
    const { address, port } = env.place({});
    await env.listen(createServer(collect), address, port);
    own = await env.startProxy();
    const to = { url: `http://${address}:${port}/v1/traces`, sampleRatio: 1, serviceName: 'edge' };
    await configure(own, ['settings', 'fleet', { tracing: to }], responding('a.test', 200));
  }

  async function trace(rounds: number): Promise<void> {
    const agent = new Agent({ keepAlive: true });
    for (let round = 0; round < rounds; round++)
      await Promise.all(Array.from({ length: 32 }, () => own.request('a.test', { agent })));
    agent.destroy();
  }

  test('as sent, or as lost when the collector refuses it', async () => {
    let status = 200;
    await startTracing((_, response) => response.writeHead(status).end());
    await trace(1);
    await env.eventually(async () => expect(await counted('sent')).toBe(32));
    status = 500;
    await trace(2);
    await env.eventually(async () => expect(await counted('send_failed')).toBe(64));
    expect([await counted('sent'), await counted('queue_full')]).toEqual([32, 0]);
  });

  test('as sent after a burst that the helper was too busy to read', async () => {
    await startTracing((_, response) => response.end());
    await trace(1);
    await env.eventually(async () => expect(await counted('sent')).toBe(32));
    const [helper] = own.helperPids();
    process.kill(helper, 'SIGSTOP');
    await trace(20).finally(() => process.kill(helper, 'SIGCONT'));
    await env.eventually(async () => expect(await counted('sent')).toBe(21 * 32));
  });

  test('as dropped when the queue for a collector that hangs is full', async () => {
    await startTracing(() => undefined);
    await env.eventually(async () => {
      await trace(20);
      expect(await counted('queue_full')).toBeGreaterThan(0);
    });
    expect(await counted('sent')).toBe(0);
  });

  test('as dropped when a second brings too many', async () => {
    await startTracing((_, response) => response.end());
    await trace(1);
    await env.eventually(() => counted('sent'));
    // No client of a test is sure to be that quick, so these lines go straight into the pipe.
    const [pipe = ''] = readdirSync(own.stateDir, { recursive: true, encoding: 'utf8' }).filter(
      (path) => path.endsWith(SPAN_PIPE),
    );
    await writeFile(join(own.stateDir, pipe), '{}\n'.repeat(2500));
    await env.eventually(async () => expect(await counted('over_rate')).toBe(500));
  });
});
