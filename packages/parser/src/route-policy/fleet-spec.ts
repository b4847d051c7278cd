// What a fleet's FleetConfig means for the RoutePolicies in it.
import type { FleetId } from '../contract.ts';
import { memo, type Reader } from '../engine/index.ts';
import { resolveParameters, type Parameters } from '../fleet-config/index.ts';
import { parametersOf } from '../gateway/admission.ts';
import { gatewayOfFleet, ourGateways } from '../gateway/listeners/parents.ts';
import { FLEET_PREFIX, ingressClasses } from '../ingress/classes.ts';

function parametersOfFleet(read: Reader, fleetId: FleetId): Parameters | undefined {
  const key = gatewayOfFleet(fleetId);
  if (key === undefined)
    return {
      of: 'IngressClass',
      classRef: read.get(ingressClasses, fleetId.slice(FLEET_PREFIX.length))?.parameters,
    };
  const gateway = read.get(ourGateways, key);
  return gateway && parametersOf(read, gateway);
}

/** Undefined while it cannot be read. */
export function fleetSpec(
  read: Reader,
  fleetId: FleetId,
): ReturnType<typeof resolveParameters>['spec'] {
  const parameters = parametersOfFleet(read, fleetId);
  return parameters && resolveParameters(read, parameters).spec;
}

/** Whether a path such as `/open/..%2fadmin` may be forwarded by the rule for `/open`. */
export const mayForwardAmbiguousPaths = memo(String, (read, fleetId: FleetId) => {
  const spec = fleetSpec(read, fleetId);
  return !spec || spec.refuseAmbiguousSlashes === false;
});
