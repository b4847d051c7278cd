import { createSecureContext } from 'node:tls';
import { tlsSettings } from '@holdfast/config';

/** Node's OpenSSL may have these, and the proxies' does not offer them. */
const NOT_OFFERED = '!3DES:!DES:!RC4:!CAMELLIA:!ARIA:!eNULL:!aNULL:!PSK:!SRP';

/**
 * An OpenSSL cipher list as proxies take it: without the suites of TLS 1.3, which are always on.
 * Undefined unless it selects some cipher, since HAProxy would then refuse to start.
 */
export function usableCiphers(written: string): string | undefined {
  const names = written.split(/[:,\s]+/).filter((name) => name && !name.startsWith('TLS_'));
  const ciphers = names.join(':');
  if (!tlsSettings.shape.ciphers.unwrap().validate(ciphers)) return undefined;
  try {
    createSecureContext({ ciphers: `${ciphers}:${NOT_OFFERED}`, ca: [] });
    return ciphers;
  } catch {
    return undefined;
  }
}
