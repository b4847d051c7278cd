import type { Reader } from '../engine/index.ts';
import type { AllowedNamespaces, LabelSelector } from './api.ts';
import { namespaceLabels } from './resources.ts';

type Labels = Readonly<Record<string, string>>;

function selects(
  { matchLabels = {}, matchExpressions = [] }: LabelSelector,
  labels: Labels,
): boolean {
  const valueOf = (key: string): string | undefined =>
    Object.hasOwn(labels, key) ? labels[key] : undefined;
  return (
    Object.entries(matchLabels).every(([key, value]) => valueOf(key) === value) &&
    matchExpressions.every(({ key, operator, values = [] }) => {
      const exists = valueOf(key) !== undefined;
      const listed = values.some((value) => value === valueOf(key));
      return (
        { In: listed, NotIn: !listed, Exists: exists, DoesNotExist: !exists }[operator] === true
      );
    })
  );
}

/** Whether a parent in `home` takes children from `namespace`. */
export function admits(
  read: Reader,
  { from, selector }: NonNullable<AllowedNamespaces>,
  home: string,
  namespace: string,
): boolean {
  if (from !== 'Selector') return from === 'All' || (from === 'Same' && namespace === home);
  const labels = read.get(namespaceLabels, namespace);
  return selector !== undefined && labels !== undefined && selects(selector, labels);
}
