import * as env from '@holdfast/envtest';
import { documents, folderWith, holdfast, holdfastJson } from './command.ts';

env.useCleanUp();

const certificate = env.makeCertificate('shop.test');
const to = (name: string, weight = 1) => ({ name, port: 80, weight });
const under = (value: string) => ({ type: 'PathPrefix', value });
const rules = [
  { backendRefs: [to('web')] },
  {
    matches: [{ path: under('/api') }],
    filters: [
      {
        type: 'RequestHeaderModifier',
        requestHeaderModifier: { set: [{ name: 'x-api', value: 'v2' }] },
      },
    ],
    backendRefs: [to('web', 3), to('gone')],
  },
  { matches: [{ path: under('/api'), method: 'POST' }], backendRefs: [to('web')] },
  {
    matches: [{ path: under('/api'), headers: [{ name: 'X-Old', value: 'yes' }] }],
    filters: [
      { type: 'RequestRedirect', requestRedirect: { hostname: 'old.test', statusCode: 301 } },
    ],
  },
];
const streams = { parentRefs: [{ name: 'edge' }], rules: [{ backendRefs: [to('web')] }] };
const manifests = documents(
  env.httpRoute('shop', { gateway: 'edge', host: 'shop.test', rules }),
  env.object('TLSRoute', 'vault', { spec: { ...streams, hostnames: ['vault.test'] } }),
  env.object('UDPRoute', 'dns', { spec: { ...streams, rules: [{ backendRefs: [to('dns')] }] } }),
  env.udpServiceFor('dns', { address: '10.0.0.8', port: 53 }),
  env.gatewayClass(),
  env.gateway('edge', [
    { name: 'dns', protocol: 'UDP', port: 443 },
    {
      name: 'web',
      protocol: 'HTTPS',
      port: 443,
      hostname: 'shop.test',
      tls: { certificateRefs: [{ name: 'tls' }] },
    },
    {
      name: 'vault',
      protocol: 'TLS',
      port: 443,
      hostname: 'vault.test',
      tls: { mode: 'Passthrough' },
    },
  ]),
  env.object('Secret', 'tls', {
    type: 'kubernetes.io/tls',
    stringData: { 'tls.crt': certificate.cert, 'tls.key': certificate.key },
  }),
  env.serviceFor('web', { address: '10.0.0.7', port: 8080 }),
  env.ingressClass(),
);
let cwd: string;
beforeEach(() => void (cwd = folderWith({ 'in.yaml': manifests })));

const explain = (...args: string[]) => holdfastJson(['explain', '-f', 'in.yaml', ...args], { cwd });

test('it shows the listener, certificate, rule, filters and backends, and why others lost', async () => {
  const { code, stdout } = await holdfast(
    ['explain', '-f', 'in.yaml', 'https://shop.test/x/../api/1'],
    { cwd },
  );
  expect(code).toBe(0);
  expect(stdout.replace(/\d{4}-\d\d-\d\d/, 'DATE')).toBe(`Fleet        gateway/default/edge
Result       forwarded, but for 25% that get an error
Listener     HTTPS on port 443 for shop.test (web of Gateway default/edge)
Certificate  Secret default/tls for shop.test, until DATE
Path         /api/1
Rule         HTTPRoute default/shop spec.rules[1] (in.yaml:1)
               shop.test, path is under /api
Policies     sets the request's x-api (RequestHeaderModifier of HTTPRoute default/shop)
Backends     75% to Service default/web port 80 (HTTP/1.1): 10.0.0.7:8080
             25% fail, as their backendRef is not valid
Near misses  HTTPRoute default/shop spec.rules[2] (in.yaml:1)
               shop.test, path is under /api, method is POST
               lost: the method does not match
             HTTPRoute default/shop spec.rules[3] (in.yaml:1)
               shop.test, path is under /api, header x-old is "yes"
               lost: header x-old does not match
             HTTPRoute default/shop spec.rules[0] (in.yaml:1)
               shop.test, path is under /
               lost: it matches, but a longer path comes first
Problems     in.yaml:1: error: HTTPRoute default/shop (BackendNotFound)
                 spec.rules[1].backendRefs[1]: Service "default/gone" does not exist
                 Create the Service, or correct the name.
`);
});

test('-X and -H change the winner', async () => {
  const old = ['https://shop.test/api', '-H', 'X-Old: yes'];
  expect((await explain(...old)).fleets).toMatchObject([
    { status: 301, redirect: { host: 'old.test' } },
  ]);
  const [{ rule, nearMisses }] = (await explain(...old, '-X', 'POST')).fleets;
  expect(rule.field).toBe('spec.rules[2]');
  expect(nearMisses[0].why).toBe('it matches, but a match on the method comes first');
});

