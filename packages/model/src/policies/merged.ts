import type { Policies, ProxyConfig, Route, Source } from '@holdfast/config';
import { writtenAnnotations, type RawObject } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import { refOf } from '../survey/classes.ts';
import { featureWords } from './feature-words.ts';
import { byAnnotation, classSetting, ingressSetting, routeSetting } from './settings.ts';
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
function originOf(key: string): Source {
  const [kind = '', first = '', second = ''] = key.split('/');
  return kind === 'IngressClass'
    ? { kind, namespace: '', name: first }
    : { kind, namespace: first, name: second };
}

/** What one Ingress sets for its whole host, the host's other Ingresses get under their class's key. */
const OF_A_HOST = /^IngressClass\/.*(?:snippetOf|certificatesOf)=/;

export function isRoutePolicy(key: string): boolean {
  return key.startsWith('RoutePolicy/');
}

/** Puts the policies of one fleet's routes into words, each only once however many routes use it. */
export class MergedPolicies {
  readonly #byKey = new Map<string, PolicyPart[]>();
  #ingressesByRef: ReadonlyMap<string, RawObject> | undefined;

  constructor(
    private readonly config: ProxyConfig,
    private readonly ingresses: readonly RawObject[],
  ) {}

  /** What is in effect on a route, the most general first. */
  of({ uses = [] }: Pick<Route, 'uses'>): PolicyPart[] {
    const parts = uses.flatMap((key) => this.#partsOf(key));
    const last = new Map(parts.map(({ field, from }) => [field, from]));
    return parts.filter(({ field, from }) => !OVERRIDDEN.has(field) || last.get(field) === from);
  }

  /** For an entry of the `policies` table, or for the changes of one of a route's shares. */
  describe(policies: Policies, origin: Source, from = describeRef(origin)): PolicyPart[] {
    const pieces = origin.kind === 'Ingress' ? byAnnotation(policies) : [policies];
    return pieces.flatMap((piece) =>
      partsOf(featureWords(this.config, piece), from).map((part) => {
        const setting = this.#settingOf(part.field, piece, origin);
        return setting === part.field ? part : { ...part, setting };
      }),
    );
  }

  #partsOf(key: string): PolicyPart[] {
    const known = this.#byKey.get(key);
    if (known) return known;
    const origin = originOf(key);
    const from =
      describeRef(origin) + (OF_A_HOST.test(key) ? " or of the host's other Ingresses" : '');
    const parts = this.describe(this.config.table('policies').get(key) ?? {}, origin, from);
    this.#byKey.set(key, parts);
    return parts;
  }

  #settingOf(field: string, policies: Policies, origin: Source): string {
    if (origin.kind === 'RoutePolicy') return field;
    if (origin.kind === 'IngressClass') return classSetting(field, policies);
    if (origin.kind !== 'Ingress') return routeSetting(field);
    this.#ingressesByRef ??= new Map(
      this.ingresses.map((ingress) => [describeRef(refOf('Ingress', ingress)), ingress]),
    );
    const ingress = this.#ingressesByRef.get(describeRef(origin));
    return ingressSetting(field, policies, ingress && writtenAnnotations(ingress.metadata));
  }
}
