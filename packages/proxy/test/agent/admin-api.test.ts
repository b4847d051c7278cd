import { stat } from 'node:fs/promises';
import {
  ADMIN_PATHS,
  MAX_PUSH_BYTES,
  ProxyConfig,
  proxyState,
  type RawChange,
} from '@holdfast/config';
import { eventually, startProxy, useCleanUp } from '@holdfast/envtest';
import { AdminClient, configure, LISTENER, responding, route } from './admin-client.ts';

useCleanUp();

let proxy;
let manager;
const statusOf = async (host) => (await proxy.request(host)).status;
const hashAfter = (config, changes) => new ProxyConfig([...config.snapshot(), ...changes]).hash;

/** Entries whose digests XOR to zero, found among the first 257 by Gaussian elimination. */
function cancellingOut(entry: (n: number) => RawChange): RawChange[] {
  const basis: { digest: bigint; members: bigint }[] = [];
  for (let n = 0; ; n++) {
    let digest = BigInt(`0x${new ProxyConfig([entry(n)]).hash}`);
    let members = 1n << BigInt(n);
    for (const row of basis)
      if ((digest ^ row.digest) < digest)
        [digest, members] = [digest ^ row.digest, members ^ row.members];
    if (digest === 0n)
      return [...Array(n + 1).keys()].filter((at) => (members >> BigInt(at)) & 1n).map(entry);
    basis.push({ digest, members });
  }
}

beforeAll(async () => {
  proxy = await startProxy();
});
beforeEach(async () => {
  manager = await configure(proxy, responding('a.test', 201));
});

test('only its owner can open the socket', async () => {
  expect((await stat(`${proxy.stateDir}/admin.sock`)).mode & 0o777).toBe(0o600);
});

describe('a push', () => {
  test('is live by the time it is acknowledged', async () => {
    for (let status = 400; status < 420; status++) {
      const { body } = await manager.delta(responding('b.test', status));
      expect(await statusOf('b.test')).toBe(status);
      expect(proxyState.parse(body).hash).toBe(manager.config.hash);
    }
  });

  test('replaces everything if it is a snapshot, without a reload', async () => {
    const pids = proxy.haproxyPids();
    expect(pids).not.toEqual([]);
    await manager.snapshot([LISTENER, responding('b.test', 202)]);
    expect([await statusOf('a.test'), await statusOf('b.test')]).toEqual([404, 202]);
    expect(proxy.haproxyPids()).toEqual(pids);
  });

  test('can be repeated when its answer was lost', async () => {
    const changes = [responding('b.test', 202)];
    const push = { base: manager.config.hash, hash: hashAfter(manager.config, changes), changes };
    expect((await manager.push(push)).status).toBe(200);
    expect(await manager.push(push)).toMatchObject({ status: 200, body: { hash: push.hash } });
  });

  test('is applied even if its entries were crafted to leave the hash as it was', async () => {
    const { hash } = manager.config;
    const crafted = cancellingOut((n) => responding(`crafted-${n}.test`, 202));
    await manager.delta(...crafted);
    expect(manager.config.hash).toBe(hash);
    expect(await statusOf(crafted[0]![1])).toBe(202);
  });

  test('replaces crafted entries if it is a snapshot with the same hash', async () => {
    const honest = manager.config.snapshot();
    const crafted = cancellingOut((n) => responding(`crafted-${n}.test`, 202));
    await manager.delta(...crafted);
    await manager.snapshot(honest);
    expect(await statusOf(crafted[0]![1])).toBe(404);
  });

  test('that has much refused lists it all, in answers that a manager will read', async () => {
    const keys = [...Array(150).keys()].map((n) => String(n).padEnd(2048, '\u0001'));
    const { body } = await manager.delta(...keys.map((key) => ['newer', key, {}]));
    const listed = [...body.refused];
    expect(JSON.stringify(body).length).toBeLessThan(1024 * 1024);
    while (listed.length < body.refusedList.length) {
      const page = (await manager.send(`${ADMIN_PATHS.refused}?from=${listed.length}`)).body;
      expect(page.revision).toBe(body.refusedList.revision);
      listed.push(...page.refused);
    }
    expect(listed.map(({ key }) => key)).toEqual(keys);
    expect((await manager.send(`${ADMIN_PATHS.refused}?from=-1`)).status).toBe(400);
  });

  test.each(['base', 'hash'])('changes nothing if its %s is wrong', async (field) => {
    const changes = [responding('a.test', 202), responding('b.test', 202)];
    const push = { base: manager.config.hash, hash: hashAfter(manager.config, changes), changes };
    const reply = await manager.push({ ...push, [field]: 'f'.repeat(64) });
    expect(reply).toMatchObject({ status: 409, body: { error: 'hash-mismatch' } });
    expect((await manager.state()).hash).toBe(manager.config.hash);
    expect([await statusOf('a.test'), await statusOf('b.test')]).toEqual([201, 404]);
  });

  test('from a newer manager closes only the route that cannot be understood', async () => {
    const guarded = route('b.test', { type: 'respond', status: 200 }, { policies: { newer: {} } });
    const { body } = await manager.delta(guarded, ['newer', 'x', {}], responding('**', 202));
    expect(body.hash).toBe(manager.config.hash);
    expect(body.refused.map(({ key }) => key)).toEqual(['b.test', 'x']);
    expect([await statusOf('b.test'), await statusOf('c.test')]).toEqual([503, 202]);
    expect(await proxy.metric('holdfast_proxy_refused_entries')).toBe(2);

    const mended = await manager.delta(responding('b.test', 203), ['newer', 'x', null]);
    expect(mended.body.refused).toEqual([]);
  });
});

