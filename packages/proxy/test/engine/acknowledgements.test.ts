// The data plane says that a change is live, or that it is Ready, only when HAProxy shows it.
import { createServer } from 'node:net';
import { join } from 'node:path';
import type { Route } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { readMap } from '../../src/haproxy/live/maps.ts';
import { Runtime } from '../../src/haproxy/live/runtime.ts';
import { askOnce, RuntimeSocket, scanOnce } from '../../src/haproxy/process/runtime-socket.ts';
import { backend, http, removed, route, tcp } from './entries.ts';
import { FAST_TICKS, freePortMap, startDataPlane, type Fixture } from './fixture.ts';

env.useCleanUp();

let web: env.Backend;

beforeAll(async () => {
  web = await env.startBackend('web');
});

const site = () => [http(), backend('web', [web]), route('web.test', 'web')];

describe('with 70 HTTP ports and 70 TCP ports', () => {
  const ports = (first: number) => Array.from({ length: 70 }, (_, index) => first + index);
  let proxy: Fixture;

  beforeAll(async () => {
    const portMap = await freePortMap();
    for (const port of [...ports(100), ...ports(200)]) portMap.set(port, await env.freePort());
    const listeners = [...ports(100).map(http), ...ports(200).map((port) => tcp(port, 'stream'))];
    const stream = backend('stream', [web], { protocol: 'tcp' });
    proxy = await startDataPlane([...site(), stream, ...listeners], { ...FAST_TICKS, portMap });
  });

  test('a route is added, protected and deleted, each by the time it is acknowledged', async () => {
    const answers = () =>
      Promise.all([100, 169].map((port) => proxy.answer(`http://new.test:${port}/`)));
    await proxy.apply(route('new.test', 'web'));
    expect(await answers()).toEqual(['web', 'web']);
    await proxy.apply(
      route('new.test', 'web', { policies: { access: { allow: ['192.0.2.0/24'] } } }),
    );
    expect(await answers()).toEqual([403, 403]);
    await proxy.apply(removed('routes', 'new.test'));
    expect(await answers()).toEqual([404, 404]);
    expect(await proxy.count('reloads')).toBe(0);
  });

  test.each(['routing-paths', 'routing-sites', 'routing-listeners', 'slots', 'connections'])(
    'drift in the %s map is repaired',
    async (name) => {
      const before = await proxy.count('drift_repairs');
      await proxy.ask(`clear map maps/${name}.map`);
      await env.eventually(async () => (await proxy.count('drift_repairs')) > before, {
        timeout: 15_000,
      });
      expect(await proxy.answer('http://web.test:169/')).toBe('web');
      expect(await proxy.answer('http://web.test:269/')).toBe('web');
    },
  );
});

test('a reply that ends early is an error, even at the end of a line', async () => {
  const path = join(env.scratchDirectory('cut'), 'worker.sock');
  let reply = '';
  const server = createServer((socket) => socket.once('data', () => socket.end(reply)));
  await new Promise<void>((resolve) => server.listen(path, resolve));
  env.onCleanUp(() => server.close());
  for (reply of ['', '0x1 key val', '0x1 key value\n']) {
    await expect(askOnce(path, 'show map any')).rejects.toThrow('ended');
    await expect(scanOnce(path, 'show map any', () => undefined)).rejects.toThrow('ended');
  }
});

test("HAProxy's complaint is not taken for the rows of a listing", async () => {
  const path = join((await startDataPlane(site())).directory, 'worker.sock');
  const runtime = new Runtime((await RuntimeSocket.open(path))!, path);
  env.onCleanUp(() => runtime.socket.close());
  await expect(readMap(runtime, 'maps/none.map')).rejects.toThrow('Unknown map');
  await expect(runtime.statistics('none 2 -1', () => undefined)).rejects.toThrow('No such proxy');
});

test('a port that HAProxy has stopped listening on is opened again', async () => {
  const proxy = await startDataPlane(site(), FAST_TICKS);
  await proxy.ask(`disable frontend port_${proxy.port(80)}`);
  await env.eventually(async () => (await proxy.count('drift_repairs')) === 1, { timeout: 15_000 });
  await env.eventually(async () => (await proxy.answer('http://web.test/')) === 'web');
});

test('a proxy that can bind none of its ports is not Ready until it can', async () => {
  const portMap = await freePortMap();
  const squatter = await env.listen(createServer(), '0.0.0.0', portMap.get(80)!);
  const proxy = await startDataPlane(site(), { ...FAST_TICKS, portMap });
  expect(proxy.plane.notReady()).toContain('EADDRINUSE');
  await squatter.stop();
  await env.eventually(() => proxy.plane.notReady() === undefined);
  expect(await proxy.answer('http://web.test/')).toBe('web');
});

test('a regex that HAProxy could not judge at first is still reported as refused', async () => {
  const matches: Route['matches'] = [{ path: { type: 'regex', value: '/a(?<=b*)' } }];
  const proxy = await startDataPlane([...site(), route('first.test', 'web', { matches })]);
  // A new worker has not cached the document.
  await proxy.apply(http(9000));
  await proxy.ask('clear map maps/routing-documents.map');
  await proxy.apply(route('second.test', 'web', { matches }));
  expect(proxy.refused().map(({ key }) => key)).toEqual(['first.test', 'second.test']);
});
