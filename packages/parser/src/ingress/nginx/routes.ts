// The routes of an Ingress that annotations, its own or a neighbour's, or adoption have a say in.
import { ANY_HOST, type Route } from '@holdfast/config';
import type { Problem } from '../../contract.ts';
import { partRank } from '../../core/index.ts';
import type { Reader } from '../../engine/index.ts';
import { objectKey, type FleetWriter, type Writer } from '../../translation/index.ts';
import { isCatchAll, type Ingress } from '../ingresses.ts';
import { ROUTE_TABLE } from '../listeners.ts';
import { routeKey, UNAVAILABLE } from '../rules.ts';
import { admit } from './admission.ts';
import { adoptionOf, type Adoption } from './adoption.ts';
import { annotationField } from './annotations.ts';
import { canaryProblems } from './canaries.ts';
import { encodedSpellings } from './encoded-paths.ts';
import { toProblem } from './findings.ts';
import { effectsOn, hostsOf } from './hosts.ts';
import { tlsListener } from './listener.ts';
import { matching, regexTurn, type Matching } from './matches.ts';
import { sideRoutes } from './redirects.ts';
import { Closed, type Scope } from './scope.ts';
import { serve, type Way } from './serving.ts';
import { DEFAULTS, GLOBAL_AUTH } from './table/globals.ts';
import type { Values } from './table/index.ts';

const SHUT: { ways: Way[]; policies: undefined } = {
  ways: [{ headers: [], action: UNAVAILABLE }],
  policies: undefined,
};

function withDefaults(own: Values, adoption: Adoption | undefined): Values {
  if (!adoption) return own;
  const { globals } = adoption;
  const values: Record<string, unknown> = { ...own };
  for (const key of DEFAULTS) values[key] ??= globals[key];
  if (globals['global-auth-url'] && !own['auth-url'] && own['enable-global-auth'] !== false) {
    for (const key of GLOBAL_AUTH) values[key] = globals[`global-${key}`];
    values['auth-proxy-set-headers'] = undefined;
  }
  return values;
}

function closedByAnother(cause: string): Problem {
  return {
    severity: 'error',
    reason: 'ProtectionNotApplied',
    field: 'spec',
    message: `its routes are closed, because ${cause} would protect them and cannot be applied`,
    fix: 'See the Events of that Ingress, or of the IngressClass.',
  };
}

function tryServing(scope: Scope, ingress: Ingress): ReturnType<typeof serve> | undefined {
  const cause = scope.adoption?.closedBy ?? scope.effects.closedBy;
  try {
    if (cause) throw new Closed(closedByAnother(cause));
    return serve(scope, ingress);
  } catch (error) {
    if (!(error instanceof Closed)) throw error;
    if (error.problem) scope.report(error.problem);
    return undefined;
  }
}

/** Returns the redirects that go beside it, which other rules of the Ingress may repeat. */
function addRule(
  scope: Scope,
  ingress: Ingress,
  position: number,
  { matches }: Matching,
  open: boolean,
): [key: string, Route][] {
  const { fleet, route, effects } = scope;
  const { kind, namespace, name } = ingress.source;
  const source = { kind, namespace, name, section: route.section };
  const names = [route.host, ...(effects.aliases ?? [])];
  const at = (patterns: string[]): Route['hosts'] =>
    patterns.map((pattern) => ({ table: ROUTE_TABLE, pattern }));
  const rank = regexTurn(matches) + partRank(ingress.rank, position);
  const key = routeKey(source, route);

  const served = open ? tryServing(scope, ingress) : undefined;
  const { ways, policies } = served ?? SHUT;
  for (const [turn, { headers, action }] of ways.entries()) {
    const last = headers.length === 0;
    fleet.set('routes', last ? key : `${key}/${turn}`, {
      source,
      hosts: at(names),
      matches: last ? matches : matches.map(({ path }) => ({ path, headers })),
      rank: last ? rank : partRank(rank, turn),
      action,
      ...(policies && { policies }),
    });
  }
  const guarded = !served || (policies?.access ?? policies?.clientLimits);
  const spellings = guarded ? encodedSpellings(route, !!effects.regex) : [];
  if (spellings.length > 0) {
    const refusal = { source, hosts: at(names), matches: spellings, rank: `!${rank}` };
    fleet.set('routes', `${key}/encoded`, { ...refusal, action: { type: 'respond', status: 400 } });
  }
  const ofHost = names.length > 1 || (effects.client ?? effects.passthrough) ? names : [];
  const sides = served ? sideRoutes(scope, ingress) : [];
  for (const host of [...ofHost, ...sides.flatMap((side) => side.host ?? [])])
    if (host !== ANY_HOST) fleet.include(tlsListener, host);
  return sides.map(({ id, host, path, order, action }) => [
    [kind, namespace, name, id].join('/'),
    { source, hosts: at(host ? [host] : names), matches: [{ path }], rank: order + rank, action },
  ]);
}

function idlePassthrough(read: Reader, fleet: FleetWriter, ingress: Ingress): Problem[] {
  return hostsOf(ingress)
    .filter((host) => !effectsOn(read, fleet.id, host).passthrough)
    .map((host) => ({
      severity: 'warning',
      reason: 'IgnoredAnnotation',
      field: annotationField('ssl-passthrough'),
      message: `is ignored for ${host === ANY_HOST ? 'rules without a host' : host}`,
      fix: 'Give the Ingress the path / of a named host.',
    }));
}

export function addAnnotatedRoutes(
  read: Reader,
  out: Writer,
  fleet: FleetWriter,
  ingress: Ingress,
): void {
  const { namespace, name } = ingress.source;
  // Rules share their annotations, and so the problems of those.
  const problems = new Map<string, Problem>();
  const report = (problem: Problem): void =>
    void problems.set(problem.field + problem.message, problem);
  const sides = new Map<string, Route>();

  const admitted = admit(read, fleet.id, ingress);
  for (const finding of admitted.findings) {
    const waiver = `${objectKey(ingress.source)}/${finding.key}`;
    const problem = toProblem(finding, annotationField(finding.key), waiver);
    if (problem) report(problem);
  }
  const adoption = adoptionOf(read, fleet.id);
  const values = withDefaults(admitted.values, adoption);
  if (values.canary) canaryProblems(read, fleet.id, ingress).forEach(report);
  if (values['ssl-passthrough']) idlePassthrough(read, fleet, ingress).forEach(report);

  for (const [position, route] of values.canary ? [] : ingress.routes.entries()) {
    const effects = isCatchAll(route) ? {} : effectsOn(read, fleet.id, route.host);
    const found = matching(values, route, effects.regex ?? false);
    if (found.flaw) report(found.flaw);
    const facts = {
      namespace,
      ingress_name: name,
      service_name: route.backend?.name ?? '',
      service_port: String(route.backend?.port ?? ''),
      regex: found.regex,
    };
    const scope = { read, fleet, adoption, values, route, effects, facts, report };
    const open = admitted.closedBy.length === 0 && found.flaw?.severity !== 'error';
    for (const [key, side] of addRule(scope, ingress, position, found, open))
      if (!sides.has(key)) sides.set(key, side);
  }
  for (const [key, side] of sides) fleet.set('routes', key, side);
  for (const problem of problems.values()) out.problem(problem);
}
