import type { Problem } from '../contract.ts';
import { classDeleted } from '../core/class-state.ts';
import type { Reader } from '../engine/index.ts';
import { servicePortProblems } from '../fleet-config/index.ts';
import { policiesActingOn } from '../route-policy/attachment.ts';
import { objectKey, observations, translator, type Writer } from '../translation/index.ts';
import { gatewayRefusals, parametersOf, requestedAddresses } from './admission.ts';
import { problemAt } from './field.ts';
import { countListenerSets } from './listener-sets.ts';
import { socketOf } from './listeners/addresses.ts';
import { listenerPorts } from './listeners/conflicts.ts';
import { gatewayFleet, gatewayParents } from './listeners/parents.ts';
import { socket } from './listeners/sockets.ts';
import {
  acceptanceOf,
  judgeListeners,
  listenerProblems,
  reportListeners,
  type JudgedListener,
} from './listeners/validity.ts';
import { gatewayClasses, gateways } from './resources.ts';
import {
  ACCEPTED,
  affectedBy,
  fails,
  holds,
  RESOLVED,
  unless,
  type Verdict,
} from './status/conditions.ts';
import { mergeParentStatus, type ParentReport } from './status/merge.ts';
import { acknowledged, gatewayProgrammed, notProgrammed } from './status/programmed.ts';
import { clientCertificateOf } from './tls/backend-policies.ts';
import { allowsInsecureFallback } from './tls/termination.ts';
import { strayAnnotations } from './stray-annotations.ts';

/** Apart from the status, so that a fleet exists while that still waits for a Secret. */
export const gatewayFleets = translator(gateways, (gateway, out, read) => {
  const parent = read.get(gatewayParents, objectKey(gateway));
  if (!parent) return;
  const { kind, namespace, name, apiVersion, uid, generation, spec } = gateway;
  const { labels = {}, annotations = {} } = spec.infrastructure ?? {};
  const { addresses, problems } = requestedAddresses(gateway);
  const fleet = out.fleet(gatewayFleet(parent.gateway));
  for (const problem of problems) out.problem(problem);
  const gatewayClass = spec.gatewayClassName;
  const state = read.get(gatewayClasses, gatewayClass)?.state ?? 'present';
  if (state !== 'present')
    out.problem(classDeleted('GatewayClass', gatewayClass, state, 'spec.gatewayClassName'));
  fleet.describe({
    gatewayClass,
    owner: { kind, namespace, name, apiVersion, uid, generation, labels: gateway.labels },
    infrastructure: problems.length === 0 ? { labels, annotations, addresses } : undefined,
  });
  for (const listener of parent.listeners) {
    if (listener.family) fleet.include(socket, socketOf(listener));
  }
});

const INSECURE = holds(
  'InsecureFrontendValidationMode',
  'Clients without a valid certificate are let in.',
  'ConfigurationChanged',
);

function clientCertificateProblems(read: Reader, gateway: string): Problem[] {
  const refusal = clientCertificateOf(read, gateway)?.refusal;
  return refusal ? [problemAt('spec.tls.backend.clientCertificateRef', refusal)] : [];
}

function resolvedRefs(own: readonly Problem[], listeners: readonly JudgedListener[]): Verdict {
  const names = listeners
    .filter(({ unresolved }) => unresolved.length > 0)
    .map(({ listener }) => listener.spec.name);
  if (own.length > 0 || names.length === 0) return unless(own, RESOLVED);
  return fails(
    RESOLVED.type,
    'ListenersNotResolved',
    `These listeners have unresolved references: ${names.join(', ')}.`,
  );
}

export const gatewayStatus = translator(
  gateways,
  (gateway, out: Writer<ParentReport>, read) => {
    const key = objectKey(gateway);
    const parent = read.get(gatewayParents, key);
    if (!parent) return;
    const listeners = judgeListeners(read, parent.listeners);
    const refusals = gatewayRefusals(read, gateway);
    const unresolved = clientCertificateProblems(read, key);
    for (const problem of [
      ...unresolved,
      ...listenerProblems(listeners),
      ...strayAnnotations(gateway),
      ...servicePortProblems(read, parametersOf(read, gateway), listenerPorts(read, key)),
    ])
      out.problem(problem);

    const { generation, spec } = gateway;
    const attachedListenerSets = countListenerSets(read, key);
    const accepted =
      refusals.length > 0
        ? unless(refusals, ACCEPTED)
        : acceptanceOf(listeners, attachedListenerSets > 0);
    const invalid =
      accepted.status === 'True' ? undefined : notProgrammed('Invalid', accepted.message);
    const observation = read.get(observations, gatewayFleet(key)) ?? {};
    out.status({
      generation,
      conditions: [
        accepted,
        invalid ??
          gatewayProgrammed(observation, generation, requestedAddresses(gateway).addresses),
        resolvedRefs(unresolved, listeners),
        ...(allowsInsecureFallback(spec) ? [INSECURE] : []),
        ...affectedBy('RoutePolicy', policiesActingOn(read, gateway, spec.listeners)),
      ],
      listeners: reportListeners(read, listeners, invalid ?? acknowledged(observation, generation)),
      addresses: observation.addresses,
      // CRDs from before ListenerSets would drop the field, and have it written again for ever.
      attachedListenerSets: spec.allowedListeners && attachedListenerSets,
    });
  },
  mergeParentStatus,
);
