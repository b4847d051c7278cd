// The rules that never get a request, because each of their matches, on each of their hosts, is also
// that of a rule which comes first. A rule that loses only some is left alone: that is how a redirect
// on port 80 is usually put in front of a route that is attached to every listener.
//
// Translation does not look for these. It would have to keep every pair of a host and a match, and
// pay for that at each start and each change. This search reads finished configs instead.
import type { HostList, Route } from '@holdfast/config';
import type { FleetId, ObjectRef, Problem, Translator } from '../contract.ts';
import { describeRef } from '../describe-ref.ts';
import { isKind } from '../kinds.ts';
import { some } from '../some.ts';
import { Precedence, type Entry } from './precedence.ts';

export interface Shadowed {
  readonly object: ObjectRef;
  readonly problem: Problem;
}

/** A copy of one fleet's tables, which may change while the search is paused. */
interface Routing {
  readonly routes: readonly Entry[];
  readonly hostLists: ReadonlyMap<string, HostList>;
}

/** The field of the rule that an entry of `routes` was made from. */
export function fieldOf(key: string, { source: { kind, section = '' } }: Route): string {
  // A Gateway API route's section is its rule's name, if it has one; its key ends in the index.
  return kind === 'Ingress' ? `spec.${section}` : `spec.rules[${key.split('/').at(-1) ?? ''}]`;
}

interface Loser {
  readonly object: ObjectRef;
  readonly field: string;
  /** By the names of their rules. */
  readonly winners: Map<string, Route>;
}

const nameOf = (object: Route['source'] | ObjectRef, field: string): string =>
  `${describeRef(object)} ${field}`;
const ruleName = ({ key, route }: Entry): string => nameOf(route.source, fieldOf(key, route));

function refOf({ source: { kind, namespace, name } }: Route): ObjectRef | undefined {
  return isKind(kind) && namespace ? { kind, namespace, name } : undefined;
}

/** Holdfast adds such entries beside a rule, for the paths of a login or for what no rule takes. */
const isAdded = ({ action }: Route): boolean => action.type === 'respond' && action.status === 404;

/** Undefined if the entry's rule wins anywhere. */
function lostTo(precedence: Precedence, entry: Entry): Loser['winners'] | undefined {
  // A closed rule has an error already, and its matches may be wider than those that were written.
  if (entry.route.action.type === 'respond') return undefined;
  const own = ruleName(entry);
  const winners = new Map<string, Route>();
  for (const winner of precedence.winnersOver(entry.route)) {
    const name = ruleName(winner);
    if (name === own) return undefined;
    winners.set(name, winner.route);
  }
  return winners.size > 0 ? winners : undefined;
}

/** One rule may have several entries, in several fleets. */
function* losersOf(fleets: readonly Routing[]): Generator<void, Map<string, Loser>> {
  const losers = new Map<string, Loser>();
  const reached = new Set<string>();
  for (const { routes, hostLists } of fleets) {
    const precedence = new Precedence(hostLists);
    for (const entry of routes) {
      precedence.add(entry);
      yield;
    }
    for (const { key, route } of routes) {
      yield;
      const [object, field] = [refOf(route), fieldOf(key, route)];
      const name = nameOf(route.source, field);
      if (!object || isAdded(route) || reached.has(name)) continue;
      const winners = lostTo(precedence, { key, route });
      if (winners) {
        const loser = losers.get(name) ?? { object, field, winners };
        for (const winner of winners) loser.winners.set(...winner);
        losers.set(name, loser);
      } else {
        reached.add(name);
        losers.delete(name);
      }
    }
  }
  return losers;
}

function toProblem({ object, field, winners }: Loser): Problem {
  const [first] = winners.values();
  const other = first && refOf(first);
  return {
    severity: 'warning',
    reason: 'RuleShadowed',
    ...(other && describeRef(other) !== describeRef(object) && { subject: { object: other } }),
    field,
    message: `it never gets a request, since the same host and match go to ${some([...winners.keys()].sort())}`,
    fix: 'Remove this rule, or change its host or its match. The older object wins a tie, then the first by name, then the earlier rule.',
  };
}

/** Judges the fleets as they are at its first step, and yields wherever its caller may pause. */
export function* findShadowed(
  translator: Pick<Translator, 'fleet' | 'objectsWithProblems' | 'problems'>,
  fleets: readonly FleetId[],
): Generator<void, Shadowed[]> {
  const routings = fleets.map((id): Routing => {
    const { config } = translator.fleet(id);
    const routes = Array.from(config.table('routes'), ([key, route]) => ({ key, route }));
    return { routes, hostLists: new Map(config.table('hostLists')) };
  });
  const toldAlready = [...translator.objectsWithProblems()].flatMap((object) =>
    translator
      .problems(object)
      .flatMap(({ reason, field }) => (reason === 'PathConflict' ? nameOf(object, field) : [])),
  );
  const losers = yield* losersOf(routings);
  for (const name of toldAlready) losers.delete(name);
  const found: Shadowed[] = [];
  for (const loser of losers.values()) {
    found.push({ object: loser.object, problem: toProblem(loser) });
    yield;
  }
  return found;
}
