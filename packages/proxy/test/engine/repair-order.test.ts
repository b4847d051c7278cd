import * as env from '@holdfast/envtest';
import { jest } from '@jest/globals';
import { Runtime } from '../../src/haproxy/live/runtime.ts';
import { backend, http, route } from './entries.ts';
import { startDataPlane } from './fixture.ts';

env.useCleanUp();
afterEach(() => jest.restoreAllMocks());

test('a change that meets a refused command still reaches the maps in its safe order', async () => {
  const [open, secret] = [await env.startBackend('open'), await env.startBackend('secret')];
  const version = (to, range) => [
    ['policies', 'list', { access: { allow: [range] } }],
    route('shop.test', to, { uses: ['list'] }),
  ];
  const proxy = await startDataPlane([
    http(),
    backend('open', [open]),
    backend('secret', [secret]),
    ...version('secret', '192.0.2.0/24'),
  ]);
  // Drift: the server that the change is about to add is there already.
  const extra = await env.startBackend('open');
  await proxy.apply(backend('open', [open, extra]));
  const row = (await proxy.ask('show servers state'))
    .split('\n')
    .find((line) => line.includes(` ${extra.address} `));
  const [, slot, , name] = row.split(' ');
  const later = await env.startBackend('open');
  const [address, laterAddress] = [extra, later].map((one) => `${one.address}:${one.port}`);
  await proxy.ask(`add server ${slot}/${name.replace(address, laterAddress)} ${laterAddress}`);

  const seen = new Set();
  // eslint-disable-next-line @typescript-eslint/unbound-method -- called with its `this` below
  const { run } = Runtime.prototype;
  jest.spyOn(Runtime.prototype, 'run').mockImplementation(async function (commands) {
    const replies = [];
    for (const command of commands) {
      replies.push(...(await run.call(this, [command])));
      seen.add(await proxy.answer('http://shop.test/'));
    }
    return replies;
  });
  await proxy.apply(backend('open', [open, extra, later]), ...version('open', '127.0.0.0/8'));
  expect(await proxy.count('drift_repairs')).toBe(1);
  expect(seen).toEqual(new Set([403, 'open']));
});
