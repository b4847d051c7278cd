// The routes of an Ingress that annotations, its own or a neighbour's, or adoption have a say in.
import { isDeepStrictEqual } from 'node:util';
import { ANY_HOST, type Route } from '@holdfast/config';
import type { FleetId, Problem } from '../../contract.ts';
import { partRank, placed } from '../../core/index.ts';
import type { Reader } from '../../engine/index.ts';
import { PolicyStore } from '../../policies/index.ts';
import { loginMatches } from '../../route-policy/attachment.ts';
import { objectKey, type FleetWriter, type Writer } from '../../translation/index.ts';
import { hostsOf, isCatchAll, type Ingress, type IngressRoute } from '../ingresses.ts';
import { ROUTE_TABLE } from '../listeners.ts';
import { describeHost, isGuest, isStrict } from '../owners.ts';
import { keepIfReserved, reservedHostProblems } from '../reservations.ts';
import { routeKey } from '../rules.ts';
import { admit } from './admission.ts';
import { adoptionOf, withDefaults } from './adoption.ts';
import { annotationField } from './annotations.ts';
import { canaryProblems } from './canaries.ts';
import { toProblem } from './findings.ts';
import { hostNotOwned, sharedHostWarnings, takenNameWarnings } from './guests.ts';
import { aliasesFor, effectsOn, extraNames, hasOwnRegex } from './hosts.ts';
import { aliasList, tlsListener } from './listener.ts';
import { matching, regexTurn } from './matches.ts';
import { isTaken, outranked, place, tiedRival, type Placed } from './precedence.ts';
import { sideRoutes } from './redirects.ts';
import { RulePolicies } from './rule-policies.ts';
import type { Scope } from './scope.ts';
import { rulesOf, UNMATCHED } from './rules.ts';
import { serve, shut, type Served, type Serving } from './serving.ts';
import { asExact, closesSolver, isSolver } from './solvers.ts';

/** Goes before a rank, and decides between regexes of one length. */
function turnOf({ matches, tiedWith }: Placed): string {
  if (tiedWith) return '~';
  // A plain match must be ranked by age alone, as everyone else's is.
  return matches.every(({ path }) => path.type === 'regex') ? regexTurn(matches) : '';
}

/** Closes a rule whose conditions on headers would win it a tie with another namespace's older rule. */
function unlessLifted(scope: Scope, placed: Placed, served?: Served): Served | undefined {
  const rival = served && served.ways.length > 1 && tiedRival(scope.contest, placed);
  if (!rival) return served;
  scope.report(outranked(scope.contest, rival, 'it is closed'));
  return undefined;
}

/** The key of the list of a rule's other hosts, if it has any. */
function includeAliases({
  read,
  fleet,
  effects,
  contest,
  facts,
  route,
}: Scope): string | undefined {
  if (route.skipsAliases) return undefined;
  const { target } = contest;
  const aliases = aliasesFor(read, target, facts.namespace);
  if (aliases.length === 0) return undefined;
  const namespace = isDeepStrictEqual(aliases, effects.aliases) ? undefined : facts.namespace;
  const key = fleet.include(aliasList, { host: target.host, namespace });
  fleet.sizeHostList(key, aliases.length);
  return key;
}

/** Returns the redirects and the paths of logins that go beside it, which other rules of the Ingress may repeat. */
function addRule(
  scope: Scope,
  serving: Serving,
  position: number,
  placed: Placed,
  open: boolean,
): [key: string, Route][] {
  const { fleet, route, effects } = scope;
  const { matches } = placed;
  const { ingress } = serving;
  const { kind, namespace, name } = ingress.source;
  const source = { kind, namespace, name, section: route.section };
  const at = (pattern: string): Pick<Route, 'hosts'> => ({
    hosts: [{ table: ROUTE_TABLE, pattern }],
  });
  const hostList = includeAliases(scope);
  const hosts = hostList ? { ...at(route.host), hostList } : at(route.host);
  const age = partRank(ingress.rank, position);
  const rank = (route.section === UNMATCHED ? '~' : turnOf(placed)) + age;
  const key = routeKey(source, route);

  const served = open ? unlessLifted(scope, placed, serve(scope, serving)) : undefined;
  const { ways, uses, guarded, applied } = served ?? shut(scope, ingress);
  for (const [turn, { headers, action }] of ways.entries()) {
    const last = headers.length === 0;
    fleet.set('routes', last ? key : `${key}/${turn}`, {
      source,
      ...hosts,
      matches: last ? matches : matches.map(({ path }) => ({ path, headers })),
      rank: last ? rank : partRank(rank, turn),
      action,
      ...(uses.length > 0 && { uses }),
      ...(guarded && { guarded }),
    });
  }
  const ofHost = (hostList ?? effects.client ?? effects.passthrough) ? [route.host] : [];
  const sides = served ? sideRoutes(scope, ingress) : [];
  for (const host of [...ofHost, ...sides.flatMap((side) => side.host ?? [])])
    if (host !== ANY_HOST) fleet.include(tlsListener, host);
  if (scope.adoption) keepIfReserved(scope.read, fleet, route.host);
  const keyOf = (id: string): string => [kind, namespace, name, id].join('/');
  const ofLogins = applied.logins
    .flatMap((login) => loginMatches(login, [{ path: route.path }]))
    // A logout's path must not take the requests of another namespace's older rule.
    .filter(
      ([, { path, query }]) => query ?? !('value' in path && isTaken(scope.contest, path.value)),
    );
  return [
    ...sides.map(({ id, host, path, order, action, isOwnPath }): [string, Route] => [
      keyOf(id),
      {
        source,
        ...(host ? at(host) : hosts),
        matches: [{ path }],
        rank: order + rank,
        action,
        ...(isOwnPath && guarded && { guarded }),
      },
    ]),
    ...ofLogins.map(([id, match, ofLogin]): [string, Route] => [
      keyOf(`${route.host}/${id}`),
      {
        source,
        ...hosts,
        matches: [match],
        rank: `${age} ${id}`,
        action: { type: 'respond', status: 404 },
        uses: ofLogin,
      },
    ]),
  ];
}

