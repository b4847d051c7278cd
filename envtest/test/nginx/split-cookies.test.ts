// The Lua that oauth2-proxy's documentation gave for sessions that fill more than one cookie.
import * as env from '../../src/index.ts';
import { ADOPT, adopted, config, nginxClass, startWith } from './sites.ts';

env.useCleanUp();

const PASTED = `auth_request_set $name_upstream_1 $upstream_cookie__oauth2_proxy_1;

access_by_lua_block {
  if ngx.var.name_upstream_1 ~= "" then
    ngx.header["Set-Cookie"] = "_oauth2_proxy_1=" .. ngx.var.name_upstream_1 .. ngx.var.auth_cookie:match("(; .*)")
  end
}`;
const SERVED: Record<string, string> = {
  pasted: PASTED,
  folded: PASTED.replace(/\s+/g, ' '),
  packed: PASTED.replace(/ (\.\.|~?=) /g, '$1').replace(/end\s+/, 'end'),
  restyled: PASTED.replaceAll('"', "'").replace('then', 'then -- the } second part\r'),
  renamed: PASTED.replaceAll('_oauth2_proxy', 'sso').replaceAll('name_upstream', 'part'),
  third: `auth_request_set $third $upstream_cookie__oauth2_proxy_2; ${PASTED}`.replace(
    /if [^]*end/,
    (one) => `${one}\n${one.replaceAll('name_upstream_1', 'third').replace('_1=', '_2=')}`,
  ),
  halfedited: PASTED.replace('cookie__oauth2_proxy', 'cookie_name'),
};
const CLOSED: Record<string, string> = {
  before: PASTED.replace('if ', 'ngx.exit(403) if '),
  within: PASTED.replace('  end', 'else ngx.exit(403) end'),
  after: PASTED.replace('  end', 'end ngx.exit(403)'),
  header: PASTED.replace('Set-Cookie', 'X-Session'),
  source: PASTED.replace('$upstream_cookie_', '$upstream_http_'),
  undefined: PASTED.replace(/.*;\n/, ''),
  phase: PASTED.replace('access_by', 'content_by'),
};
const PARTS = [0, 1, 2].map(
  (part) => `_oauth2_proxy_${part}=${'a'.repeat(part < 2 ? 3900 : 500)}; Path=/; HttpOnly`,
);

let stack: Awaited<ReturnType<typeof startWith>>;
beforeAll(async () => {
  const [web, sso] = [await env.startBackend('web'), await env.startBackend('sso')];
  web.behaviour = { headers: { 'set-cookie': 'cart=1' } };
  sso.behaviour = ({ headers }) =>
    headers.cookie ? { status: 202, headers: { 'set-cookie': PARTS } } : { status: 401 };
  const objects = [
    [
      nginxClass('nginx'),
      config({}),
      env.serviceFor('web', web),
      env.serviceFor('sso', sso),
    ].flat(),
    Object.entries({ ...SERVED, ...CLOSED }).map(([name, snippet]) =>
      adopted(name, { 'auth-url': 'http://sso.default.svc/', 'configuration-snippet': snippet }),
    ),
    adopted('unguarded', { 'configuration-snippet': PASTED }),
  ];
  stack = await startWith(objects, { fleets: { 'ingress/nginx': {} }, manager: { args: ADOPT } });
});

const SIGNED_IN = { headers: { cookie: '_oauth2_proxy_0=old' } };

test.each(Object.keys(SERVED))('with the %s snippet, each cookie arrives once', async (name) => {
  const { status, headers } = await stack.proxy.request(`${name}.test`, SIGNED_IN);
  expect(status).toBe(200);
  expect(headers['set-cookie']).toEqual(['cart=1', ...PARTS]);
  expect(await stack.status(`${name}.test`, {})).toBe(401);
});

test('a snippet that would give a cookie another name is reported', async () => {
  await stack.told('halfedited', 'keep their names');
});

test.each(Object.keys(CLOSED))('other Lua closes the route: %s', async (name) => {
  expect(await stack.status(`${name}.test`, SIGNED_IN)).toBe(503);
});

test('without an auth server the route stays closed, as nginx would fail it', async () => {
  expect(await stack.status('unguarded.test', {})).toBe(503);
  await stack.told('unguarded', 'there is no auth-url');
});

test('the owner of similar Lua is told that cookies need none', async () => {
  await stack.told('after', 'reach the client without Lua');
});
