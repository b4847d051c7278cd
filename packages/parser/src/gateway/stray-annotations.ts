import type { Problem } from '../contract.ts';
import { quote } from '../core/index.ts';
import type { Specs } from './api.ts';
import type { Stored } from './resources.ts';

const MAX_NAMED = 10;

/** Whoever converts an Ingress may carry its annotations over, and believe that they still protect it. */
export function strayAnnotations({
  kind,
  nginxAnnotations: keys,
}: Pick<Stored<keyof Specs>, 'kind' | 'nginxAnnotations'>): Problem[] {
  if (!keys) return [];
  const more = keys.length > MAX_NAMED ? ` and ${keys.length - MAX_NAMED} more` : '';
  return [
    {
      severity: 'warning',
      reason: 'IgnoredAnnotation',
      field: 'metadata.annotations',
      message: `ingress-nginx's annotations have no effect on this ${kind}: ${keys.slice(0, MAX_NAMED).map(quote).join(', ')}${more}`,
      fix: 'Use a RoutePolicy for protections and limits, and filters for the rest.',
    },
  ];
}
