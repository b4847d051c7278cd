import { execFileSync } from 'node:child_process';
import { constants, copyFile, readFile, rm, writeFile } from 'node:fs/promises';
import {
  eventually,
  inRepository,
  onCleanUp,
  openWebSocket,
  scratchDirectory,
  startBackend,
  startProxy,
  startTraffic,
  useCleanUp,
} from '@holdfast/envtest';
import { AdminClient, configure, forwarding, LISTENER, responding } from './admin-client.ts';

useCleanUp();

const stateFile = (proxy) => `${proxy.stateDir}/config.state`;
const saved = (proxy) =>
  eventually(async () => (await proxy.metric('holdfast_proxy_state_saved')) === 1);

async function killBoth(proxy) {
  await proxy.kill();
  await proxy.killHaproxy();
}

test('a killed agent drops no connection, and adopts its HAProxy when it returns', async () => {
  const proxy = await startProxy();
  const manager = await configure(proxy, ...forwarding('a.test', await startBackend('a')));
  await saved(proxy);
  const webSocket = await openWebSocket(proxy.target('a.test'));
  const traffic = startTraffic(proxy.target('a.test'));

  await proxy.kill();
  expect((await proxy.request('a.test')).status).toBe(200);
  await proxy.restart();
  await proxy.until('/readyz');
  // The access log's filter shares this descriptor, and would end on a write that does not wait.
  const [, flags] = /^flags:\s*(\d+)/m.exec(await readFile(`/proc/${proxy.pid}/fdinfo/1`, 'utf8'));
  expect(parseInt(flags, 8) & constants.O_NONBLOCK).toBe(0);

  expect((await manager.state()).hash).toBe(manager.config.hash);
  expect((await manager.snapshot()).status).toBe(403);
  await manager.claim();
  expect((await manager.delta(responding('b.test', 202))).status).toBe(200);
  expect((await proxy.request('b.test')).status).toBe(202);
  expect(await webSocket.echo('still here')).toBe('still here');
  expect((await traffic.stop()).failures).toEqual([]);
});

test('with agent and HAProxy killed, the last good config is served with no manager', async () => {
  const proxy = await startProxy();
  const manager = await configure(proxy, responding('a.test', 201));
  await manager.delta(responding('b.test', 202), ['routes', 'a.test', null]);
  await saved(proxy);
  await killBoth(proxy);
  await proxy.restart();
  await proxy.until('/readyz');
  expect((await proxy.request('a.test')).status).toBe(404);
  expect((await proxy.request('b.test')).status).toBe(202);
});

// The fixture stands for files on users' disks: never regenerate it.
test('a state file of format 1, with a torn last commit, is served', async () => {
  const proxy = await startProxy();
  await proxy.kill();
  await copyFile(
    inRepository('packages/proxy/test/state/fixtures/format-1.state'),
    stateFile(proxy),
  );
  await proxy.restart();
  await proxy.until('/readyz');
  expect(await new AdminClient(proxy).state()).toMatchObject({
    hash: '6eb81f8a74681a93bd5d3147d42049e57a13a3eac73c4f1005d5bfd579eb7ff0',
    refused: [],
  });
  const replies = ['empty', 'added', 'removed'].map((name) => proxy.request(`${name}.test`));
  expect((await Promise.all(replies)).map(({ status }) => status)).toEqual([503, 301, 404]);
});

test('no part of a damaged state file is served, and a snapshot mends it', async () => {
  const proxy = await startProxy();
  const manager = await configure(proxy, responding('a.test', 201));
  await manager.delta(responding('b.test', 202));
  await saved(proxy);
  await killBoth(proxy);
  const text = await readFile(stateFile(proxy), 'utf8');
  await writeFile(stateFile(proxy), text.replace('"status":202', '"status":203'));
  await proxy.restart();

  const errors = () => proxy.metric('holdfast_proxy_state_errors_total', { operation: 'read' });
  await eventually(async () => (await errors()) === 1);
  expect(await proxy.probe('/readyz')).toMatchObject({ status: 503, body: 'no config yet\n' });
  await expect(proxy.request('a.test')).rejects.toThrow('ECONNREFUSED');

  await manager.claim();
  expect((await manager.delta(responding('c.test', 203))).status).toBe(409);
  expect((await manager.snapshot()).status).toBe(200);
  expect((await proxy.request('b.test')).status).toBe(202);
});

test('a config that HAProxy cannot start with goes live by itself once it can', async () => {
  const stateDir = scratchDirectory('proxy');
  const obstacle = `${stateDir}/haproxy`;
  await writeFile(obstacle, 'where a directory belongs');
  const proxy = await startProxy({ stateDir });
  const manager = await new AdminClient(proxy).claim();

  const reply = await manager.snapshot([LISTENER, responding('a.test', 201)]);
  expect(reply).toMatchObject({ status: 503, body: { error: 'not-applied' } });
  expect((await manager.state()).hash).toBeNull();
  expect((await proxy.probe('/readyz')).status).toBe(503);
  await expect(readFile(stateFile(proxy))).rejects.toThrow('ENOENT');

  await rm(obstacle);
  await proxy.until('/readyz');
  await saved(proxy);
  expect((await manager.state()).hash).toBe(manager.config.hash);
});

test('a full disk is reported, stops no change, and is caught up with later', async () => {
  const proxy = await startProxy();
  await proxy.kill();
  // The mount is seen only inside the namespaces that the tests run in.
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=8m', 'small', proxy.stateDir]);
  onCleanUp(() => execFileSync('umount', ['--lazy', proxy.stateDir]));
  await proxy.restart();
  const manager = await configure(proxy);
  await saved(proxy);
  const ballast = `${proxy.stateDir}/ballast`;
  await expect(writeFile(ballast, Buffer.alloc(9 << 20))).rejects.toThrow('ENOSPC');

  for (let index = 0; index < 30; index++) {
    expect((await manager.delta(responding(`r${index}.test`, 202))).status).toBe(200);
    expect((await proxy.request(`r${index}.test`)).status).toBe(202);
  }
  const errors = () => proxy.metric('holdfast_proxy_state_errors_total', { operation: 'write' });
  await eventually(async () => (await errors())! > 0);
  expect(await proxy.metric('holdfast_proxy_state_saved')).toBe(0);
  expect((await proxy.probe('/readyz')).status).toBe(200);

  await rm(ballast);
  await saved(proxy);
  await killBoth(proxy);
  await proxy.restart();
  await proxy.serves('r29.test', 202);
});
