// The agent's lookups, with a network that the tests answer for.
import { Writable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Backend } from '@holdfast/config';
import { makeCa } from '@holdfast/envtest';
import { createLogger } from '@holdfast/telemetry';
import { usableAddresses } from '../../src/haproxy/lookups/dns.ts';
import { Lookups } from '../../src/haproxy/lookups/lookups.ts';
import { Wanted } from '../../src/haproxy/wanted/wanted.ts';
import { authority, backend, removed } from './entries.ts';

/** Lookups for a namespace whose name begins with `dead` hang until `failAll`. */
function setUp(protocol: Backend['protocol'] = 'http1') {
  const wanted = new Wanted({ threads: 1, portMap: new Map(), hasQuic: () => false });
  const asked: string[] = [];
  const hanging: (() => void)[] = [];
  const sleeping: (() => void)[] = [];
  const stream = new Writable({ write: (_line, _encoding, done) => done() });
  const lookups = new Lookups({
    backends: wanted.backends,
    clock: { now: () => 0, sleep: () => new Promise((resolve) => sleeping.push(resolve)) },
    logger: createLogger({ level: 'error', format: 'json', stream }),
    onNewAnswer: () => undefined,
    ask({ asker }) {
      asked.push(asker.backend);
      if (!asker.namespace.startsWith('dead')) return Promise.resolve(undefined);
      return new Promise((_, reject) => hanging.push(() => reject(new Error('no answer'))));
    },
  });
  let made = 0;
  const release = (waiting: (() => void)[]) => {
    for (const each of waiting.splice(0)) each();
    return nextTurn();
  };
  return {
    wanted,
    lookups,
    asked,
    hanging,
    failAll: () => release(hanging),
    /** Adds backends, and gives whether the change had to wait until its patience ran out. */
    add: async (namespace: string, count = 1) => {
      const changes = Array.from({ length: count }, () => {
        const name = `${namespace}-${made++}`;
        const at = { address: protocol === 'http1' ? `${name}.test` : '10.99.0.2', port: made };
        return backend(name, [at], { protocol, source: { kind: 'Service', namespace, name } });
      });
      wanted.update(changes);
      const waited = await Promise.race([lookups.askNew().then(() => false), nextTurn(true)]);
      await release(sleeping);
      return waited;
    },
  };
}

function serverCount({ backends }: Wanted) {
  backends.settle();
  return [...backends.targets.current.values()][0]?.servers.byName.size;
}

test.each(['http1', 'http2'] as const)(
  "a tenant's dead names and endpoints delay no other's (%s)",
  async (protocol) => {
    const { add, asked, hanging } = setUp(protocol);
    await add('dead', 500);
    expect(hanging.length).toBeLessThanOrEqual(32);
    expect(await add('bystander')).toBe(false);
    expect(asked).toContain('bystander-500');
  },
);

test('names that have failed leave room for others, in however many namespaces', async () => {
  const { add, lookups, hanging, failAll } = setUp();
  for (let index = 0; index < 40; index++) await add(`dead${index}`);
  while (hanging.length > 0) await failAll();
  lookups.refresh();
  await nextTurn();
  expect(hanging.length).toBeGreaterThan(0);
  expect(await add('bystander')).toBe(false);
});

test('changes do not wait again for a namespace whose lookups are overdue', async () => {
  const { add, hanging, failAll } = setUp();
  expect([await add('dead'), await add('dead')]).toEqual([true, false]);
  while (hanging.length > 0) await failAll();
  expect(await add('dead')).toBe(true);
});

test('a lookup is dropped if its backend goes before its turn comes', async () => {
  const { add, wanted, asked, hanging, failAll } = setUp();
  await add('dead', 50);
  wanted.update([removed('backends', 'dead-49')]);
  while (hanging.length > 0) await failAll();
  expect(asked).toHaveLength(49);
});

test.each([
  ...['127.0.0.1', '127.9.9.9', '0.0.0.0', '0.1.2.3', '169.254.1.1', '::', '::1', 'fe80::1'],
  ...['febf::1', '::ffff:127.0.0.1', '::ffff:169.254.1.1'],
])('no name may lead to %s', (address) => {
  expect(usableAddresses([address])).toBe('local');
  expect(usableAddresses([address, 'fd99::1'])).toEqual(['fd99::1']);
});

describe('with health checks', () => {
  const healthCheck = {
    request: { type: 'connect' },
    intervalMs: 100,
    timeoutMs: 100,
    healthyAfter: 1,
    unhealthyAfter: 1,
  } as const;
  const pods = (length: number) =>
    Array.from({ length }, (_, n) => ({ address: `10.99.0.${n + 1}`, port: 80 }));

  test('a pod that has yet to be checked does not get the traffic of all that fail', () => {
    const { wanted } = setUp();
    wanted.update([backend('web', pods(10), { tuning: { healthCheck, origins: {} } })]);
    const [unchecked, ...others] = wanted.backends.lookups.all();
    for (const open of others) wanted.backends.setAnswer(open, 'failing');
    expect(serverCount(wanted)).toBe(10);
    wanted.backends.setAnswer(unchecked!, 'passing');
    expect(serverCount(wanted)).toBe(1);
  });

  test("pods that failed leave room for others' checks, in however many namespaces", async () => {
    const { wanted, lookups, asked } = setUp();
    const inNamespace = (name: string, count: number) =>
      backend(name, pods(count), {
        source: { kind: 'Service', namespace: name, name },
        tuning: { healthCheck, origins: {} },
      });
    wanted.update([1, 2, 3, 4].map((n) => inNamespace(`dead${n}`, 70)));
    for (const open of wanted.backends.lookups.all()) wanted.backends.setAnswer(open, 'failing');
    lookups.checkHealth();
    lookups.checkHealth();
    wanted.update([inNamespace('bystander', 1)]);
    lookups.checkHealth();
    await nextTurn();
    expect(asked).toContain('bystander');
  });
});

test('endpoints that are known by a URI keep serving while a renewed CA is tried on them', () => {
  const { wanted } = setUp();
  const subjectAltNames = [{ type: 'uri', value: 'spiffe://cluster.test/api' } as const];
  const tls = { verify: { by: 'authority', authority: 'ca' } as const, subjectAltNames };
  wanted.update([
    authority('ca', makeCa()),
    backend('api', [{ address: '10.99.0.1', port: 443 }], { tls }),
  ]);
  for (const open of wanted.backends.lookups.takeNew()) wanted.backends.setAnswer(open, {});
  expect(serverCount(wanted)).toBe(1);
  wanted.update([authority('ca', makeCa())]);
  expect(serverCount(wanted)).toBe(1);
  expect(wanted.backends.lookups.takeNew()).toHaveLength(1);
});
