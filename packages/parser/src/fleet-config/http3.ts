import type { SettingsEntry } from '@holdfast/config';
import type { Refusal } from '../core/index.ts';
import { defined } from './layers.ts';

interface Obstacle {
  readonly why: string;
  /** Completes "Turn off http3, or". */
  readonly otherFix: string;
}

/** Why settings that ask for HTTP/3 must do without it, if they must. */
export function http3Obstacle({ http3, proxyProtocol, tls }: SettingsEntry): Obstacle | undefined {
  if (!http3) return undefined;
  if (proxyProtocol)
    return {
      why: 'proxyProtocol is on, and QUIC has no PROXY header',
      otherFix: 'the PROXY protocol',
    };
  if (tls?.maxVersion && tls.maxVersion !== 'TLSv1.3')
    return {
      why: 'QUIC needs TLS 1.3',
      otherFix: "add TLSv1.3 to ssl-protocols in ingress-nginx's ConfigMap",
    };
  return undefined;
}

/** As it is told to the fleet's owner. */
export function http3Refusal(settings: SettingsEntry): Refusal | undefined {
  const obstacle = http3Obstacle(settings);
  return (
    obstacle && {
      reason: 'Http3NotServed',
      message: `spec.http3 of its FleetConfig is ignored, and HTTPS stays on TCP: ${obstacle.why}`,
      fix: `Turn off http3, or ${obstacle.otherFix}.`,
    }
  );
}

/** Without an `http3` that cannot be served, so that it takes no UDP port. */
export function servable(settings: SettingsEntry): SettingsEntry {
  return http3Obstacle(settings) ? defined({ ...settings, http3: undefined }) : settings;
}
