import * as env from '@holdfast/envtest';
import { COUNTED_STATUSES, NO_ROUTE, ROUTE_TABLE } from '../../src/haproxy/program/http/count.ts';
import { routeId } from '../../src/haproxy/routing/compile.ts';
import { backend, http, route } from './entries.ts';
import { startDataPlane } from './fixture.ts';

env.useCleanUp();

const from28 = env.haproxyAtLeast('2.8') ? test : test.skip;

from28('each request is counted once, by its route and status, whoever answers it', async () => {
  const proxy = await startDataPlane([
    http(),
    backend('web', [await env.startBackend('web')]),
    route('plain.test', 'web'),
    route('down.test', 'gone'),
    route('moved.test', 'web', { policies: { httpsRedirect: { status: 308 } } }),
    route('guarded.test', 'web', { policies: { access: { allow: ['192.0.2.0/24'] } } }),
    route('late.test', 'web', { policies: { timeouts: { request: 50 }, hsts: 'max-age=1' } }),
  ]);
  const send = (host: string, path = '/', headers = {}) =>
    proxy.request(`http://${host}/`, { path, headers });
  await Promise.all([
    ...['/', '/', '//odd', '/%'].map((path) => send('plain.test', path)),
    ...[404, 599].map((status) => send('plain.test', '/', { 'x-echo-status': status })),
    ...['down.test', 'moved.test', 'guarded.test', 'other.test'].map((host) => send(host)),
    send('other.test', '//odd'),
    send('late.test', '/', { 'x-echo-delay': 50_000 }),
  ]);

  const table = await proxy.ask(`show table ${ROUTE_TABLE}`);
  const countsOf = (key: string) => {
    const row = table.split('\n').find((line) => line.includes(` key=${key} `)) ?? '';
    const counters = [...row.matchAll(/gpc(\d+)=([1-9]\d*)/g)];
    return Object.fromEntries(
      counters.map(([, index, count]) => [COUNTED_STATUSES[index] ?? 'other', Number(count)]),
    );
  };
  expect(countsOf(routeId('plain.test'))).toEqual({ 200: 3, 404: 1, other: 1 });
  expect(countsOf(routeId('down.test'))).toEqual({ 503: 1 });
  expect(countsOf(routeId('moved.test'))).toEqual({ 308: 1 });
  expect(countsOf(routeId('guarded.test'))).toEqual({ 403: 1 });
  expect(countsOf(routeId('late.test'))).toEqual({ 504: 1 });
  expect(countsOf(NO_ROUTE)).toEqual({ 400: 1, 404: 2 });
});
