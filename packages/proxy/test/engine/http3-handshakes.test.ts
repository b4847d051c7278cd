import { execFile } from 'node:child_process';
import { release } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual, promisify } from 'node:util';
import * as env from '@holdfast/envtest';
import { createLogger } from '@holdfast/telemetry';
import { fullSockets, ofLargestClient } from '../../src/haproxy/quic/crowding.ts';
import { HandshakeGuard } from '../../src/haproxy/quic/handshake-guard.ts';
import { backend, certificate, https, settings, udp } from './entries.ts';
import { startDataPlane, type Fixture } from './fixture.ts';
import {
  describeQuic,
  http3,
  siteOf,
  startCurl,
  startDeafPath,
  startPatientBackend,
  startSharedPath,
  startSlowPath,
} from './quic.ts';

env.useCleanUp();

let web: env.Backend;
const site = () => siteOf(web);

beforeAll(async () => {
  web = await env.startBackend('web');
});

const statusOverQuic = (url: string, more: Partial<env.Http3Options>, at: Fixture) =>
  env.requestHttp3({ ...at.target(url), ...more }).then(
    ({ status }) => status,
    () => 'failed',
  );

describeQuic("a port's QUIC connections", () => {
  test('leave room for the TCP ports', async () => {
    const own = await startDataPlane([http3(), ...site()], { maxConnections: 32 });
    const before = web.requests.length;
    // Each client stays connected for the minute between its two requests.
    for (let clients = 0; clients < 36; clients++) {
      const flags = [
        '--interface',
        `127.0.1.${clients + 1}`,
        '--rate',
        '1/m',
        '--no-buffer',
        '--write-out',
        '%{stderr}done\n',
      ];
      const curl = startCurl(own.target('https://a.test/'), ...flags, 'https://a.test/');
      await env.eventually(() => curl.log.includes('done'), { interval: 5 });
    }
    expect(web.requests.length - before).toBe(32);
    await env.eventually(async () => expect(await own.answer('http://a.test/')).toBe('web'));
  });
});

