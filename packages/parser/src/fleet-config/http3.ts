import type { SettingsEntry } from '@holdfast/config';
import type { Refusal } from '../core/index.ts';
import { defined } from './layers.ts';

/** Why settings that ask for HTTP/3 must do without it, if they must. */
export function http3Refusal({ http3, proxyProtocol, tls }: SettingsEntry): Refusal | undefined {
  if (!http3) return undefined;
  const refusal = (why: string, other: string): Refusal => ({
    reason: 'Http3NotServed',
    message: `spec.http3 of its FleetConfig is ignored, and HTTPS stays on TCP: ${why}`,
    fix: `Turn off http3, or ${other}.`,
  });
  if (proxyProtocol)
    return refusal('proxyProtocol is on, and QUIC has no PROXY header', 'the PROXY protocol');
  if (tls?.maxVersion && tls.maxVersion !== 'TLSv1.3')
    return refusal(
      'QUIC needs TLS 1.3',
      "add TLSv1.3 to ssl-protocols in ingress-nginx's ConfigMap",
    );
  return undefined;
}

/** Without an `http3` that cannot be served, so that it takes no UDP port. */
export function servable(settings: SettingsEntry): SettingsEntry {
  return http3Refusal(settings) ? defined({ ...settings, http3: undefined }) : settings;
}