function idlePassthrough(read: Reader, fleet: FleetWriter, ingress: Ingress): Problem[] {
  return hostsOf(ingress)
    .filter((host) => !effectsOn(read, fleet.id, host).passthrough)
    .filter((host) => !isGuest(read, { fleet: fleet.id, host }, ingress.source.namespace))
    .map((host) => ({
      severity: 'warning',
      reason: 'IgnoredAnnotation',
      ...placed(annotationField('ssl-passthrough')),
      message: `is ignored for ${describeHost(host)}`,
      fix: 'Give the Ingress the path / of a named host.',
    }));
}

/** How a rule stands on its host. A guest's regex makes regexes only of its own namespace's paths. */
function standingOf(
  read: Reader,
  fleet: FleetId,
  ingress: Ingress,
  route: IngressRoute,
): Pick<Scope, 'contest' | 'effects' | 'guest'> {
  const { namespace } = ingress.source;
  const target = { fleet, host: route.host };
  const effects = isCatchAll(route) ? {} : effectsOn(read, fleet, route.host);
  const contest = { read, target, ingress, route, regexHost: effects.regex ?? false };
  const guest = !isCatchAll(route) && isGuest(read, target, namespace);
  const ownRegex = guest && hasOwnRegex(read, target, namespace);
  return { contest, guest, effects: ownRegex ? { ...effects, regex: true } : effects };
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
    const problem = toProblem(finding, annotationField(finding.key), objectKey(ingress.source));
    if (problem) report(problem);
  }
  const adoption = adoptionOf(read, fleet.id);
  const annotated = withDefaults(admitted.values, adoption);
  if (annotated.canary) canaryProblems(read, fleet.id, ingress).forEach(report);
  reservedHostProblems(
    read.options,
    namespace,
    { field: 'metadata.annotations', subject: { part: 'alias' } },
    extraNames(ingress),
  ).forEach(report);
  takenNameWarnings(read, fleet.id, ingress).forEach(report);
  if (annotated['ssl-passthrough']) idlePassthrough(read, fleet, ingress).forEach(report);

  const serving = {
    ingress,
    policies: new RulePolicies(read, fleet.id, ingress, admitted.values),
    store: new PolicyStore(fleet, report),
  };
  const rules = rulesOf({ read, fleetId: fleet.id, adoption, values: annotated }, ingress);
  for (const [position, written] of rules.entries()) {
    const solves = isSolver(written);
    const route = solves ? asExact(written) : written;
    const values = solves ? {} : annotated;
    const { contest, effects, guest } = standingOf(read, fleet.id, ingress, route);
    if (guest && effects.standsFor) {
      report({
        ...hostNotOwned(contest, `spec.${route.section}`, 'is left out'),
        severity: 'error',
      });
      continue;
    }
    if (!isStrict(read, fleet.id) && !isCatchAll(route))
      sharedHostWarnings(contest).forEach(report);
    const found = place(
      contest,
      values,
      matching(values, route, !solves && !!effects.regex),
      guest,
    );
    if (found.flaw) report(found.flaw);
    if (found.matches.length === 0) continue;
    const facts = {
      host: route.host,
      namespace,
      ingress_name: name,
      service_name: route.backend?.name ?? '',
      service_port: String(route.backend?.port ?? ''),
      regex: found.regex,
    };
    const scope = {
      read,
      fleet,
      adoption,
      values,
      route,
      effects,
      contest,
      guest,
      isSolver: solves,
      facts,
      report,
    };
    const isClosed = admitted.closedBy.some((key) => !solves || closesSolver(key));
    const open = !isClosed && found.flaw?.severity !== 'error';
    for (const [key, side] of addRule(scope, serving, position, found, open))
      if (!sides.has(key)) sides.set(key, side);
  }
  for (const [key, side] of sides) fleet.set('routes', key, side);
  for (const problem of problems.values()) out.problem(problem);
}
