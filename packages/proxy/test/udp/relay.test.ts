import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import {
  eventually,
  freeAddress,
  relayPids,
  startUdpBackend,
  UdpClient,
  useCleanUp,
} from '@holdfast/envtest';
import { jest } from '@jest/globals';
import { RelayConnection } from '../../src/udp/connection.ts';
import { FlowTable } from '../../src/udp/relay/flow-table.ts';
import { backend, http, removed, settings, udp } from '../engine/entries.ts';
import { startDataPlane, type Fixture } from '../engine/fixture.ts';

useCleanUp();

const service = (key, at, more = {}) => backend(key, at, { protocol: 'udp', ...more });
const times = <T>(count: number, make: () => Promise<T>) =>
  Promise.all(Array.from({ length: count }, () => make()));

async function metric({ registry }: Fixture, name, labels = {}) {
  const { values } = await registry.getSingleMetric(`holdfast_proxy_udp_${name}`)!.get();
  const wanted = Object.entries({ port: 9000, ...labels });
  return values.find((one) => wanted.every(([key, value]) => one.labels[key] === value))?.value;
}
const dropped = (fixture, reason, port = 9000) =>
  metric(fixture, 'dropped_datagrams_total', { reason, port });

describe('one relay', () => {
  let fixture: Fixture, a, b, six;
  // From an address of its own, or it could draw an earlier test's port and continue that flow.
  const client = (address?, from = freeAddress()) =>
    UdpClient.open(fixture.port(9000), address, from);

  beforeAll(async () => {
    [a, b] = await Promise.all(['a', 'b'].map((name) => startUdpBackend(name)));
    six = await startUdpBackend('six', { family: 'IPv6' });
    fixture = await startDataPlane([http(), http(9000)]);
  });

  test('it runs only while there is a udp listener, of which HAProxy knows nothing', async () => {
    const haproxy = async () => [
      (await fixture.ask('show servers state')).includes(a.address),
      (await fixture.ask('show map')).match(/entry_cnt=\d+/g),
      await fixture.processes(),
    ];
    const before = await haproxy();
    await fixture.apply(service('dns', [a]));
    expect(relayPids(fixture.stateDir)).toEqual([]);

    await fixture.apply(udp(9000, 'dns'));
    expect(await (await client()).ask('hello')).toMatchObject({ backend: 'a', text: 'hello' });
    expect(await haproxy()).toEqual(before);
    expect(await fixture.answer('http://any.test:9000')).toBe(404);
    expect(await metric(fixture, 'flows_total')).toBe(1);
    expect(await metric(fixture, 'datagrams_total', { direction: 'to_client' })).toBe(1);

    await fixture.apply(removed('listeners', 'udp/9000'));
    expect(relayPids(fixture.stateDir)).toEqual([]);
  });

  test('a reply comes from the address that was asked, in either family', async () => {
    for (const [endpoint, name] of [
      [a, 'a'],
      [six, 'six'],
    ]) {
      await fixture.apply(service('dns', [endpoint]), udp(9000, 'dns'));
      for (const one of [await client('10.99.0.1', '127.0.0.1'), await client('::1', '::1')])
        expect((await one.ask('x'.repeat(60_000))).backend).toBe(name);
    }
    expect((await (await client()).ask('')).text).toBe('');
  });

  test('a flow keeps its endpoint while that stays, and gets its last reply when it goes', async () => {
    await fixture.apply(service('dns', [a]), udp(9000, 'dns'));
    const flow = await client();
    const first = await flow.ask();
    const shares = [
      { weight: 1_000_000, backend: 'new' },
      { weight: 1, backend: 'dns' },
    ];
    const list = { backend: 'dns', endpoints: [{ host: a.address, port: a.port }] };
    await fixture.apply(service('new', [b]), service('dns', [six]), udp(9000, shares), [
      'endpointLists',
      'more',
      list,
    ]);
    expect(await flow.ask()).toEqual(first);
    expect((await (await client()).ask()).backend).toBe('b');

    flow.send('later');
    await eventually(() => a.held);
    await fixture.apply(removed('endpointLists', 'more'));
    a.release();
    expect(await flow.next()).toMatchObject({ backend: 'a', text: 'later' });
    expect((await flow.ask()).backend).toBe('b');
  });

  test('flows are shared by weight, and an invalid share drops its part', async () => {
    const shares = [{ weight: 6, backend: 'a' }, { weight: 2, backend: 'b' }, { weight: 2 }];
    await fixture.apply(service('a', [a]), service('b', [b]), udp(9000, shares));
    const counts = { a: 0, b: 0 };
    for (let sent = 50; sent <= 400; sent += 50) {
      for (const one of await times(50, client))
        one.ask().then(
          ({ backend }) => counts[backend]++,
          () => undefined,
        );
      await eventually(
        async () => counts.a + counts.b + (await dropped(fixture, 'no_endpoint'))! === sent,
        { interval: 5 },
      );
    }
    // Five standard deviations.
    expect(Math.abs(counts.a - 240)).toBeLessThan(50);
    expect(Math.abs(counts.b - 80)).toBeLessThan(40);
    expect(Math.abs(counts.a + counts.b - 320)).toBeLessThan(40);
  });

  test('new flows go to the nearest endpoints, and the others keep theirs', async () => {
    await fixture.apply(service('dns', [a]), udp(9000, 'dns'));
    const flow = await client();
    await flow.ask();
    await fixture.plane.apply(() => {
      fixture.plane.setFacts({ readyProxies: 1, zone: 'here' });
      return [service('dns', [a, b], { topology: { nodes: [], zones: [['here', [b.address]]] } })];
    });
    expect((await flow.ask()).backend).toBe('a');
    const replies = await times(10, async () => (await (await client()).ask()).backend);
    expect(new Set(replies)).toEqual(new Set(['b']));
  });

  test('a backend that is its own listener is refused, and a longer loop is cut', async () => {
    const own = (port) => ({ address: '10.99.0.1', port: fixture.port(port) });
    await fixture.apply(service('dns', [own(9000)]), udp(9000, 'dns'));
    expect(fixture.refused()).toMatchObject([{ table: 'backends', key: 'dns' }]);

    await fixture.apply(
      service('dns', [own(9001)]),
      service('back', [own(9000)]),
      udp(9001, 'back'),
    );
    (await client()).send('round');
    await eventually(async () => (await dropped(fixture, 'loop', 9001)) === 1);
    expect(await metric(fixture, 'flows_total', { port: 9001 })).toBe(0);
    await fixture.apply(removed('listeners', 'udp/9001'), service('dns', [a]));
  });

  test('a port that is taken is reported, hurts no other, and is bound once it is free', async () => {
    const squatter = createSocket('udp4').bind(fixture.port(9001), '127.0.0.1');
    await once(squatter, 'listening');
    await fixture.apply(service('dns', [a]), udp(9000, 'dns'), udp(9001, 'dns'));
    expect(fixture.refused()).toEqual([
      { table: 'listeners', key: 'udp/9001', reason: expect.stringMatching(/UDP.*EADDRINUSE/) },
    ]);
    expect((await (await client()).ask()).backend).toBe('a');
    squatter.close();
    await eventually(() => fixture.refused().length === 0);
    expect((await (await UdpClient.open(fixture.port(9001))).ask()).backend).toBe('a');
  });
});

