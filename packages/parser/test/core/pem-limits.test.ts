import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as env from '@holdfast/envtest';
import { clusterOf, dated, EDGE, edge, relationOf, route } from '../gateway/objects.ts';
import { ingressCluster } from '../support/ingress.ts';

env.useCleanUp();

let cwd: string;
beforeAll(() => void (cwd = env.scratchDirectory('chains')));

/** Makes a certificate, which can sign the later ones as `-CA name.crt -CAkey name.key`. */
function made(name: string, options: string) {
  const words = `req -x509 -nodes -keyout ${name}.key -out ${name}.crt -subj /CN=${name} ${options}`;
  execFileSync('openssl', words.split(' '), { cwd, stdio: 'pipe' });
  const [cert, key] = ['crt', 'key'].map((end) =>
    readFileSync(join(cwd, `${name}.${end}`), 'utf8'),
  );
  return { cert: cert!, key: key! };
}

function haproxyLoads({ cert, key }: { cert: string; key: string }) {
  writeFileSync(join(cwd, 'pair.pem'), cert + key);
  writeFileSync(join(cwd, 'config'), 'frontend tls\n  bind 127.0.0.1:443 ssl crt pair.pem\n');
  return spawnSync('haproxy', ['-c', '-f', 'config'], { cwd }).status === 0;
}

test('the parser accepts exactly the chains that HAProxy loads', () => {
  const EC = '-newkey ec -pkeyopt ec_paramgen_curve:P-256';
  const BY_ROOT = `${EC} -CA root.crt -CAkey root.key`;
  const root = made('root', `${EC} -sha1`);
  const leaf = made('leaf', BY_ROOT);
  const before = ({ cert }: typeof leaf) => ({ ...leaf, cert: leaf.cert + cert });
  const chains = {
    'a root that signs itself with SHA-1': [before(root), true],
    'an Ed25519 key': [made('ed25519', '-newkey ed25519'), true],
    'a root of 2000 bits': [before(made('odd', '-newkey rsa:2000')), true],
    'a root on P-224': [before(made('p224', EC.replace('256', '224'))), true],
    'a root on P-192': [before(made('p192', EC.replace('256', '192'))), false],
    'a root of 1024 bits': [before(made('weak', '-newkey rsa:1024')), false],
  } as const;
  const shop = env.ingress('shop', [], { tls: { 'shop.test': 'tls' } });
  for (const [name, [pair, loads]] of Object.entries(chains)) {
    const problems = ingressCluster([shop, env.tlsSecret('tls', pair)]).problems(shop);
    const parser = !problems.some(({ reason }) => reason === 'InvalidCertificate');
    expect({ name, parser, haproxy: haproxyLoads(pair) }).toEqual({
      name,
      parser: loads,
      haproxy: loads,
    });
  }
});

test('CA bundles that together are more than a proxy takes are refused in the status', () => {
  const { cert } = env.makeCa(`CA ${'x'.repeat(60)}`, { keyType: 'rsa' });
  const data = { 'ca.crt': cert.repeat(Math.ceil(530_000 / cert.length)) };
  const names = ['one', 'two'];
  const policy = dated('BackendTLSPolicy', 'secure', {
    targetRefs: [{ group: '', kind: 'Service', name: 'web' }],
    validation: {
      hostname: 'web.test',
      caCertificateRefs: names.map((name) => ({ group: '', kind: 'ConfigMap', name })),
    },
  });
  const bundles = names.map((name) => env.object('ConfigMap', name, { data }));
  const cluster = clusterOf([edge(), route('HTTPRoute', 'shop'), policy, bundles]);
  expect(relationOf(cluster, policy).ResolvedRefs).toBe('False InvalidCACertificateRef');
  expect(cluster.fleet(EDGE).config.table('backends').size).toBe(0);
});
