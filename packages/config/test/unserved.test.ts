import { closedRoute, readEntry, route as routeSchema } from '../src/index.ts';
import { route } from './entries.ts';

test.each([
  ['policies.access', { policies: { access: { allow: ['10.0.0.0/8'] } } }],
  [
    'policies.retry.idempotentOnly',
    { policies: { retry: { attempts: 1, codes: [], idempotentOnly: true } } },
  ],
  ['action.url', { action: { type: 'redirect', status: 302, url: ['/', { from: 'query' }] } }],
])('a route with %s, which proxies cannot apply, is closed and reported', (field, fields) => {
  const wanted = routeSchema.parse({ ...route(), ...fields });
  expect(readEntry(['routes', 'a', wanted])).toEqual({
    change: ['routes', 'a', closedRoute(wanted)],
    refusal: `${field}: this proxy cannot apply it`,
  });
});
