import { X509Certificate } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import {
  ANY_HOST,
  listenerKey,
  SETTINGS_KEY,
  type Listener,
  type ProxyConfig,
  type Source,
} from '@holdfast/config';

export interface PresentedCertificate {
  /** Left out for the self-signed one that a proxy makes when it has no other. */
  readonly secret?: Source;
  readonly isDefault: boolean;
  readonly names: readonly string[];
  readonly validForHost: boolean;
  readonly notAfter?: string;
  readonly fingerprint?: string;
}

interface Candidate {
  readonly source: Source;
  readonly leaf: X509Certificate;
}

export function terminationOf(
  listener: Listener | undefined,
): Extract<Listener, { protocol: 'https' }>['termination'] | undefined {
  return listener && 'termination' in listener ? listener.termination : undefined;
}

function load(config: ProxyConfig, keys: readonly string[]): Candidate[] {
  return keys
    .flatMap((key) => config.table('certificates').get(key) ?? [])
    .map(({ source, chain }) => ({ source, leaf: new X509Certificate(chain) }));
}

function isValidFor(hostname: string, { leaf }: Candidate): boolean {
  return leaf.checkHost(hostname, { subject: 'never', partialWildcards: false }) !== undefined;
}

/** HAProxy's wildcards span one label. A deeper name gets the port's default unless it is certified. */
function offered(config: ProxyConfig, listener: Listener, hostname: string): readonly string[] {
  const { certificates = [], clientValidation } = terminationOf(listener) ?? {};
  const isDeeper =
    listener.hostname.startsWith('**.') && hostname.replace(/^[^.]*/, '**') !== listener.hostname;
  if (!isDeeper || load(config, certificates).some((one) => isValidFor(hostname, one)))
    return certificates;
  const catchAll = config
    .table('listeners')
    .get(listenerKey({ port: listener.port, hostname: ANY_HOST }));
  const shared = catchAll?.protocol === listener.protocol ? terminationOf(catchAll) : undefined;
  return shared && isDeepStrictEqual(shared.clientValidation, clientValidation)
    ? shared.certificates.slice(0, 1)
    : [];
}

/** The first that is valid for the name, ECDSA before RSA; else the first; else the fleet's default. */
export function presentedCertificate(
  config: ProxyConfig,
  listener: Listener,
  hostname: string,
): PresentedCertificate {
  const keys = offered(config, listener, hostname);
  const isDefault = keys.length === 0;
  const fleetDefault = config.table('settings').get(SETTINGS_KEY)?.defaultCertificate ?? '';
  const candidates = load(config, isDefault ? [fleetDefault] : keys);
  const valid = candidates.filter((one) => isValidFor(hostname, one));
  const chosen =
    valid.find(({ leaf }) => leaf.publicKey.asymmetricKeyType === 'ec') ??
    valid[0] ??
    candidates[0];
  if (!chosen) return { isDefault, names: [], validForHost: false };
  const { source, leaf } = chosen;
  return {
    secret: source,
    isDefault,
    names: (leaf.subjectAltName ?? '')
      .split(', ')
      .flatMap((name) => /^DNS:(.*)/.exec(name)?.[1] ?? []),
    validForHost: valid.length > 0,
    notAfter: new Date(leaf.validTo).toISOString(),
    fingerprint: leaf.fingerprint256,
  };
}
