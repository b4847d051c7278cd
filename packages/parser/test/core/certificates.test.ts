import { Redacted } from '@holdfast/config';
import { execFileSync } from 'node:child_process';
import { createPrivateKey } from 'node:crypto';
import * as env from '@holdfast/envtest';
import { ingressCluster } from '../support/ingress.ts';

const issuer = env.makeCa();
const leaf = env.makeCertificate('shop.test', { issuer, keyType: 'rsa' });
const shop = env.ingress('shop', [], { tls: { 'shop.test': 'tls' } });

function load(cert: string, key: string) {
  const cluster = ingressCluster([shop, env.tlsSecret('tls', { cert, key })]);
  const entry = cluster.fleet().config.table('certificates').get('default/tls');
  return { entry, problems: cluster.problems(shop) };
}

test('a chain and a key are written anew, without the text around them', () => {
  const pkcs1 = createPrivateKey(leaf.key).export({ type: 'pkcs1', format: 'pem' }).toString();
  const untidy = `subject=shop\n${leaf.cert}\n\n; show ssl cert\n${issuer.cert}${leaf.key}`;
  expect(load(untidy.replaceAll('\n', '\r\n'), `note\n${pkcs1}\n`)).toMatchObject({
    entry: { chain: leaf.cert + issuer.cert, privateKey: new Redacted(leaf.key) },
    problems: [],
  });
});

const encrypted = createPrivateKey(leaf.key)
  .export({ type: 'pkcs8', format: 'pem', cipher: 'aes-128-cbc', passphrase: 'secret' })
  .toString();
const weak = execFileSync(
  'openssl',
  'req -x509 -nodes -newkey rsa:1024 -subj /CN=weak -keyout -'.split(' '),
  { stdio: 'pipe' },
).toString();

test.each([
  ['no certificate', '', leaf.key, 'tls.crt is missing'],
  [
    'a damaged intermediate',
    leaf.cert + issuer.cert.slice(0, 200),
    leaf.key,
    'tls.crt is missing or damaged',
  ],
  ['no key', leaf.cert, '', 'tls.key is missing'],
  ['an encrypted key', leaf.cert, encrypted, 'tls.key is missing or damaged'],
  ["another certificate's key", leaf.cert, issuer.key, 'not the key of the first certificate'],
  ['the leaf last', issuer.cert + leaf.cert, leaf.key, 'not the key of the first certificate'],
  ['a weak key', weak, weak, 'too weak'],
])('a Secret with %s is refused without quoting it', (_name, cert, key, message) => {
  const { entry, problems } = load(cert, key);
  expect(entry).toBeUndefined();
  expect(problems).toMatchObject([{ reason: 'InvalidCertificate' }]);
  expect(problems[0]?.message).toContain(message);
  expect(JSON.stringify(problems)).not.toMatch(/BEGIN|[A-Za-z0-9+/]{40}/);
});
