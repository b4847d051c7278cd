import { isIP, isIPv4 } from 'node:net';
import type { Backend, Endpoint } from '@holdfast/config';
import { digest, rememberingLast } from '../names.ts';
import { addressesOf, canonicalAddress } from './addresses.ts';
import { identityOf, nativeCheck, type Identity, type NameCheck } from './backend-identity.ts';
import type { Credentials } from './credentials.ts';
import { takesExtendedConnect } from './extended-connect.ts';
import type { Question } from './lookups.ts';
import { SYSTEM_AUTHORITIES, type Pem } from './pem.ts';

/** What HAProxy needs to reach one backend. */
export interface Servers {
  /** Each server's address and options, by a name that changes whenever they do. */
  readonly byName: ReadonlyMap<string, string>;
  readonly pems: readonly Pem[];
  /** False while a lookup that could add servers has never been answered. */
  readonly complete: boolean;
  readonly refusal?: string | undefined;
}

type Ask = <Answer>(question: Question<Answer>) => Answer | undefined;

/** Returns the reason instead, if something that it refers to cannot be used. */
function resolveTls(tls: NonNullable<Backend['tls']>, credentials: Credentials): Identity | string {
  let authority = tls.verify.by === 'system' ? SYSTEM_AUTHORITIES : undefined;
  if (tls.verify.by === 'authority') {
    authority = credentials.authorities.get(tls.verify.authority);
    if (!authority) return 'tls.verify.authority: is missing or unusable';
  }
  let clientCertificate: Pem | undefined;
  if (tls.clientCertificate !== undefined) {
    clientCertificate = credentials.certificates.get(tls.clientCertificate);
    if (!clientCertificate) return 'tls.clientCertificate: is missing or unusable';
  }
  const names = tls.subjectAltNames ?? [];
  if (!authority && names.length > 0)
    return 'tls.subjectAltNames: prove nothing without tls.verify';
  return { serverName: tls.serverName, names, authority, clientCertificate };
}

function tlsOptions({ authority, clientCertificate }: Identity, check: NameCheck): string[] {
  return [
    'ssl ssl-min-ver TLSv1.2',
    authority ? `verify required ca-file ${authority.path}` : 'verify none',
    clientCertificate && `crt ${clientCertificate.path}`,
    check.sni && `sni str(${check.sni})`,
    check.verifyHost && `verifyhost ${check.verifyHost}`,
  ].filter((option) => option !== undefined);
}

function protocolOptions({ protocol, tls }: Backend): string[] {
  if (protocol === 'tcp') return [];
  // Spelled out because a server that is added at run time starts with no defaults at all.
  const pooling = 'pool-max-conn -1 pool-purge-delay 5s';
  if (protocol === 'http1') return [pooling];
  return [pooling, tls ? 'proto h2 alpn h2' : 'proto h2'];
}

const settingsDigest = rememberingLast(digest);

function server({ host, port }: Endpoint, options: readonly string[]): [string, string] {
  const settings = options.join(' ');
  const address = `${host}:${port}`;
  const family = isIPv4(host) ? 'ipv4' : 'ipv6';
  // These are kept, and joining makes one string where a template would keep every piece.
  return [
    [address, settingsDigest(settings)].join('_'),
    [`${family}@${address}`, settings].join(' '),
  ];
}

export function serversOf(backend: Backend, credentials: Credentials, ask: Ask): Servers {
  const byName = new Map<string, string>();
  const identity = backend.tls && resolveTls(backend.tls, credentials);
  if (typeof identity === 'string') return { byName, pems: [], complete: true, refusal: identity };

  let complete = true;
  let refusal: string | undefined;
  const endpoints = backend.endpoints.flatMap(({ host, port }, index) => {
    const addresses = isIP(host) ? [host] : ask(addressesOf(host));
    complete &&= addresses !== undefined;
    if (addresses?.length === 0) refusal = `endpoints.${index}.host: the name has no address`;
    return (addresses ?? [])
      .flatMap((address) => canonicalAddress(address) ?? [])
      .map((address) => ({ host: address, port }));
  });
  for (const endpoint of endpoints) {
    const options = protocolOptions(backend);
    if (identity) {
      const check = nativeCheck(identity) ?? ask(identityOf(endpoint, identity));
      complete &&= check !== undefined;
      if (check === 'impostor') {
        refusal = `tls.subjectAltNames: ${endpoint.host} has no trusted certificate with any of them`;
      }
      if (typeof check !== 'object') continue;
      options.push(...tlsOptions(identity, check));
    }
    if (backend.protocol === 'http2' && !ask(takesExtendedConnect(endpoint, identity))) {
      // WebSockets then get an HTTP/1.1 connection of their own.
      options.push('ws h1');
    }
    byName.set(...server(endpoint, options));
  }
  const pems = [identity?.authority, identity?.clientCertificate].filter(
    (pem) => pem !== undefined,
  );
  return { byName, pems: byName.size > 0 ? pems : [], complete, refusal };
}