describe('fencing', () => {
  const fenced = { status: 403, body: { error: 'fenced' } };

  test('a claim ends the session before it', async () => {
    await new AdminClient(proxy).claim('successor');
    expect(await manager.delta(responding('a.test', 202))).toMatchObject(fenced);
    expect(await statusOf('a.test')).toBe(201);
  });

  test('a challenge read before the successor claimed is spent', async () => {
    const { challenge } = await manager.state();
    const successor = await new AdminClient(proxy).claim('successor');
    const claim = await manager.send(ADMIN_PATHS.session, { holder: 'deposed', challenge });
    expect(claim).toMatchObject(fenced);
    expect((await successor.snapshot([LISTENER])).status).toBe(200);
  });

  test('a push that waits its turn while its session ends is refused', async () => {
    const pids = proxy.haproxyPids();
    for (const pid of pids) process.kill(pid, 'SIGSTOP');
    const underWay = manager.delta(responding('b.test', 202));
    await eventually(async () => (await manager.state()).hash === null);
    const waiting = manager.delta(responding('a.test', 203));
    await new AdminClient(proxy).claim('successor');
    for (const pid of pids) process.kill(pid, 'SIGCONT');

    await underWay;
    expect(await waiting).toMatchObject(fenced);
    await proxy.serves('b.test', 202);
    expect(await statusOf('a.test')).toBe(201);
  });
});

describe('bad input', () => {
  const pushOf = (changes) =>
    `{"session":"${manager.session}","base":null,"hash":"${'0'.repeat(64)}","changes":${changes}}`;

  test.each([
    ['[["routes","a",{}],["routes","a",null]]', 'changes.1: an earlier change names the same'],
    ['[["routes","a"]]', 'changes.0'],
    ['[["routes","a",1e999]]', 'changes.0: a number is too large'],
    ['[["routes/a","b",{}]]', "changes.0: a table's name has no slash"],
    [`[["routes","a",${'['.repeat(40)}${']'.repeat(40)}]]`, 'nested more than 32 deep'],
    ['[["certificates","a",SECRET]]', 'JSON'],
  ])('%s is refused with its reason', async (changes, reason) => {
    const { status, body } = await manager.send(ADMIN_PATHS.config, pushOf(changes));
    expect([status, body.error]).toEqual([400, 'bad-request']);
    expect(body.message).toContain(reason);
    expect(`${body.message} ${proxy.log}`).not.toContain('SECRET');
  });

  test('a body over the limit is refused before it is read', async () => {
    const headers = { 'content-length': MAX_PUSH_BYTES + 1 };
    expect(await manager.send(ADMIN_PATHS.config, '{', headers)).toEqual({
      status: 413,
      body: { error: 'bad-request', message: `the body is over ${MAX_PUSH_BYTES} bytes` },
    });
  });
});
