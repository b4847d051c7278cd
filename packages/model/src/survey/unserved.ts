// Why no fleet takes an object. The parser passes over one whose class or parent is not ours, since
// it may be another controller's. A person who asks about that object must be told.
import type { Kind, ObjectRef, RawObject } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import { likelyMeant } from '@holdfast/parser/spelling';
import { KINDS } from '@holdfast/parser/kinds';
import type { Finding } from '../finding.ts';
import { some } from '../words.ts';
import { classOf, NGINX_CONTROLLER, refOf, ROUTING_KINDS } from './classes.ts';
import type { Survey } from './survey.ts';

interface ParentRef {
  readonly group?: string;
  readonly kind?: string;
  readonly namespace?: string;
  readonly name: string;
  readonly sectionName?: string;
}

/** A route, a ListenerSet, a Gateway or a class, with the fields that tie it to the next. */
interface Linked extends RawObject {
  readonly spec?: {
    readonly parentRefs?: readonly ParentRef[];
    readonly parentRef?: ParentRef;
    readonly listeners?: readonly { readonly name: string }[];
    readonly gatewayClassName?: string;
    readonly controller?: string;
    readonly controllerName?: string;
  };
}

export interface Parent {
  readonly ref: ObjectRef;
  readonly field: string;
  readonly sectionName: string | undefined;
}

/** A finding, with the real name that is nearest to the one that was written, if any is near. */
export interface Unserved extends Finding {
  readonly nearest?: string;
}

const LINKED_KINDS = ['IngressClass', 'GatewayClass', 'Gateway', 'ListenerSet'] as const;

/** Only Gateways and ListenerSets. Any other parent, such as a mesh's Service, is none of our business. */
export function parentsOf({ metadata, spec = {} }: Linked): Parent[] {
  const written = spec.parentRef
    ? [{ ...spec.parentRef, field: 'spec.parentRef' }]
    : (spec.parentRefs ?? []).map((one, at) => ({ ...one, field: `spec.parentRefs[${at}]` }));
  return written.flatMap((one): Parent | [] => {
    const { group = KINDS.Gateway.group, kind = 'Gateway', name, field, sectionName } = one;
    if (group !== KINDS.Gateway.group || (kind !== 'Gateway' && kind !== 'ListenerSet')) return [];
    const ref = { kind, namespace: one.namespace ?? metadata.namespace, name } as const;
    return { ref, field, sectionName };
  });
}

/** What an object names as its class or its parents, with their namespaces filled in. */
export function linksOf(object: Linked): string[] {
  const className = classOf(object, undefined);
  return className
    ? [`the class ${className}`]
    : parentsOf(object).map(({ ref }) => describeRef(ref));
}

/** Follows objects to their classes and parents. */
export class Links {
  readonly #byRef: ReadonlyMap<string, Linked>;

