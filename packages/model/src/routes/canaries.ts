// A canary Ingress has no entry in a config: its backend joins the main Ingress's rule. So the two
// are paired here as their owners wrote them, by fleet, host, path and type of path.
import { ANY_HOST, type Route } from '@holdfast/config';
import {
  isCanary,
  writtenAnnotations,
  type FleetId,
  type ObjectRef,
  type RawObject,
  type Reason,
} from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import type { Claimant } from '../explain/claims.ts';
import { refOf } from '../survey/classes.ts';
import type { Survey } from '../survey/survey.ts';

/** A rule with one of these is paired with no other. */
const UNPAIRED: readonly Reason[] = ['CanaryWithoutMain', 'PathConflict'];
const DEFAULT_BACKEND = 'spec.defaultBackend';

/** Where a rule is written, and which requests it asks for. */
interface Place {
  readonly field: string;
  readonly host: string;
  readonly path: string;
}

function placesOf({ spec: { rules = [], defaultBackend } = {} }: Claimant): Place[] {
  const hosts = rules.map(({ host }) => (host ? host.toLowerCase() : ANY_HOST));
  const paths = rules.flatMap(({ http }, rule) =>
    (http?.paths ?? []).map(({ path = '/', pathType = 'ImplementationSpecific' }, index) => ({
      field: `spec.rules[${rule}].http.paths[${index}]`,
      host: hosts[rule] ?? ANY_HOST,
      path: `${pathType} ${pathType === 'Prefix' ? path.replace(/\/+$/, '') : path}`,
    })),
  );
  const fallbacks = defaultBackend ? [...hosts, ANY_HOST] : [];
  return [...paths, ...fallbacks.map((host) => ({ field: DEFAULT_BACKEND, host, path: '' }))];
}

export class Canaries {
  readonly #byRule = new Map<string, Route['source']>();

  constructor(private readonly survey: Survey) {
    const all = survey.objects.Ingress;
    const canaries = new Set(all.filter(({ metadata }) => isCanary(writtenAnnotations(metadata))));
    if (canaries.size === 0) return;
    const byPlace = new Map<string, ObjectRef>();
    for (const canary of canaries)
      for (const { place } of this.#rulesOf(canary)) byPlace.set(place, refOf('Ingress', canary));
    for (const main of all.filter((one) => !canaries.has(one))) {
      for (const { place, rule } of this.#rulesOf(main)) {
        const canary = byPlace.get(place);
        if (canary) this.#byRule.set(rule, { ...canary, namespace: canary.namespace ?? '' });
      }
    }
  }

  /** The canary of a route's rule, whether or not it takes any requests at present. */
  of(fleet: FleetId, { source, hosts: [host], action }: Route): Route['source'] | undefined {
    if (action.type !== 'forward') return undefined;
    const { section = '', ...object } = source;
    return this.#byRule.get(
      [fleet, describeRef(object), `spec.${section}`, host?.pattern].join(' '),
    );
  }

  #rulesOf(ingress: RawObject): { place: string; rule: string }[] {
    const { translator } = this.survey;
    const ref = refOf('Ingress', ingress);
    const fleets = translator.placement(ref)?.fleets ?? [];
    if (fleets.length === 0) return [];
    const unpaired = translator.problems(ref).filter(({ reason }) => UNPAIRED.includes(reason));
    return placesOf(ingress)
      .filter(({ field }) => !unpaired.some((problem) => problem.field === field))
      .flatMap(({ field, host, path }) =>
        fleets.map((fleet) => ({
          place: [fleet, host, path].join(' '),
          rule: [fleet, describeRef(ref), field, host].join(' '),
        })),
      );
  }
}
