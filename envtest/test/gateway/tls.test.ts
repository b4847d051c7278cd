import * as env from '../../src/index.ts';
import { expectShare, gateway, HTTP, route, tally, to, useEdge } from './edge.ts';

const ca = env.makeCa();
const issue = (...names: [string, ...string[]]) => env.makeCertificate(names, { issuer: ca });
const certificates = {
  wild: issue('site.test', 'rpc.test', 'opened.test'),
  own: issue('own.test'),
  client: issue('client.test'),
};
const stranger = env.makeCertificate('stranger.test');

const CA_REFS = [{ group: '', kind: 'ConfigMap', name: 'ca' }];
const caBundle = (pem: string) => env.object('ConfigMap', 'ca', { data: { 'ca.crt': pem } });
const validating = (port: number, mode: string) => ({
  port,
  tls: { validation: { mode, caCertificateRefs: CA_REFS } },
});
const terminating = (
  name: string,
  port: number,
  secret: string,
  hostname?: string,
  protocol = 'HTTPS',
) => ({
  name,
  port,
  protocol,
  hostname,
  tls: { mode: 'Terminate', certificateRefs: [{ name: secret }] },
});

const edge = useEdge(
  gateway(
    [
      HTTP,
      terminating('wild', 443, 'wild', '*.test'),
      terminating('own', 443, 'own', 'own.test'),
      terminating('late', 443, 'late', 'late.test'),
      terminating('opened', 443, 'wild', 'opened.test', 'TLS'),
      {
        name: 'sealed',
        port: 443,
        protocol: 'TLS',
        hostname: '*.example',
        tls: { mode: 'Passthrough' },
      },
      terminating('strict', 8443, 'wild'),
      terminating('lenient', 9443, 'wild'),
      { name: 'tcp', port: 5432, protocol: 'TCP' },
    ],
    {
      tls: {
        backend: { clientCertificateRef: { name: 'client' } },
        frontend: {
          default: {},
          perPort: [validating(8443, 'AllowValidOnly'), validating(9443, 'AllowInsecureFallback')],
        },
      },
    },
  ),
  [80, 443, 8443, 9443, 5432],
);

const rules = (...backendRefs: object[]) => [{ backendRefs }];

/** The name that a TCP backend greets with, or `closed`. */
async function greeting(target: env.Target) {
  const received = await env.sendRaw(target, 'ping', /ping/).catch(() => '');
  return /^(\w+)\nping$/.exec(received)?.[1] ?? 'closed';
}

const stream = (host: string) => ({ port: edge.proxy.port(443), host, tls: { ca: ca.cert } });
const greets = (target: env.Target, name: string) =>
  env.eventually(async () => (await greeting(target)) === name);

beforeAll(async () => {
  const secrets = Object.entries(certificates).map(([name, each]) => env.tlsSecret(name, each));
  const site = route('site', rules(to('a')), { hostnames: ['site.test', 'own.test', 'late.test'] });
  await edge.api.apply(caBundle(ca.cert), secrets, site);
  for (const url of ['site.test', 'own.test', 'site.test:9443'])
    await edge.proxy.serves(`https://${url}`, 'a');
});

test("each HTTPS listener presents its own certificate, and refuses another's host with 421", async () => {
  const presented = async (host: string) =>
    (await edge.proxy.request(`https://${host}`)).certificate?.fingerprint256;
  expect(await presented('site.test')).toBe(certificates.wild.fingerprint);
  expect(await presented('own.test')).toBe(certificates.own.fingerprint);
  const misdirected = await edge.proxy.request('https://own.test', {
    http2: true,
    tls: { servername: 'site.test' },
  });
  expect(misdirected.status).toBe(421);
});

test('a listener is closed until its Secret appears, and then follows its renewal', async () => {
  await expect(edge.proxy.request('https://late.test')).rejects.toThrow();
  for (const certificate of [issue('late.test'), issue('late.test')]) {
    await edge.api.apply(env.tlsSecret('late', certificate));
    await env.eventually(
      async () =>
        (await edge.proxy.serves('https://late.test', 'a')).certificate?.fingerprint256 ===
        certificate.fingerprint,
    );
  }
});

test('gRPC is served over TLS', async () => {
  await edge.api.apply(
    env.serviceFor('rpc', await env.startGrpcBackend('rpc')),
    route('rpc', rules(to('rpc')), {}, 'GRPCRoute'),
  );
  const echo = await env.eventually(() =>
    env.callGrpc({ port: edge.proxy.port(443), host: 'rpc.test', ca: ca.cert, message: 'hello' }),
  );
  expect(echo.backend).toBe('rpc');
});

test('client certificates are required on one port and merely asked for on another', async () => {
  await edge.proxy.serves('https://site.test:8443', 'a', { tls: certificates.client });
  for (const tls of [{}, stranger]) {
    await expect(edge.proxy.request('https://site.test:8443', { tls })).rejects.toThrow();
    expect((await edge.proxy.request('https://site.test:9443', { tls })).backend).toBe('a');
  }
  await edge.reports('Gateway/edge', {
    InsecureFrontendValidationMode: 'True ConfigurationChanged',
  });
});

