// The routes of an Ingress that annotations, its own or a neighbour's, or adoption have a say in.
import { ANY_HOST, type Route } from '@holdfast/config';
import type { Problem } from '../../contract.ts';
import { partRank } from '../../core/index.ts';
import type { Reader } from '../../engine/index.ts';
import { PolicyStore } from '../../policies/index.ts';
import { objectKey, type FleetWriter, type Writer } from '../../translation/index.ts';
import { isCatchAll, type Ingress } from '../ingresses.ts';
import { ROUTE_TABLE } from '../listeners.ts';
import { routeKey, UNAVAILABLE } from '../rules.ts';
import { admit } from './admission.ts';
import { adoptionOf, withDefaults } from './adoption.ts';
import { annotationField } from './annotations.ts';
import { canaryProblems } from './canaries.ts';
import { encodedSpellings, joinRefusals } from './encoded-paths.ts';
import { toProblem } from './findings.ts';
import { effectsOn, hostsOf } from './hosts.ts';
import { aliasList, tlsListener } from './listener.ts';
import { matching, regexTurn, type Matching } from './matches.ts';
import { sideRoutes } from './redirects.ts';
import { RulePolicies } from './rule-policies.ts';
import type { Scope } from './scope.ts';
import { serve, type Served, type Serving } from './serving.ts';

const SHUT: Served = { ways: [{ headers: [], action: UNAVAILABLE }], uses: [], guarded: true };

/** Returns the redirects that go beside it, which other rules of the Ingress may repeat. */
function addRule(
  scope: Scope,
  serving: Serving,
  position: number,
  { matches }: Matching,
  open: boolean,
  refusals: [key: string, Route][],
): [key: string, Route][] {
  const { fleet, route, effects } = scope;
  const { ingress } = serving;
  const { kind, namespace, name } = ingress.source;
  const source = { kind, namespace, name, section: route.section };
  const at = (pattern: string): Pick<Route, 'hosts'> => ({
    hosts: [{ table: ROUTE_TABLE, pattern }],
  });
  const hostList = effects.aliases?.length ? fleet.include(aliasList, route.host) : undefined;
  if (hostList) fleet.sizeHostList(hostList, effects.aliases?.length ?? 0);
  const place = hostList ? { ...at(route.host), hostList } : at(route.host);
  const rank = regexTurn(matches) + partRank(ingress.rank, position);
  const key = routeKey(source, route);

  const served = open ? serve(scope, serving) : undefined;
  const { ways, uses, guarded } = served ?? SHUT;
  for (const [turn, { headers, action }] of ways.entries()) {
    const last = headers.length === 0;
    fleet.set('routes', last ? key : `${key}/${turn}`, {
      source,
      ...place,
      matches: last ? matches : matches.map(({ path }) => ({ path, headers })),
      rank: last ? rank : partRank(rank, turn),
      action,
      ...(uses.length > 0 && { uses }),
    });
  }
  const spellings = guarded ? encodedSpellings(route, !!effects.regex) : [];
  if (spellings.length > 0) {
    const refusal = { source, ...place, matches: spellings, rank: `!${rank}` };
    refusals.push([`${key}/encoded`, { ...refusal, action: { type: 'respond', status: 400 } }]);
  }
  const ofHost = (hostList ?? effects.client ?? effects.passthrough) ? [route.host] : [];
  const sides = served ? sideRoutes(scope, ingress) : [];
  for (const host of [...ofHost, ...sides.flatMap((side) => side.host ?? [])])
    if (host !== ANY_HOST) fleet.include(tlsListener, host);
  return sides.map(({ id, host, path, order, action }) => [
    [kind, namespace, name, id].join('/'),
    { source, ...(host ? at(host) : place), matches: [{ path }], rank: order + rank, action },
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
  const refusals: [key: string, Route][] = [];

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

  const serving = {
    ingress,
    policies: new RulePolicies(read, fleet.id, ingress, admitted.values),
    store: new PolicyStore(fleet, report),
  };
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
    for (const [key, side] of addRule(scope, serving, position, found, open, refusals))
      if (!sides.has(key)) sides.set(key, side);
  }
  for (const [key, side] of [...sides, ...joinRefusals(refusals)]) fleet.set('routes', key, side);
  for (const problem of problems.values()) out.problem(problem);
}