describeQuic('unfinished handshakes', () => {
  const gauge = async ({ registry }: Fixture, name: string, labels = {}) => {
    const { values } = await registry.getSingleMetric(`holdfast_proxy_quic_${name}`)!.get();
    return values.find((one) => isDeepStrictEqual(one.labels, labels))?.value;
  };

  /** Resolves once HAProxy has answered the client's hello. It gives the handshake up 2 s later. */
  async function stallHandshake(at: Fixture) {
    const path = await startSlowPath(at.port(443));
    startCurl({ ...at.target('https://a.test/'), ...path.door });
    await env.eventually(() => path.held.length > 0);
  }

  test('while the slots are full, a metric shows it and clients fall back to TCP', async () => {
    const own = await startDataPlane([http3(), ...site()], { maxConnections: 40 });
    const handshakes = (family: string) => gauge(own, 'handshakes', { port: 443, family });
    const versionUsed = async (address: string) => {
      const [curl, ...flags] = env.http3Command({ ...own.target('https://a.test/'), address });
      const { stdout } = await promisify(execFile)(curl, [
        ...flags.map((flag) => (flag === '--http3-only' ? '--http3' : flag)),
        ...['--output', '/dev/null', '--write-out', '%{response_code} over %{http_version}'],
      ]);
      return stdout;
    };
    await Promise.all([stallHandshake(own), stallHandshake(own)]);
    // The slots are full before and after, so no request waited for one to be free.
    expect(await handshakes('ipv4')).toBe(2);
    const [fallenBack, overTcp, overIpv6] = await Promise.all([
      versionUsed('127.0.0.1'),
      own.answer('https://a.test/'),
      statusOverQuic('https://a.test/', { address: '::1' }, own),
    ]);
    expect([fallenBack, overTcp, overIpv6]).toEqual(['200 over 2', 'web', 200]);
    expect([await handshakes('ipv4'), await handshakes('ipv6')]).toEqual([2, 0]);
    expect(await gauge(own, 'handshake_limit', { port: 443 })).toBe(2);
  });

  // HAProxy 3.2 does not let them drain.
  const testDraining = env.haproxyAtLeast('3.2') ? test.skip : test;
  testDraining(
    'one that its client has closed is counted while it drains, and an open connection is not',
    async () => {
      const { waiting, changes } = await startPatientBackend();
      const own = await startDataPlane([http3(), ...site(), ...changes], { maxConnections: 400 });
      startCurl({ ...own.target('https://patient.test/'), timeout: 60_000 });
      await env.eventually(() => waiting.length === 1);
      const isDraining = async () => (await own.ask('show quic oneline all')).includes(' DRAIN ');
      // Draining is brief, so it may take several clients to see it before and after the count.
      const [count] = await env.eventually(async () => {
        // This client does not trust the certificate.
        await startCurl(own.target('https://a.test/'), '--no-insecure').exited;
        const wasDraining = await isDraining();
        const seen = await gauge(own, 'handshakes', { port: 443, family: 'ipv4' });
        const isSure = wasDraining && (await isDraining());
        await env.eventually(async () => !(await isDraining()));
        return isSure && [seen];
      });
      expect(count).toBe(1);
    },
  );

  test('more ports do not give them more of the connections that TCP needs', async () => {
    const more = [8443, 9000].map((port) => https('**', [], { port }));
    const own = await startDataPlane([http3(), ...site(), ...more], { maxConnections: 96 });
    const paths = await Promise.all([1, 2, 3].map(() => startSlowPath(own.port(443))));
    for (const { door } of paths) startCurl({ ...own.target('https://a.test/'), ...door });
    await env.eventually(() => paths.filter(({ held }) => held.length > 0).length >= 2);
    // With the port alone there would be six slots.
    expect(await statusOverQuic('https://a.test/', { timeout: 300 }, own)).toBe('failed');
    expect(await gauge(own, 'handshakes', { port: 443, family: 'ipv4' })).toBe(2);
    expect(await statusOverQuic('https://a.test:8443/', {}, own)).toBe(200);
  });

  describe('of one address that takes all slots', () => {
    const options = { maxConnections: 40, tickMs: 100 };
    const blocks = (at: Fixture) => gauge(at, 'blocked_clients_total', { port: 443 });

    /** Keeps beginning handshakes that HAProxy gives up after 2 s, until the address has had this many blocks. */
    async function crowd(at: Fixture, from: string, times = 3) {
      const clients: env.Child[] = [];
      await env.eventually(
        async () => {
          const { door } = await startSlowPath(at.port(443), from);
          clients.push(startCurl({ ...at.target('https://a.test/'), ...door }));
          return (await blocks(at))! >= times;
        },
        { interval: 100, timeout: 30_000 },
      );
      await Promise.all(clients.map((client) => client.stop()));
    }

    async function openPath(at: Fixture, from: string) {
      const path = await startSlowPath(at.port(443), from);
      path.release();
      return path.door;
    }

    test.each([
      ['127.0.0.9', '127.0.0.1', 'ipv4'],
      ['::1', '127.0.0.1', 'ipv6'],
    ])(
      '%s gets no new ones for a while, and keeps its open connections',
      async (from, other, family) => {
        const { waiting, changes } = await startPatientBackend();
        const own = await startDataPlane([http3(), ...site(), ...changes], options);
        const open = startCurl({
          ...own.target('https://patient.test/'),
          ...(await openPath(own, from)),
          timeout: 30_000,
        });
        await env.eventually(() => waiting.length === 1);
        await crowd(own, from);
        await env.eventually(
          async () => (await gauge(own, 'handshakes', { port: 443, family })) === 0,
        );

        const blocked = { ...(await openPath(own, from)), timeout: 500 };
        expect(await statusOverQuic('https://a.test/', blocked, own)).toBe('failed');
        expect(await statusOverQuic('https://a.test/', { address: other }, own)).toBe(200);
        // More than the server may send without hearing from the client.
        const line = 'x'.repeat(500_000);
        waiting[0]!.end(`${line}\n`);
        await env.eventually(() => open.log === line);

        const again = { ...(await openPath(own, from)), timeout: 30_000 };
        expect(await statusOverQuic('https://a.test/', again, own)).toBe(200);
      },
    );

    test('it is blocked though each of them has ended by the next look', async () => {
      const own = await startDataPlane([http3(), ...site()], { ...options, tickMs: 2500 });
      await crowd(own, '127.0.0.9', 1);
      const blocked = { ...(await openPath(own, '127.0.0.9')), timeout: 500 };
      expect(await statusOverQuic('https://a.test/', blocked, own)).toBe('failed');
      expect(await statusOverQuic('https://a.test/', { timeout: 30_000 }, own)).toBe(200);
    });

    // An older Linux may go on giving the datagrams to HAProxy's socket.
    const prefersNewerSocket = release().localeCompare('6.13', 'en', { numeric: true }) >= 0;
    (prefersNewerSocket ? test : test.skip)(
      'it is stopped though it sends them all from one port',
      async () => {
        const own = await startDataPlane([http3(), ...site()], options);
        const door = await startSharedPath(own.port(443), '127.0.0.9');
        const flooding = (condition: () => unknown) =>
          env.eventually(
            () => {
              startCurl({ ...own.target('https://a.test/'), ...door, timeout: 500 });
              return condition();
            },
            { interval: 100, timeout: 30_000 },
          );
        await flooding(() => own.log.some((line) => line.includes('its open connections too')));
        await flooding(
          async () => (await gauge(own, 'handshakes', { port: 443, family: 'ipv4' })) === 0,
        );
      },
    );

    test('it is blocked though none of them needed a Retry', async () => {
      // A client that has only the start of a long certificate acknowledges it, which proves its address.
      const names = Array.from({ length: 100 }, (_, index) => `name-${index}.a.test`);
      const long = certificate('long', env.makeCertificate(['a.test', ...names]));
      const own = await startDataPlane([http3(), ...site(), long, https('**', ['long'])], options);
      const statistics = () => own.ask('show stat -1 1 -1 typed');
      for (const count of [1, 2]) {
        startCurl({ ...own.target('https://a.test/'), ...(await startDeafPath(own.port(443))) });
        await env.eventually(
          async () =>
            (await gauge(own, 'handshakes', { port: 443, family: 'ipv4' })) === count &&
            !/quic_half_open_conn\S*:[1-9]\d*$/m.test(await statistics()),
        );
      }
      expect(await statistics()).not.toMatch(/quic_retry_sent\S*:[1-9]\d*$/m);
      await env.eventually(async () => (await blocks(own))! > 0);
    });

    test('its block does not keep the port from a udp listener', async () => {
      const own = await startDataPlane([http3(), ...site()], options);
      await crowd(own, '127.0.0.9');
      const dns = backend('dns', [await env.startUdpBackend('dns')], { protocol: 'udp' });
      await own.apply(settings({}), dns, udp(443, 'dns'));
      expect(own.refused()).toEqual([]);
    });
  });
});

