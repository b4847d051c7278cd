// A FleetConfig selects nothing by itself, so one that nothing refers to is applied without any effect.
import type { RawObject } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import { KINDS } from '@holdfast/parser/kinds';
import type { Finding } from '../finding.ts';
import { refOf } from './classes.ts';
import type { Survey } from './survey.ts';

interface ParametersRef {
  readonly group?: string;
  readonly apiGroup?: string;
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
}

interface Referrer extends RawObject {
  readonly spec?: {
    readonly parameters?: ParametersRef;
    readonly parametersRef?: ParametersRef;
    readonly infrastructure?: { readonly parametersRef?: ParametersRef };
  };
}

const REFERRING_KINDS = ['IngressClass', 'GatewayClass', 'Gateway'] as const;

/** A Gateway's is in its own namespace, and a class's by default in the manager's. */
function referredBy({ metadata, spec = {} }: Referrer, managerNamespace: string): string | [] {
  const ref = spec.parameters ?? spec.parametersRef ?? spec.infrastructure?.parametersRef;
  if (ref?.kind !== 'FleetConfig' || (ref.group ?? ref.apiGroup) !== KINDS.FleetConfig.group)
    return [];
  const namespace = metadata.namespace ?? ref.namespace ?? managerNamespace;
  return describeRef({ kind: 'FleetConfig', namespace, name: ref.name });
}

export function unusedFleetConfigs(survey: Survey): Finding[] {
  const { objects, options, refused } = survey;
  // What an object that would be refused refers to is not known.
  if (refused.some(({ kind }) => REFERRING_KINDS.some((one) => one === kind))) return [];
  const used = new Set(
    REFERRING_KINDS.flatMap((kind) => objects[kind]).flatMap((object) =>
      referredBy(object, options.namespace),
    ),
  );
  return objects.FleetConfig.map((object) => refOf('FleetConfig', object))
    .filter((object) => !used.has(describeRef(object)))
    .map((object) => ({
      ...survey.locate(object, 'metadata.name'),
      object,
      severity: 'warning',
      reason: 'FleetConfigUnused',
      field: 'metadata.name',
      message:
        'no IngressClass, GatewayClass or Gateway was found that refers to it, so it has no effect',
      fix: `Name it in an IngressClass's spec.parameters, a GatewayClass's spec.parametersRef, or spec.infrastructure.parametersRef of a Gateway in namespace ${object.namespace ?? ''}.`,
    }));
}
