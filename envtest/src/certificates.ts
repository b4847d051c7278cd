import { execFileSync } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** In PEM, and under the names that Node's TLS options use. */
export interface Certificate {
  readonly cert: string;
  readonly key: string;
  /** Equal to `fingerprint256` of the peer certificate. */
  readonly fingerprint: string;
}

export interface CertificateOptions {
  /** By default it signs itself. */
  readonly issuer?: Certificate;
  readonly keyType?: keyof typeof NEW_KEY;
  /** From now. A negative number makes one that has expired. */
  readonly days?: number;
}

const NEW_KEY = { ec: 'ec -pkeyopt ec_paramgen_curve:P-256', rsa: 'rsa:2048', ed25519: 'ed25519' };

function issue(name: string, extensions: string[], options: CertificateOptions): Certificate {
  const { issuer, keyType = 'ec', days = 30 } = options;
  const cwd = mkdtempSync(join(tmpdir(), 'certificate-'));
  const openssl = (words: string, ...more: string[]): string =>
    execFileSync('openssl', [...words.split(' '), ...more], { cwd, stdio: 'pipe' }).toString();
  try {
    writeFileSync(join(cwd, 'extensions'), extensions.join('\n'));
    if (issuer) writeFileSync(join(cwd, 'issuer'), issuer.cert + issuer.key);
    const subject = `/CN=${name.slice(0, 64).replaceAll('/', '\\/')}`;
    openssl(`req -new -nodes -newkey ${NEW_KEY[keyType]} -keyout key -out request -subj`, subject);
    const signer = issuer ? '-CA issuer -CAcreateserial' : '-signkey key';
    const cert = openssl(`x509 -req -in request -extfile extensions -days ${days} ${signer}`);
    const key = readFileSync(join(cwd, 'key'), 'utf8');
    return { cert, key, fingerprint: new X509Certificate(cert).fingerprint256 };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

export function makeCa(name = 'Test CA', options: CertificateOptions = {}): Certificate {
  return issue(
    name,
    ['basicConstraints=critical,CA:TRUE', 'keyUsage=keyCertSign,cRLSign'],
    options,
  );
}

/** For a server or a client. Each name is a DNS name, a wildcard, an IP address or a URI. */
export function makeCertificate(
  names: string | readonly [string, ...string[]],
  options: CertificateOptions = {},
): Certificate {
  const all = typeof names === 'string' ? ([names] as const) : names;
  const typed = all.map(
    (name) => `${isIP(name) ? 'IP' : name.includes('://') ? 'URI' : 'DNS'}:${name}`,
  );
  return issue(
    all[0],
    [`subjectAltName=${typed.join()}`, 'extendedKeyUsage=serverAuth,clientAuth'],
    options,
  );
}
