import type { Policies } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { startBackends, startRouter, type Router } from './router.ts';
import { route } from './routes.ts';

env.useCleanUp();
let router: Router;
beforeAll(async () => {
  const backends = await startBackends('a');
  backends.a.behaviour = { headers: { 'access-control-allow-origin': '*', vary: 'Accept' } };
  router = await startRouter({ backends });
});

function allow(overrides: Partial<Policies['cors']> = {}) {
  const cors = {
    origins: ['https://app.test', 'https://**.deep.test', 'http://*.one.test:8080'],
    methods: ['GET', 'PUT'],
    headers: ['x-a', 'x-b'],
    exposeHeaders: ['x-c'],
    credentials: true,
    maxAgeSeconds: 60,
    ...overrides,
  };
  return router.serve(route('a', { policies: { cors } }));
}

async function grants(origin: string, method = 'GET') {
  const asked = { 'access-control-request-method': 'PUT', 'access-control-request-headers': 'x-z' };
  const reply = await router.request('shop.test/', { method, headers: { origin, ...asked } });
  const granted = Object.entries(reply.headers)
    .filter(([name]) => name.startsWith('access-control-'))
    .map(([name, value]) => [name.replace('access-control-', ''), value]);
  return { answer: reply.backend ?? reply.status, ...Object.fromEntries(granted) };
}

test('a preflight is answered without the backend', async () => {
  await allow();
  expect(await grants('https://app.test', 'OPTIONS')).toEqual({
    answer: 204,
    'allow-origin': 'https://app.test',
    'allow-methods': 'GET, PUT',
    'allow-headers': 'x-a, x-b',
    'expose-headers': 'x-c',
    'allow-credentials': 'true',
    'max-age': '60',
  });
  expect(await grants('https://other.test', 'OPTIONS')).toEqual({ answer: 204 });
});

test.each([
  'https://app.test',
  'https://app.test:443',
  'https://a.b.deep.test',
  'http://a.one.test:8080',
])('%s is allowed', async (origin) => {
  await allow({ credentials: false });
  expect(await grants(origin)).toEqual({
    answer: 'a',
    'allow-origin': origin,
    'expose-headers': 'x-c',
  });
});

test.each([
  'http://app.test',
  'https://app.test:444',
  'https://app.test.other.test',
  'https://appxtest',
  'https://deep.test',
  'https://notdeep.test',
  'https://other.test/.deep.test',
  'http://a.b.one.test:8080',
  'null',
])('%s is granted nothing, whatever the backend says', async (origin) => {
  await allow();
  expect(await grants(origin)).toEqual({ answer: 'a' });
});

test('with credentials, wildcards echo the request and never appear themselves', async () => {
  await allow({ origins: ['*'], methods: ['*'], headers: ['*'], exposeHeaders: ['*'] });
  const granted = await grants('https://any.test:1', 'OPTIONS');
  expect(granted).toMatchObject({
    'allow-origin': 'https://any.test:1',
    'allow-methods': 'PUT',
    'allow-headers': 'x-z',
  });
  expect(Object.values(granted)).not.toContain('*');
});

test('with credentials, a wildcard exposes each header of the response by name', async () => {
  await allow({ exposeHeaders: ['*', 'x-total'] });
  const exposed = (await grants('https://app.test'))['expose-headers'].split(', ');
  expect(exposed).toEqual(expect.arrayContaining(['x-total', 'x-backend']));
  expect(exposed).not.toContain('*');
});

test('other OPTIONS requests reach the backend, and every response varies by origin', async () => {
  await allow();
  expect(await router.request('shop.test/', { method: 'OPTIONS' })).toMatchObject({
    backend: 'a',
    headers: { vary: 'Accept, Origin' },
  });
});
