// Manifests leave out much that their cluster has.
import type { ObjectRef, ParserOptions, RawObject } from '@holdfast/parser';
import { likelyMeant } from '@holdfast/parser/spelling';
import { classOf, ROUTING_KINDS } from './classes.ts';
import type { Objects } from './survey.ts';

const DEFAULT_CLASS = {
  name: 'holdfast',
  annotations: { 'ingressclass.kubernetes.io/is-default-class': 'true' },
};

/** Those of the names that no object has. */
function lacking(names: readonly (string | undefined)[], objects: readonly RawObject[]): string[] {
  const present = new Set(objects.map(({ metadata }) => metadata.name));
  return [...new Set(names)]
    .filter((name) => name !== undefined)
    .filter((name) => !present.has(name));
}

/** Adds the classes that are named but not given or refused, as ours, and says so. A likely typo is not added. */
export function assumeClasses(
  objects: Objects,
  options: ParserOptions,
  refused: readonly ObjectRef[],
): string[] {
  const notes: string[] = [];
  const given = {
    IngressClass: objects.IngressClass.map(({ metadata }) => metadata.name),
    GatewayClass: objects.GatewayClass.map(({ metadata }) => metadata.name),
  };
  const assume = (kind: keyof typeof given, name: string, spec: object): void => {
    const isRefused = refused.some((ref) => ref.kind === kind && ref.name === name);
    if (!isRefused && likelyMeant(name, given[kind])) return;
    const isDefault = kind === 'IngressClass' && needsDefault && name === DEFAULT_CLASS.name;
    const object = { metadata: isDefault ? DEFAULT_CLASS : { name }, spec };
    objects[kind].push(object);
    notes.push(
      `${kind} ${name} ${isRefused ? 'would be refused' : 'is not in the input'}. It is taken to be Holdfast's${isDefault ? ', and the default' : ''}.`,
    );
  };
  const classesOf = (all: readonly RawObject[]): (string | undefined)[] =>
    all.map((object) => classOf(object, options.adoptNginx?.className));
  const named = classesOf(objects.Ingress);
  const needsDefault = objects.IngressClass.length === 0 && named.includes(undefined);
  if (needsDefault) named.push(DEFAULT_CLASS.name);

  for (const name of lacking(named, objects.IngressClass))
    assume('IngressClass', name, { controller: options.ingressController });
  for (const name of lacking(classesOf(objects.Gateway), objects.GatewayClass))
    assume('GatewayClass', name, { controllerName: options.gatewayController });
  return notes;
}

/** Adds the namespaces that are used but not given, with the one label that all have. */
export function assumeNamespaces(objects: Objects): Set<string> {
  const used = ROUTING_KINDS.flatMap((kind) =>
    objects[kind].map(({ metadata }) => metadata.namespace),
  );
  const assumed = lacking(used, objects.Namespace);
  for (const name of assumed)
    objects.Namespace.push({ metadata: { name, labels: { 'kubernetes.io/metadata.name': name } } });
  return new Set(assumed);
}
