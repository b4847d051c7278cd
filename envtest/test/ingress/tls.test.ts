import * as env from '../../src/index.ts';

env.useCleanUp();

const fallback = env.makeCertificate('fallback.test');
let api, proxy, manager, link;
beforeAll(async () => {
  const controlPlane = await env.startControlPlane();
  link = await env.startLink(controlPlane);
  await controlPlane.api.apply(
    env.tlsSecret('fallback', fallback),
    env.serviceFor('web', await env.startBackend('web')),
  );
  const debug = ['--log-level', 'debug'];
  ({ api, proxy, manager } = await env.startStack({
    controlPlane,
    fleets: { [env.INGRESS_FLEET]: { args: debug } },
    manager: {
      kubeconfig: link.kubeconfig(),
      args: ['--default-certificate', 'default/fallback', ...debug],
    },
  }));
});

/** Routes `host` with the Secret `name`, which is made too if a certificate is given. */
async function secure(name, host, certificate?) {
  if (certificate) await api.apply(env.tlsSecret(name, certificate));
  await api.apply(env.ingress(name, { host, service: 'web' }, { tls: { [host]: name } }));
}

const presents = (host, { fingerprint }) =>
  env.eventually(async () => {
    const { certificate } = await proxy.request(`https://${host}`);
    expect(certificate.fingerprint256).toBe(fingerprint);
  });

test('SNI picks the certificate: exact, then wildcard, then the default', async () => {
  const exact = env.makeCertificate('www.sni.test', { keyType: 'rsa' });
  const wildcard = env.makeCertificate('*.sni.test');
  await secure('exact', 'www.sni.test', exact);
  await secure('wildcard', '*.sni.test', wildcard);
  await presents('www.sni.test', exact);
  await presents('other.sni.test', wildcard);
  await presents('unknown.test', fallback);
});

test('HTTP/2 and TLS 1.2 are served, with a chain that verifies, and TLS 1.1 is not', async () => {
  const root = env.makeCa('Root');
  const issuer = env.makeCa('Intermediate', { issuer: root });
  const leaf = env.makeCertificate('chain.test', { issuer });
  await secure('chain', 'chain.test', { ...leaf, cert: leaf.cert + issuer.cert });
  const tls = { ca: root.cert, maxVersion: 'TLSv1.2' };
  const { echo } = await proxy.serves('https://chain.test', 'web', { tls, http2: true });
  expect(echo.headers['x-forwarded-proto']).toBe('https');

  const old = { minVersion: 'TLSv1', maxVersion: 'TLSv1.1', ciphers: 'DEFAULT@SECLEVEL=0' };
  await expect(proxy.request('https://chain.test', { tls: old })).rejects.toThrow(
    /alert protocol version/,
  );
});

test("cert-manager's solver is reachable before the Secret exists, which is then served, and rotated", async () => {
  const host = 'acme.test';
  const path = '/.well-known/acme-challenge/Tok3n_-x';
  await secure('acme', host);
  await api.apply(
    env.serviceFor('solver', await env.startBackend('solver'), { port: 8089 }),
    env.ingress('cm-acme-http-solver', {
      host,
      path,
      pathType: 'Exact',
      service: 'solver',
      port: 8089,
    }),
  );
  await proxy.serves(host + path, 'solver');
  await presents(host, fallback);

  for (const certificate of [env.makeCertificate(host), env.makeCertificate(host)]) {
    await api.apply(env.tlsSecret('acme', certificate));
    await presents(host, certificate);
  }
  await proxy.serves(`https://${host}`, 'web');
});

test.each([
  ['junk', (good) => ({ ...good, cert: 'not a certificate' })],
  ['mismatched', (good) => ({ ...good, key: env.makeCertificate('other.test').key })],
])('a %s certificate affects only its own host, and its key leaks nowhere', async (name, spoil) => {
  const host = `${name}.test`;
  const bad = spoil(env.makeCertificate(host));
  const neighbour = env.makeCertificate(`next-to-${host}`);
  await secure(name, host, bad);
  await secure(`next-to-${name}`, `next-to-${host}`, neighbour);
  await presents(`next-to-${host}`, neighbour);
  await presents(host, fallback);
  await env.eventually(async () =>
    expect((await api.events(name)).join()).toContain('spec.tls[0]'),
  );

  const metrics = await Promise.all([manager, proxy].map((part) => part.metrics()));
  const visible = JSON.stringify([manager.log, proxy.log, metrics, await api.list('Event')]);
  for (const { key } of [bad, neighbour]) {
    expect(visible).not.toContain(key.split('\n')[2]);
    expect(visible).not.toContain(Buffer.from(key).toString('base64').slice(120, 160));
  }
});

test('Secrets that no route uses are never read, so their size costs no memory', async () => {
  const [count, mebibytesEach] = [128, 0.75];
  const before = env.residentMebibytes(manager.pid);
  const release = 'x'.repeat(mebibytesEach * 2 ** 20);
  for (let i = 0; i < count; i++) await api.create(env.secret(`history-${i}`, { release }));
  // Secrets arrive in order, so once this one is served the manager has seen all the others.
  const certificate = env.makeCertificate('last.test');
  await api.apply(env.tlsSecret('fallback', certificate));
  await presents('unknown.test', certificate);
  env.onCleanUp(() => api.apply(env.tlsSecret('fallback', fallback)));

  expect(env.residentMebibytes(manager.pid) - before).toBeLessThan((count * mebibytesEach) / 2);
  const wholeReads = link.requests.filter(
    ({ path, headers }) =>
      path.includes('/secrets') && !headers.accept.includes('PartialObjectMetadata'),
  );
  const names = wholeReads.map(({ path }) => path.split('/').at(-1));
  expect(names).toContain('fallback');
  expect(names.filter((name) => /^(secrets|history-)/.test(name))).toEqual([]);
});
