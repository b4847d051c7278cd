// nginx heeds `proxy_*` directives only under `proxy_pass`, and `grpc_*` only under `grpc_pass`.
import * as env from '../../src/index.ts';
import { startNginx } from './real-nginx.ts';
import { ADOPT, adopted, config, nginxClass, startWith } from './sites.ts';

env.useCleanUp();

const hiding = (name: string): string =>
  `proxy_hide_header ${name}-proxy; grpc_hide_header ${name}-grpc;`;
const setting = (name: string): string =>
  `proxy_set_header ${name}-proxy set; grpc_set_header ${name}-grpc set;`;

const OF_CLASS = `${setting('x-class')} proxy_cookie_domain old.test new.test;`;
const SITES: Record<string, { route?: string; server?: string }> = {
  route: {
    route: `${setting('x-own')} ${hiding('x-sent')} proxy_cookie_path /old /new;
      proxy_cookie_flags sid secure; proxy_redirect http://old.test/ http://new.test/;`,
  },
  server: { server: `${setting('x-own')} ${hiding('x-sent')} proxy_cookie_flags sid httponly;` },
  bare: {},
};
const PROTOCOLS = ['http', 'grpc'] as const;
const CASES = Object.keys(SITES).flatMap((site) =>
  PROTOCOLS.map((protocol) => ({ name: site + protocol, protocol, ...SITES[site] })),
);
const SENT = {
  'x-sent-proxy': 'sent',
  'x-sent-grpc': 'sent',
  location: 'http://old.test/a',
  'set-cookie': 'sid=1; Domain=old.test; Path=/old',
};

let stack: Awaited<ReturnType<typeof startWith>>;
let nginxPort: number;
let sso: env.Backend;
beforeAll(async () => {
  const backends = {
    http: await env.startBackend('http'),
    grpc: await env.startBackend('grpc', { h2c: true }),
  };
  for (const backend of Object.values(backends)) backend.behaviour = { headers: SENT };
  sso = await env.startBackend('sso');
  const over = (protocol: string, name: string, given: Record<string, string>) =>
    adopted(name, { 'backend-protocol': protocol.toUpperCase(), ...given }, { service: protocol });
  const objects = [
    nginxClass('nginx'),
    config({ 'location-snippet': OF_CLASS }),
    ...Object.entries({ ...backends, sso }).map(([name, one]) => env.serviceFor(name, one)),
    CASES.map(({ name, protocol, route = '', server = '' }) =>
      over(protocol, name, { 'configuration-snippet': route, 'server-snippet': server }),
    ),
    PROTOCOLS.map((protocol) =>
      over(protocol, `slow${protocol}`, { 'configuration-snippet': 'grpc_read_timeout 1s;' }),
    ),
    over('http', 'idle', { 'configuration-snippet': 'grpc_set_header Host $unknown;' }),
    over('grpc', 'elsewhere', { 'configuration-snippet': 'proxy_pass http://other;' }),
    over('grpc', 'auth', { 'auth-url': 'http://sso.default.svc/', 'auth-snippet': setting('x') }),
  ];
  stack = await startWith(objects, { fleets: { 'ingress/nginx': {} }, manager: { args: ADOPT } });
  nginxPort = await startNginx((port) =>
    CASES.map(({ name, protocol, route = '', server = '' }) => {
      const to = `${protocol}://${backends[protocol].address}:${backends[protocol].port}`;
      const module = protocol === 'grpc' ? 'grpc' : 'proxy';
      return `server { listen 127.0.0.1:${port}; server_name ${name}.test; ${server}
        location / { ${route} ${OF_CLASS} ${module}_pass ${to}; } }`;
    }).join('\n'),
  );
});

function observed({ status, headers, echo }: env.Reply): object {
  return {
    status,
    request: Object.keys(echo?.headers ?? {})
      .filter((name) => /-(?:proxy|grpc)$/.test(name))
      .sort(),
    response: Object.keys(SENT).map((name) => headers[name]),
  };
}

test.each(CASES)(
  '$name gets the directives of the module that nginx would use',
  async ({ name }) => {
    const expected = await env.request({ port: nginxPort, host: `${name}.test` });
    expect(expected.status).toBe(200);
    expect(observed(await stack.proxy.request(`${name}.test`))).toEqual(observed(expected));
  },
);

test('grpc_read_timeout limits only a gRPC backend', async () => {
  const slow = { headers: { 'x-echo-delay': '2500' } };
  const statuses = PROTOCOLS.map((protocol) => stack.status(`slow${protocol}.test`, slow));
  expect(await Promise.all(statuses)).toEqual([200, 504]);
});

test('a directive that has no effect closes nothing, but proxy_pass always does', async () => {
  expect(await stack.status('idle.test', {})).toBe(200);
  expect(await stack.status('elsewhere.test', {})).toBe(503);
});

test("an auth subrequest gets proxy_set_header's headers, whatever the backend speaks", async () => {
  expect(await stack.status('auth.test', {})).toBe(200);
  expect(sso.requests.at(-1)?.headers).toHaveProperty('x-proxy', 'set');
  expect(sso.requests.at(-1)?.headers).not.toHaveProperty('x-grpc');
});
