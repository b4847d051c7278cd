// Tells a ListenerSet of its HTTPS listeners that stay on TCP although the Gateway asks for HTTP/3.
// Its owner may not be able to read the Gateway's Events.
import { ANY_HOST } from '@holdfast/config';
import type { Problem } from '../../contract.ts';
import { memo, type Reader } from '../../engine/index.ts';
import { http3Obstacle } from '../../fleet-config/index.ts';
import { gatewaySettings } from '../settings.ts';
import { validatesClients } from '../tls/termination.ts';
import { portKey, type Port } from './addresses.ts';
import { listenerAt } from './conflicts.ts';
import type { JudgedListener } from './validity.ts';

const whyNoQuic = memo(
  portKey,
  (read, { gateway, port }: Port): Pick<Problem, 'message' | 'fix'> | undefined => {
    const asked = gatewaySettings.askedSettings(read, gateway);
    if (!asked?.http3) return undefined;
    const obstacle = http3Obstacle(asked);
    if (obstacle) {
      return {
        message: `it stays on TCP, although the Gateway's FleetConfig asks for HTTP/3: ${obstacle.why}`,
        fix: `Have the Gateway's owner turn off http3, or ${obstacle.otherFix}.`,
      };
    }
    if (validatesClients(read, { gateway, port })) return undefined;
    if (!listenerAt(read, { gateway, port, isUdp: true, hostname: ANY_HOST })) return undefined;
    return {
      message: `it gets no HTTP/3, since a listener of the Gateway or of an older ListenerSet has UDP port ${port}`,
      fix: 'Choose another port, or have that UDP listener moved.',
    };
  },
);

export function quicWarnings(read: Reader, listeners: readonly JudgedListener[]): Problem[] {
  return listeners.flatMap(({ listener: { gateway, spec }, valid }, position): Problem | [] => {
    const why = valid && spec.protocol === 'HTTPS' && whyNoQuic(read, { gateway, port: spec.port });
    const field = `spec.listeners[${position}]`;
    return why ? { severity: 'warning', reason: 'Http3NotServed', field, ...why } : [];
  });
}