test.each([
  ['a busy NAT on a port with room', { a: 59 }, []],
  [
    'many addresses on a full port',
    Object.fromEntries(Array.from({ length: 16 }, (_, index) => [`client-${index}`, 4])),
    [],
  ],
  ['only the largest on a full port', { a: 20, b: 33, c: 7 }, ['b']],
])('who crowds 64 slots: %s', (_, counts, expected) => {
  const all = Object.entries(counts).flatMap(([client, count]) =>
    Array(count).fill({ local: 'proxy', bound: 443, family: 'ipv4', client, isHandshake: true }),
  );
  const found = [...fullSockets(all, 64).values()].flatMap((taken) => ofLargestClient(taken, 64));
  expect([...new Set(found.map(({ client }) => client))]).toEqual(expected);
});

describe('the blocks of one address', () => {
  /** The looks that ended in a block, if the address has all slots at those that `isFull` names. */
  async function blockedAt(total: number, isFull: (look: number) => boolean, finishedBy?: string) {
    const socket = { local: '127.0.0.1', bound: env.place({}).port, family: 'ipv4' } as const;
    const handshake = { ...socket, client: '127.0.0.9', clientPort: 1, isHandshake: true };
    const finished = finishedBy ? [{ ...handshake, client: finishedBy, isHandshake: false }] : [];
    const blocked: number[] = [];
    let look = 0;
    const guard = new HandshakeGuard({
      worker: () => ({
        quicPorts: [socket.bound],
        estimateQuicHandshakes: () => Promise.resolve(2),
        quicConnections: () =>
          Promise.resolve([...Array(isFull(++look) ? 2 : 1).fill(handshake), ...finished]),
      }),
      slots: () => 2,
      clock: { now: () => 0 },
      onBlocked: () => blocked.push(look),
      logger: createLogger({ level: 'error', format: 'json', stream: process.stderr }),
    });
    env.onCleanUp(() => guard.release());
    // Opening a socket for a numeric address takes no turn of the event loop.
    for (let tick = 0; tick < total; tick++) {
      guard.tick();
      await setImmediate();
    }
    expect(look).toBe(total);
    return blocked;
  }

  test('there is none for bursts that one look sees', async () => {
    expect(await blockedAt(20, (look) => look % 2 === 0)).toEqual([]);
  });

  test('there is none for bursts of three looks from a NAT whose clients finish', async () => {
    expect(await blockedAt(30, (look) => look % 6 < 3, '127.0.0.9')).toEqual([]);
  });

  test('one that finishes is not saved by a dip at every third look', async () => {
    expect(await blockedAt(10, (look) => look % 3 !== 0, '127.0.0.9')).toEqual([8]);
  });

  test('one that finishes is given longer only before its first', async () => {
    expect(await blockedAt(25, (look) => look <= 4 || look > 20, '127.0.0.9')).toEqual([4, 22]);
  });

  test.each([
    ['its own', '127.0.0.9', 4],
    ["another address's", '127.0.0.8', 2],
  ])('beside %s finished connections, the first comes at a set look', async (_, by, look) => {
    expect(await blockedAt(look, () => true, by)).toEqual([look]);
  });

  test('last 4, 16 and then 60 ticks while it goes on', async () => {
    expect(await blockedAt(150, () => true)).toEqual([2, 6, 22, 82, 142]);
  });

  test('are short again after a quiet minute', async () => {
    expect(await blockedAt(95, (look) => look <= 6 || look > 85)).toEqual([2, 6, 87, 91]);
  });
});
