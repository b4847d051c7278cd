// What becomes of a guest's host-wide annotations, and what the owner of a host is told of others'.
import type { FleetId, Problem } from '../../contract.ts';
import { placed, type Place } from '../../core/index.ts';
import type { Reader } from '../../engine/index.ts';
import { closedAt } from '../../policies/index.ts';
import { hostsOf, type Ingress } from '../ingresses.ts';
import { describeHost, ownerOf, sharedHostWarning } from '../owners.ts';
import { annotationField } from './annotations.ts';
import { foreignCanary } from './canaries.ts';
import { effectsOn, extraNames, foreignAnnotations, isAnnotatedHost } from './hosts.ts';
import type { Contest } from './precedence.ts';
import type { Scope } from './scope.ts';

function ownership(read: Reader, target: Contest['target']): string {
  return `${describeHost(target.host)} belongs to the namespace ${ownerOf(read, target) ?? ''}, which named it first`;
}

const MOVE = 'Use a host of your own, or move the Ingress to that namespace.';

/** Throws `Closed` for a guest's annotation that needs the TLS handshake, which all paths share. */
export function refuseHandshakeSettings({ read, contest, values, effects }: Scope): void {
  // If the owner asks for client certificates, `requireListener` compares the two demands.
  const asks = values['auth-tls-secret'] && values['auth-tls-verify-client'] !== 'off';
  const key = values['ssl-passthrough']
    ? 'ssl-passthrough'
    : asks && !effects.client && 'auth-tls-secret';
  if (!key) return;
  throw closedAt(annotationField(key), {
    reason: 'HostNotOwned',
    message: `it would act on the whole host, and ${ownership(read, contest.target)}`,
    fix: MOVE,
  });
}

export function hostNotOwned({ read, target }: Contest, field: Place, outcome: string): Problem {
  const message = `${outcome}: ${ownership(read, target)}`;
  return { severity: 'warning', reason: 'HostNotOwned', ...placed(field), message, fix: MOVE };
}

/** For each alias or `www.` redirect of an Ingress whose name another namespace has for something else. */
export function takenNameWarnings(read: Reader, fleet: FleetId, ingress: Ingress): Problem[] {
  const hosts = new Set(hostsOf(ingress));
  return extraNames(ingress).flatMap((host): Problem[] => {
    const owner = ownerOf(read, { fleet, host });
    if (!owner || owner === ingress.source.namespace || hosts.has(host)) return [];
    if (hosts.has(effectsOn(read, fleet, host).standsFor?.host ?? '')) return [];
    const message = `the further name ${host} is ignored: ${ownership(read, { fleet, host })}`;
    return [
      {
        severity: 'warning',
        reason: 'HostNotOwned',
        field: 'metadata.annotations',
        message,
        fix: MOVE,
      },
    ];
  });
}

/** For a rule in a class that is not strict. */
export function sharedHostWarnings({ read, target, ingress, route }: Contest): Problem[] {
  if (!isAnnotatedHost(read, target.host)) return [];
  const { namespace } = ingress.source;
  const canary = foreignCanary(read, target.fleet, namespace, route);
  const causes = [
    ...(ownerOf(read, target) === namespace ? foreignAnnotations(read, target) : []),
    ...(canary ? [`the canary ${canary}`] : []),
  ];
  return causes.map((cause) => sharedHostWarning(target.host, cause));
}