test('a flooded listener leaves room for another, and its silent flows give way and time out', async () => {
  const changes = [
    service('dns', [await startUdpBackend('a')]),
    udp(9000, 'dns'),
    udp(9001, 'dns'),
  ];
  const fixture = await startDataPlane(changes, { maxConnections: 66 });
  const client = (port = 9000) => UdpClient.open(fixture.port(port));
  const [busy, flood] = [await client(), await times(69, client)];
  const first = await busy.ask();
  for (const one of flood) one.send('flood');
  await eventually(async () => (await dropped(fixture, 'flow_limit')) === 70 - 44);
  expect(await metric(fixture, 'open_flows')).toBe(44);
  expect((await (await client(9001)).ask()).backend).toBe('a');

  const late = await client();
  await eventually(async () => {
    await busy.ask();
    return late.ask('ping', 100);
  });
  expect(await busy.ask()).toEqual(first);

  await fixture.apply(settings({ timeouts: { idle: 100 } }));
  await eventually(async () => (await metric(fixture, 'open_flows')) === 0);
});

test('listeners that take every flow leave another its assured ones', async () => {
  const [flooded, quiet] = [[9000, 9001, 8443], 443] as const;
  const listeners = [...flooded, quiet].map((port) => udp(port, 'dns'));
  const changes = [service('dns', [await startUdpBackend('a')]), ...listeners];
  const fixture = await startDataPlane(changes, { maxConnections: 18 });
  for (const port of flooded) {
    for (const one of await times(20, () => UdpClient.open(fixture.port(port)))) one.send('flood');
    await eventually(async () => (await dropped(fixture, 'flow_limit', port))! > 0);
  }
  expect((await (await UdpClient.open(fixture.port(quiet))).ask()).backend).toBe('a');
});

test("one address's flood ends no other's flow, and keeps no newcomer out", async () => {
  const changes = [service('dns', [await startUdpBackend('a')]), udp(9000, 'dns')];
  const fixture = await startDataPlane(changes, { maxConnections: 66 });
  const client = (from: string) => UdpClient.open(fixture.port(9000), '127.0.0.1', from);
  const [quiet, flooder] = [await client(freeAddress()), freeAddress()];
  const first = await quiet.ask();
  const flood = await times(60, () => client(flooder));
  // Until flows have been silent for long enough to give way, of which the quiet one is the oldest.
  for (const one of flood) one.send('flood');
  const late = await client(flooder);
  await eventually(() => late.ask('ping', 100));
  for (const one of flood) one.send('flood');
  expect((await (await client(freeAddress())).ask()).backend).toBe('a');
  expect(await quiet.ask()).toEqual(first);
});

test('a backend is sent to the relay once, however many shares and ports name it', async () => {
  const ports = [9000, 9001, 8443];
  const shares = Array.from({ length: 16 }, () => ({ weight: 1, backend: 'dns' }));
  const [a, b] = await Promise.all(['a', 'b'].map((name) => startUdpBackend(name)));
  const fixture = await startDataPlane([
    service('dns', [a]),
    ...ports.map((port) => udp(port, shares)),
  ]);
  const ask = jest.spyOn(RelayConnection.prototype, 'ask');
  await fixture.apply(service('dns', [b]));
  const sent = JSON.stringify(ask.mock.calls);
  ask.mockRestore();
  expect(sent.split(`"${b!.address}"`)).toHaveLength(2);
  for (const port of ports)
    expect((await (await UdpClient.open(fixture.port(port))).ask()).backend).toBe('b');
});

test('one new flow ends at most one that is in use, however far past its share a listener is', () => {
  const budget = { max: 900, used: 0, listeners: 2 };
  const table = new FlowTable(budget);
  const client = { address: '192.0.2.1' };
  for (let key = 0; table.makeRoom(client.address); key++)
    table.add({ ends: { key, client }, activeAt: Infinity, close: () => undefined });
  budget.used += 200;
  expect([table.size, table.makeRoom('192.0.2.2'), table.size]).toEqual([600, true, 599]);
});