  constructor(private readonly survey: Survey) {
    this.#byRef = new Map(
      LINKED_KINDS.flatMap((kind) =>
        survey.objects[kind].map((object) => [describeRef(refOf(kind, object)), object]),
      ),
    );
  }

  /** What is broken in the object's own links, and in those of its parents. */
  along(kind: Kind, object: Linked): Unserved[] {
    const further = parentsOf(object).flatMap(({ ref }) => {
      const parent = this.#byRef.get(describeRef(ref));
      // A ListenerSet may name itself, or another one, as its parent.
      return parent && ref.kind !== kind ? this.along(ref.kind, parent) : [];
    });
    return [...this.own(kind, object), ...further];
  }

  own(kind: Kind, object: Linked): Unserved[] {
    const ref = refOf(kind, object);
    const problems =
      kind === 'Ingress' || kind === 'Gateway'
        ? this.#ofClass(kind, object)
        : parentsOf(object).flatMap((parent) => this.#ofParent(parent));
    return problems.map((problem) => ({
      ...this.survey.locate(ref, problem.field),
      object: ref,
      ...problem,
    }));
  }

  /** For a `sectionName` that none of the parent's listeners has. */
  nearestListener({ ref, sectionName }: Parent): string | undefined {
    const names = this.#byRef.get(describeRef(ref))?.spec?.listeners?.map(({ name }) => name) ?? [];
    if (sectionName === undefined || names.includes(sectionName)) return undefined;
    return likelyMeant(sectionName, names);
  }

  #ofClass(kind: 'Ingress' | 'Gateway', object: Linked): Omit<Unserved, 'object'>[] {
    const { translator, options, objects } = this.survey;
    const classKind = `${kind}Class` as const;
    const name = classOf(object, options.adoptNginx?.className);
    const { fleets = [], held = false } = translator.placement(refOf(kind, object)) ?? {};
    if (fleets.length > 0 || held) return [];

    const field = `spec.${kind.toLowerCase()}ClassName`;
    const isOurs = ({ metadata, spec }: Linked): boolean =>
      kind === 'Gateway'
        ? spec?.controllerName === options.gatewayController
        : spec?.controller === options.ingressController ||
          metadata.name === options.adoptNginx?.className;
    const ours = objects[classKind].filter(isOurs).map(({ metadata }) => metadata.name);
    const fix =
      ours.length > 0
        ? `Name a class of this installation: ${some(ours)}.`
        : `Create a class for this installation, which has no ${classKind}.`;
    const common = { severity: 'error', field, fix } as const;
    if (name === undefined) {
      const message = "it names no class, and none of this installation's is the default";
      return [{ ...common, reason: 'ClassNotFound', message }];
    }

    const ref = { kind: classKind, name };
    const found = this.#byRef.get(describeRef(ref));
    if (found) {
      const controller = found.spec?.controller ?? found.spec?.controllerName ?? '';
      const message = `${classKind} "${name}" is for another controller, ${controller}`;
      if (isOurs(found)) return [];
      // In another class it would lose what ingress-nginx's ConfigMap protects it with.
      const adoption = controller === NGINX_CONTROLLER && {
        fix: `Adopt that class; \`holdfast check --adopt-nginx-class ${name}\` shows what would change.`,
      };
      return [
        { ...common, ...adoption, reason: 'OtherController', subject: { object: ref }, message },
      ];
    }
    const all = objects[classKind].map(({ metadata }) => metadata.name);
    const nearest = likelyMeant(name, ours) ?? likelyMeant(name, all);
    return [
      {
        ...common,
        reason: 'ClassNotFound',
        subject: { object: ref, missing: true },
        message: `${classKind} "${name}" does not exist`,
        ...(nearest !== undefined && { nearest, fix: `Did you mean ${nearest}?` }),
      },
    ];
  }

  #ofParent({ ref, field }: Parent): Omit<Unserved, 'object'>[] {
    const { watchedNamespaces: watched, refused } = this.survey;
    const { kind, namespace = '', name } = ref;
    const key = describeRef(ref);
    if (this.#byRef.has(key) || refused.some((one) => describeRef(one) === key)) return [];
    if (watched.length > 0 && !watched.includes(namespace))
      return [{ ...notWatched(namespace, watched), field, subject: { object: ref } }];
    const nearest = this.#nearestParent(ref);
    return [
      {
        severity: 'error',
        reason: 'ParentNotFound',
        subject: { object: ref, missing: true },
        field,
        message: `${kind} "${namespace}/${name}" does not exist`,
        fix: 'Create it, or correct the name.',
        ...(nearest && {
          nearest: `${nearest.namespace ?? ''}/${nearest.name}`,
          fix: `Did you mean ${nearest.name}${nearest.namespace === namespace ? '' : `, with namespace: ${nearest.namespace ?? ''}`}?`,
        }),
      },
    ];
  }

  /** A misspelt name, or else a forgotten or misspelt namespace. */
  #nearestParent({ kind, namespace, name }: ObjectRef): RawObject['metadata'] | undefined {
    const all = this.survey.objects[kind].map(({ metadata }) => metadata);
    const nearestOf = (among: typeof all): (typeof all)[number] | undefined => {
      const meant = likelyMeant(name, [...new Set(among.map((one) => one.name))]);
      return among.find((one) => one.name === meant);
    };
    return nearestOf(all.filter((one) => one.namespace === namespace)) ?? nearestOf(all);
  }
}

export function notWatched(namespace: string, watched: readonly string[]): Omit<Finding, 'object'> {
  return {
    severity: 'error',
    reason: 'NamespaceNotWatched',
    field: 'metadata.namespace',
    message: `the manager does not watch the namespace ${namespace}, only ${some(watched)}`,
    fix: `Have an operator add --watch-namespace ${namespace}, or move the object.`,
  };
}

/** Warnings, since the name may yet be that of an object which is still to come. */
export function likelyTypos(survey: Survey): Finding[] {
  const links = new Links(survey);
  return ROUTING_KINDS.flatMap((kind) =>
    survey.objects[kind].flatMap((object) => links.own(kind, object)),
  )
    .filter(({ nearest }) => nearest !== undefined)
    .map((finding) => ({ ...finding, severity: 'warning' }));
}
