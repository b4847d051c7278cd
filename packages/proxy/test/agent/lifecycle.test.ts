import { readdir, readFile, writeFile } from 'node:fs/promises';
import {
  eventually,
  freePort,
  inRepository,
  openWebSocket,
  request,
  runHoldfast,
  scratchDirectory,
  startBackend,
  startProxy,
  useCleanUp,
} from '@holdfast/envtest';
import { AdminClient, configure, forwarding, responding } from './admin-client.ts';

useCleanUp();

test('is alive but not Ready until it has a config, and stops cleanly without one', async () => {
  const proxy = await startProxy();
  expect(await proxy.probe('/readyz')).toMatchObject({ status: 503, body: 'no config yet\n' });
  expect(await proxy.metric('holdfast_ready')).toBe(0);
  expect(await proxy.stop()).toBe(0);

  await proxy.restart();
  await configure(proxy, responding('a.test', 201));
  expect((await proxy.probe('/readyz')).status).toBe(200);
  expect(await proxy.metric('holdfast_ready')).toBe(1);
  expect(await proxy.metric('holdfast_proxy_config_entries', { table: 'routes' })).toBe(1);
  expect(await proxy.metric('holdfast_proxy_pushes_total', { result: 'applied' })).toBe(1);
});

test('never loads the Kubernetes client', async () => {
  // The bundle wraps each module in a function named after its file, and coverage counts the calls.
  const reports = scratchDirectory('coverage');
  const proxy = await startProxy({ env: { NODE_V8_COVERAGE: reports } });
  await configure(proxy);
  await proxy.stop();
  const [report] = await readdir(reports);
  const { result } = JSON.parse(await readFile(`${reports}/${report}`, 'utf8'));
  const { functions } = result.find(({ url }) => url.endsWith('dist/main.js'));
  const loaded = functions.filter(({ ranges }) => ranges[0].count > 0).map((f) => f.functionName);

  expect(loaded).toContain('packages/proxy/src/agent.ts');
  expect(loaded.filter((name) => /client-node|packages\/kube\//.test(name))).toEqual([]);
});

test('goes on when its log cannot be written', async () => {
  const program = `${scratchDirectory('full')}/holdfast.mjs`;
  const lines = [
    "import { closeSync, openSync } from 'node:fs';",
    "closeSync(2), openSync('/dev/full', 'w');",
    `await import('${inRepository('dist/holdfast.js')}');`,
  ];
  await writeFile(program, lines.join('\n'));
  const proxy = await startProxy({ program });
  await configure(proxy, responding('a.test', 201));
  expect((await proxy.request('a.test')).status).toBe(201);
  expect(proxy.log).toBe('');
});

test('an empty host listens on IPv4 and IPv6', async () => {
  const proxy = await startProxy();
  const port = await freePort();
  await proxy.stop();
  void runHoldfast(['proxy', '--state-dir', proxy.stateDir, '--admin', proxy.admin], {
    HOLDFAST_LISTEN: `:${port}`,
  });
  for (const address of ['10.99.0.1', '::1']) {
    expect((await eventually(() => request({ address, port, path: '/healthz' }))).status).toBe(200);
  }
});

describe('on SIGTERM', () => {
  test('it is not Ready, yet serves and takes changes for the shutdown delay', async () => {
    const proxy = await startProxy({ args: ['--shutdown-delay', '10m'] });
    const manager = await configure(proxy);
    proxy.signal('SIGTERM');
    await eventually(async () => (await proxy.probe('/readyz')).body === 'shutting down\n');
    expect((await manager.delta(responding('a.test', 201))).status).toBe(200);
    expect((await proxy.request('a.test')).status).toBe(201);
  });

  test('it lets a request finish, then stops HAProxy and exits 0', async () => {
    const proxy = await startProxy();
    const backend = await startBackend('a');
    await configure(proxy, ...forwarding('a.test', backend));
    const slow = proxy.request('a.test', { headers: { 'x-echo-delay': '1500' } });
    await eventually(() => backend.requests.length > 0);
    expect(await proxy.stop()).toBe(0);
    expect((await slow).status).toBe(200);
    await eventually(() => proxy.haproxyPids().length === 0);
  });

  test('it saves a change that was under way', async () => {
    const proxy = await startProxy();
    const manager = await configure(proxy);
    const signalHaproxy = (name) => proxy.haproxyPids().forEach((pid) => process.kill(pid, name));
    signalHaproxy('SIGSTOP');
    const pushed = manager.delta(responding('late.test', 201));
    await eventually(async () => expect(await manager.state()).toMatchObject({ hash: null }));
    proxy.signal('SIGTERM');
    await eventually(async () => (await proxy.probe('/readyz')).body === 'shutting down\n');
    signalHaproxy('SIGCONT');
    expect((await pushed).status).toBe(200);
    expect(await proxy.exited).toBe(0);
    await proxy.restart();
    await proxy.until('/readyz');
    expect((await proxy.request('late.test')).status).toBe(201);
  });

  test('it cuts a connection that outlasts the drain timeout', async () => {
    const proxy = await startProxy({ args: ['--drain-timeout', '500ms'] });
    await configure(proxy, ...forwarding('a.test', await startBackend('a')));
    const { socket } = await openWebSocket(proxy.target('a.test'));
    expect(await proxy.stop()).toBe(0);
    await eventually(() => socket.readyState === socket.CLOSED);
  });
});

describe('it refuses to start', () => {
  const start = (stateDir, admin, ...more) =>
    runHoldfast(['proxy', '--state-dir', stateDir, '--admin', admin, ...more]);

  test("on another agent's state directory or socket, and leaves that agent alone", async () => {
    const proxy = await startProxy();
    const { config } = await configure(proxy, responding('a.test', 201));
    const other = scratchDirectory('other');
    expect(await start(proxy.stateDir, `unix:${other}/admin.sock`)).toEqual({
      code: 1,
      output: expect.stringContaining(`another agent is using ${proxy.stateDir}`),
    });
    expect(await start(other, proxy.admin)).toEqual({
      code: 1,
      output: expect.stringContaining('another process is listening there'),
    });
    expect((await new AdminClient(proxy).state()).hash).toBe(config.hash);
    expect((await proxy.request('a.test')).status).toBe(201);
  });

  test('rather than replace a file with its socket', async () => {
    const directory = scratchDirectory('proxy');
    await writeFile(`${directory}/notes`, 'keep me');
    const { code, output } = await start(directory, `unix:${directory}/notes`);
    expect([code, output]).toEqual([1, expect.stringContaining('it is not a socket')]);
    expect(await readFile(`${directory}/notes`, 'utf8')).toBe('keep me');
  });

  test.each([
    [['--admin', '127.0.0.1:0'], 'needs mutual TLS'],
    [['--admin-tls-dir', 'tls'], 'is for --admin HOST:PORT'],
    [['--port-map', '80'], 'Use PORT=PORT'],
    [['--port-map', '80=8080,443=8080'], 'names a port twice'],
    [['--port-map', '80=8080,80=8081'], 'names a port twice'],
    [['--threads', '0'], 'from 1 to 64'],
    [['--shutdown-delay', 'soon'], 'Use a duration'],
  ])('with %j', async (flags, reason) => {
    const directory = scratchDirectory('proxy');
    const { code, output } = await start(directory, `unix:${directory}/admin.sock`, ...flags);
    expect([code, output]).toEqual([2, expect.stringContaining(reason)]);
  });
});
