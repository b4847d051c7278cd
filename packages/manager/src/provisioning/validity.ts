import { createPrivateKey, X509Certificate } from 'node:crypto';

/** PEM. */
export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

/** The times between which a certificate is kept. */
export interface Tenure {
  readonly from: number;
  readonly renewAt: number;
}

/** Renewal starts with a third of the lifetime left, so that a long outage can be ridden out. */
export function tenureOf({ cert }: KeyPair): Tenure {
  const { validFrom, validTo } = new X509Certificate(cert);
  const from = Date.parse(validFrom);
  return { from, renewAt: (from + 2 * Date.parse(validTo)) / 3 };
}

/** Also for one that is not valid yet, as it was issued by a clock that was ahead. */
export function isDue({ from, renewAt }: Tenure, now: number): boolean {
  return now < from || now >= renewAt;
}

/** The name that a certificate of ours is made out to. Undefined if it is unreadable. */
export function commonName({ cert }: KeyPair): string | undefined {
  try {
    return /^CN=(.+)$/.exec(new X509Certificate(cert).subject)?.[1];
  } catch {
    return undefined;
  }
}

/** Whether the pair is whole, signed by the authority and, if a name is given, made out to it. */
export function isIssuedBy(authority: KeyPair, pair: KeyPair, dnsName?: string): boolean {
  try {
    const certificate = new X509Certificate(pair.cert);
    return (
      certificate.checkPrivateKey(createPrivateKey(pair.key)) &&
      certificate.verify(new X509Certificate(authority.cert).publicKey) &&
      (dnsName === undefined || certificate.checkHost(dnsName) !== undefined)
    );
  } catch {
    return false;
  }
}
