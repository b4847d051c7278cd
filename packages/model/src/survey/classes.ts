// Which controller an object is for.
import {
  classNameOf,
  type Kind,
  type ObjectRef,
  type RawObject,
  type Translator,
} from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import { ALL_KINDS, KINDS } from '@holdfast/parser/kinds';
import { some } from '../words.ts';
import type { Objects } from './survey.ts';

/** The kinds that belong to a fleet by naming a class or a parent. */
export const ROUTING_KINDS = ALL_KINDS.filter((kind) => KINDS[kind].joinsFleet);

export const NGINX_CONTROLLER = 'k8s.io/ingress-nginx';

interface Classed extends RawObject {
  readonly spec?: { readonly ingressClassName?: string; readonly gatewayClassName?: string };
}

export function classOf(object: Classed, adoptedClass: string | undefined): string | undefined {
  return object.spec?.gatewayClassName ?? classNameOf(object, adoptedClass);
}

export function refOf(kind: Kind, { metadata: { namespace, name } }: RawObject): ObjectRef {
  return { kind, namespace, name };
}

export function whyUnclaimed(kind: Kind): string {
  if (kind === 'BackendPolicy') return 'no route of this installation uses its Services';
  if (kind === 'RoutePolicy') return 'it has no target in this installation, and no route names it';
  return kind === 'Ingress' || kind === 'Gateway'
    ? `no ${kind}Class of this installation applies`
    : 'no Gateway of this installation was found as parent';
}

/** A sentence for each kind that has objects which no fleet takes. */
export function unclaimedNotes(objects: Objects, translator: Translator): string[] {
  return ROUTING_KINDS.flatMap((kind) => {
    const unclaimed = objects[kind]
      .map((object) => refOf(kind, object))
      .filter(
        (ref) =>
          translator.placement(ref)?.fleets.length === 0 && translator.problems(ref).length === 0,
      );
    return unclaimed.length > 0
      ? `${some(unclaimed.map(describeRef))}: ${whyUnclaimed(kind)}.`
      : [];
  });
}
