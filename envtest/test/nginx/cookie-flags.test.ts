import * as env from '../../src/index.ts';
import { ADOPT, adopted, config, nginxClass, startWith } from './sites.ts';

env.useCleanUp();

const SENT = ['sid=secure; Path=/; samesite=None; secure', 'csrf=1; HttpOnly;'];
const flagging = (...rules: string[]): string =>
  rules.map((rule) => `proxy_cookie_flags ${rule};`).join('\n');

let stack: Awaited<ReturnType<typeof startWith>>;
beforeAll(async () => {
  const web = await env.startBackend('web');
  web.behaviour = { headers: { 'set-cookie': SENT } };
  const objects = [
    nginxClass('nginx'),
    config({ 'http-snippet': flagging('csrf secure') }),
    env.serviceFor('web', web),
    adopted('plain'),
    adopted('all', { 'configuration-snippet': flagging('~ secure httponly samesite=strict') }),
    adopted('named', {
      'configuration-snippet': flagging('CSRF nohttponly', '~.* nosecure nosamesite HttpOnly'),
    }),
    adopted('host', { 'server-snippet': flagging('sid samesite=lax') }),
    adopted('host-inherits', {}, { path: '/inherits' }),
    adopted('host-off', { 'configuration-snippet': flagging('off') }, { path: '/off' }),
    adopted('regex', { 'configuration-snippet': flagging('~^s httponly') }),
  ];
  stack = await startWith(objects, { fleets: { 'ingress/nginx': {} }, manager: { args: ADOPT } });
});

test.each([
  [
    'all.test/',
    [
      'sid=secure; Path=/; Secure; HttpOnly; SameSite=Strict',
      'csrf=1; Secure; HttpOnly; SameSite=Strict',
    ],
  ],
  ['named.test/', ['sid=secure; Path=/; HttpOnly', 'csrf=1']],
  ['host.test/inherits', ['sid=secure; Path=/; secure; SameSite=Lax', SENT[1]]],
  ['host.test/off', SENT],
  ['plain.test/', [SENT[0], 'csrf=1; HttpOnly; Secure']],
])(
  'the cookies of %s get the first matching flags of the innermost block',
  async (url, cookies) => {
    expect((await stack.proxy.request(url)).headers['set-cookie']).toEqual(cookies);
  },
);

test('flags for a regex of names are reported as not set, and the route is served', async () => {
  await stack.told('regex', 'so no flag is set');
  expect(await stack.status('regex.test/', {})).toBe(200);
});
