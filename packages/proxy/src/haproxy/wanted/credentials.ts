import type { Authority, Certificate } from '@holdfast/config';
import { PemTable } from './pem-table.ts';
import { readBundle, readKeyPair, type KeyPair, type Pem } from './pem.ts';

/** Names of what a listener or a backend can depend on. */
export const dependency = {
  certificate: (key: string): string => `certificates/${key}`,
  authority: (key: string): string => `authorities/${key}`,
  defaultCertificate: 'default certificate',
};

/** The certificates and authorities that listeners and backends refer to. */
export class Credentials {
  readonly certificates = new PemTable<Certificate, KeyPair>(readKeyPair);
  readonly authorities = new PemTable<Authority, Pem>(readBundle);
  defaultKey: string | undefined;
  /** Must be set before a listener that terminates TLS is configured. */
  selfSigned: KeyPair | undefined;
  /** By entrance, the clients' authority that the running worker was started with. */
  readonly boundAuthorities = new Map<string, Pem>();
  /** Why it would take a reload to give the running worker this PEM, if it would. */
  whyNotAtRunTime: (pem: Pem) => string | undefined = () => undefined;
  #nobodysAuthority: Pem | undefined;

  get defaultCertificate(): KeyPair {
    const chosen =
      this.defaultKey === undefined ? undefined : this.certificates.get(this.defaultKey);
    return chosen ?? this.#lastResort;
  }

  /** If the entry cannot be used, this is an authority that has signed nothing, and admits nobody. */
  clientAuthority(key: string): Pem {
    return (
      this.authorities.get(key) ??
      (this.#nobodysAuthority ??= readBundle({ bundle: this.#lastResort.text }))
    );
  }

  get #lastResort(): KeyPair {
    if (!this.selfSigned) throw new Error('the self-signed certificate has not been prepared');
    return this.selfSigned;
  }
}