test('its JSON holds no private key', async () => {
  const explanation = await explain('https://shop.test');
  expect(explanation.fleets[0].certificate).toMatchObject({ fingerprint: certificate.fingerprint });
  expect(JSON.stringify(explanation)).not.toContain(certificate.key.split('\n')[1]);
});

test('it shows that a route asks for a password, and no hash', async () => {
  const hash = '{SHA}W6ph5Mm5Pz8GgiULbPgzG37mj9g=';
  const annotations = Object.fromEntries(
    Object.entries({
      'auth-type': 'basic',
      'auth-secret': 'users',
      'force-ssl-redirect': 'true',
    }).map(([key, value]) => [`nginx.ingress.kubernetes.io/${key}`, value]),
  );
  const input = documents(
    env.service('web'),
    env.secret('users', { auth: `ann:${hash}` }),
    env.ingress('admin', { service: 'web' }, { annotations }),
  );
  const { stdout } = await holdfast(['explain', '-f', '-', 'https://a.test'], { input });
  expect(stdout).toMatch(/unless refused by auth-type[^]*asks for a password/);
  expect(stdout).not.toContain(hash);
  expect((await holdfastJson(['explain', '-f', '-', 'a.test'], { input })).fleets).toMatchObject([
    { status: 308, redirect: { scheme: 'https' } },
  ]);
});

test.each([
  ['https://vault.test', 0, 'stream'],
  ['udp://any.test:443', 0, 'stream'],
  ['tcp://any.test:22', 1, 'no-listener'],
  ['https://other.test', 1, 'no-listener'],
  ['shop.test:443', 1, 'wrong-scheme'],
  ['https://shop.test/100%', 1, 'bad-path'],
])('%s exits %i, as %s', async (url, code, outcome) => {
  expect(await explain(url, '--fleet=gateway/default/edge')).toMatchObject({
    code,
    fleets: [{ outcome }],
  });
});

test.each([
  [['ftp://shop.test'], 'Use an http or https URL'],
  [['shop.test', '-H', 'novalue'], 'NAME: VALUE'],
  [['shop.test', '--fleet=edge'], 'the fleets are: ingress/holdfast, gateway/default/edge'],
])('explain %j exits 2', async (args, words) => {
  expect(await holdfast(['explain', '-f', 'in.yaml', ...args], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(words),
  });
});

test.each([
  [[to('gone')], /Result +an error, answered by the proxy/],
  [[to('web', 3), to('gone')], /Result +forwarded, but for 25% that get an error/],
  [[to('web', 999), to('gone')], /Result +forwarded, but for 0.1% that get an error/],
  [[], /Result +500[^]*there is no backend/],
])(
  'a rule with the backends %j is not said to be simply forwarded',
  async (backendRefs, expected) => {
    const route = env.httpRoute('shop', {
      gateway: 'edge',
      host: 'shop.test',
      rules: [{ backendRefs }],
    });
    const input = documents(env.gateway('edge'), env.service('web'), route);
    expect((await holdfast(['explain', '-f', '-', 'shop.test'], { input })).stdout).toMatch(
      expected,
    );
  },
);

test('a UDP port is said to be for HTTP/3 just where the proxies take QUIC', async () => {
  const parametersRef = { group: 'holdfast.dev', kind: 'FleetConfig', name: 'own' };
  const secure = { protocol: 'HTTPS', tls: { certificateRefs: [{ name: 'tls' }] } };
  const validation = { caCertificateRefs: [{ group: '', kind: 'ConfigMap', name: 'ca' }] };
  const spec = {
    gatewayClassName: 'holdfast',
    infrastructure: { parametersRef },
    tls: { frontend: { default: {}, perPort: [{ port: 8443, tls: { validation } }] } },
    listeners: [
      { name: 'plain', protocol: 'HTTP', port: 80 },
      { ...secure, name: 'web', port: 443 },
      { ...secure, name: 'mutual', port: 8443 },
    ],
  };
  const resultOf = async (port: number, more: object = {}): Promise<string> => {
    const input = documents(
      env.object('Gateway', 'edge', { spec }),
      env.object('FleetConfig', 'own', { spec: { http3: { enabled: true }, ...more } }),
      env.object('ConfigMap', 'ca', { data: { 'ca.crt': env.makeCa().cert } }),
      env.tlsSecret('tls', certificate),
    );
    return (await holdfast(['explain', '-f', '-', `udp://any:${port}`], { input })).stdout;
  };
  expect(await resultOf(443)).toMatch(
    /Result +HTTP\/3 has this port.*\nListener +HTTPS on port 443/,
  );
  for (const result of [resultOf(80), resultOf(8443), resultOf(443, { proxyProtocol: true })])
    expect(await result).toContain('no listener takes this port');
});