describe('a BackendTLSPolicy', () => {
  const identity = issue('inner.test', 'spiffe://cluster.test/inner');

  async function secure(name: string, validation: object) {
    const backend = await env.startBackend(name, {
      tls: { ...identity, ca: ca.cert, requestCert: true },
    });
    const targetRefs = [{ group: '', kind: 'Service', name }];
    const policy = env.object('BackendTLSPolicy', name, {
      spec: {
        targetRefs,
        validation: { hostname: 'inner.test', caCertificateRefs: CA_REFS, ...validation },
      },
    });
    await edge.api.apply(policy, env.serviceFor(name, backend), route(name, rules(to(name))));
    return { backend, policy };
  }

  const uri = (uri: string) => ({ type: 'URI', uri });
  const dns = (hostname: string) => ({ type: 'Hostname', hostname });

  test("sends its hostname as SNI, with the Gateway's client certificate", async () => {
    const { policy } = await secure('mutual', {});
    const { echo } = await edge.proxy.serves('mutual.test', 'mutual');
    expect(echo).toMatchObject({
      sni: 'inner.test',
      clientCertificate: certificates.client.fingerprint,
    });
    await edge.reports(policy, { Accepted: 'True Accepted', ResolvedRefs: 'True ResolvedRefs' });
  });

  test.each([
    ['by-name', [dns('inner.test')]],
    ['by-uri', [uri('spiffe://cluster.test/inner')]],
    ['by-either', [uri('spiffe://cluster.test/other'), dns('inner.test')]],
  ])('accepts a backend %s', async (name, subjectAltNames) => {
    await secure(name, { subjectAltNames });
    expect((await edge.proxy.serves(`${name}.test`, name)).echo?.sni).toBe('inner.test');
  });

  test('with subjectAltNames does not demand its hostname of the certificate', async () => {
    await secure('aliased', { hostname: 'alias.test', subjectAltNames: [dns('inner.test')] });
    await edge.proxy.serves('aliased.test', 'aliased');
  });

  test.each([
    ['wrong-name', { hostname: 'other.test' }],
    ['wrong-san', { subjectAltNames: [dns('other.test')] }],
    ['wrong-uri', { subjectAltNames: [uri('spiffe://cluster.test/other')] }],
    ['missing-ca', { caCertificateRefs: [{ ...CA_REFS[0], name: 'gone' }] }],
  ])('lets no request through with a %s', async (name, validation) => {
    const { backend, policy } = await secure(name, {});
    await edge.proxy.serves(`${name}.test`, name);
    await edge.api.patch(policy, { spec: { validation } });
    const fails = async () => (await edge.proxy.request(`${name}.test`)).status >= 500;
    await env.eventually(fails);
    const seen = backend.requests.length;
    await env.consistently(fails, 300);
    expect(backend.requests).toHaveLength(seen);
  });
});

test('TLSRoutes are passed through or terminated, on a port shared with HTTPS', async () => {
  await edge.api.apply(
    env.serviceFor('sealed', await env.startTcpBackend('sealed', { tls: issue('db.example') })),
    env.serviceFor('opened', await env.startTcpBackend('opened')),
    route('sealed', rules(to('sealed')), { hostnames: ['db.example'] }, 'TLSRoute'),
    route('opened', rules(to('opened')), {}, 'TLSRoute'),
  );
  await greets(stream('db.example'), 'sealed');
  await greets(stream('opened.test'), 'opened');
  await expect(env.connect({ ...stream('other.example'), tls: true })).rejects.toThrow();
  expect((await edge.proxy.request('https://site.test')).backend).toBe('a');
});

test("a UDPRoute is served on a TCP listener's port number, and its flow follows the endpoints", async () => {
  const [one, two] = await Promise.all(['one', 'two'].map((name) => env.startUdpBackend(name)));
  const { spec } = await edge.api.get('Gateway/edge');
  await edge.api.apply(
    env.udpServiceFor('dns', one!),
    gateway([...spec.listeners, { name: 'dns', protocol: 'UDP', port: 5432 }]),
    route('dns', rules(to('dns')), {}, 'UDPRoute'),
  );
  await edge.reports('UDPRoute/dns', {
    Accepted: 'True Accepted',
    ResolvedRefs: 'True ResolvedRefs',
  });
  const flow = await env.UdpClient.open(edge.proxy.port(5432));
  const answers = (name) =>
    env.eventually(async () => (await flow.ask('ping', 200)).backend === name);
  await answers('one');
  await edge.api.apply(env.udpServiceFor('dns', two!));
  await answers('two');
  await edge.api.patch('Gateway/edge', { spec });
  await env.eventually(() => env.relayPids(edge.proxy.stateDir).length === 0);
});

test("a TCPRoute shares connections by weight, closes an invalid backend's, and changes without a reload", async () => {
  for (const name of ['one', 'two'])
    await edge.api.apply(env.serviceFor(name, await env.startTcpBackend(name)));
  const target = { port: edge.proxy.port(5432) };
  await edge.api.apply(route('db', rules(to('one')), {}, 'TCPRoute'));
  await greets(target, 'one');
  const pids = edge.proxy.haproxyPids();

  await edge.api.apply(
    route(
      'db',
      rules(to('one', { weight: 0 }), to('two', { weight: 3 }), to('gone')),
      {},
      'TCPRoute',
    ),
  );
  await greets(target, 'two');
  const counts = await tally(200, () => greeting(target));
  expect(Object.keys(counts).sort()).toEqual(['closed', 'two']);
  expectShare(counts.two, 200, 0.75);
  expect(pids).toEqual(expect.arrayContaining(edge.proxy.haproxyPids()));
});
