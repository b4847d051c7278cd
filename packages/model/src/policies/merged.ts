import type { Policies, ProxyConfig, Route } from '@holdfast/config';
import { describeRef } from '@holdfast/parser/describe-ref';
import { featureWords } from './feature-words.ts';
import { partsOf, type PolicyPart } from './words.ts';

/** Of these, only the most specific policy's is in effect. Of any other, each applies in turn. */
const OVERRIDDEN = new Set<string>([
  'affinity',
  'compression',
  'connectTimeout',
  'cors',
  'errorPages',
  'hsts',
  'httpsRedirect',
  'idleTimeout',
  'keepPath',
  'mirrors',
  'respond',
  'retry',
  'sessionPersistence',
  'templatedPath',
  'timeouts',
] satisfies (keyof Policies)[]);

/** A policy's key begins with the object that it comes from. */
function originOf(key: string): string {
  const [kind = '', first = '', second = ''] = key.split('/');
  return describeRef(
    kind === 'IngressClass' ? { kind, name: first } : { kind, namespace: first, name: second },
  );
}

export function isRoutePolicy(key: string): boolean {
  return key.startsWith('RoutePolicy/');
}

/** Puts the policies of one fleet's routes into words, each only once however many routes use it. */
export class MergedPolicies {
  readonly #byKey = new Map<string, PolicyPart[]>();

  constructor(private readonly config: ProxyConfig) {}

  /** What is in effect on a route, the most general first. */
  of({ uses = [] }: Pick<Route, 'uses'>): PolicyPart[] {
    const parts = uses.flatMap((key) => this.#partsOf(key));
    const last = new Map(parts.map(({ field, from }) => [field, from]));
    return parts.filter(({ field, from }) => !OVERRIDDEN.has(field) || last.get(field) === from);
  }

  #partsOf(key: string): PolicyPart[] {
    const { config } = this;
    const parts =
      this.#byKey.get(key) ??
      partsOf(featureWords(config, config.table('policies').get(key) ?? {}), originOf(key));
    this.#byKey.set(key, parts);
    return parts;
  }
}
