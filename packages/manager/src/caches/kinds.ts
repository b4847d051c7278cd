// How to ask the API server for the kinds that the parser's table describes.
import type { Resource, Verb } from '@holdfast/kube';
import { KINDS, type KindInfo, type WatchedKind } from '@holdfast/parser/kinds';
import type { ManagerOptions } from '../options.ts';

export * from '@holdfast/parser/kinds';

export function resourceOf(kind: WatchedKind, version: string = KINDS[kind].versions[0]): Resource {
  const { group, plural } = KINDS[kind];
  return { group, version, kind, plural };
}

/** The namespaces in which to read a kind. Empty for all. */
export function namespacesFor(
  scope: KindInfo['scope'],
  { watchNamespaces, namespace }: Pick<ManagerOptions, 'watchNamespaces' | 'namespace'>,
): readonly string[] {
  if (scope === 'cluster' || watchNamespaces.length === 0) return [];
  return [...new Set(scope === 'own' ? [...watchNamespaces, namespace] : watchNamespaces)];
}

/** What RBAC must allow for a kind's cache to work. */
export function readVerbs(kind: WatchedKind): Verb[] {
  return KINDS[kind].source === 'referenced' ? ['get', 'list', 'watch'] : ['list', 'watch'];
}
