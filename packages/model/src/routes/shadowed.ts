// The rules that never get a request, because each of their matches, on each of their hosts, is also
// that of a rule which comes first. A rule that loses only some is left alone: that is how a redirect
// on port 80 is usually put in front of a route that is attached to every listener.
//
// The parser does not look for these. It would have to keep every pair of a host and a match, and
// pay for that at each start and each change.
import type { Route } from '@holdfast/config';
import type { ObjectRef } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import { isKind } from '@holdfast/parser/kinds';
import type { Finding } from '../finding.ts';
import { fleetsOf, type Survey } from '../survey/survey.ts';
import { some } from '../words.ts';
import { Precedence, type Entry } from './precedence.ts';
import { fieldOf } from './rule.ts';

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
function losersOf(survey: Survey): Map<string, Loser> {
  const losers = new Map<string, Loser>();
  const reached = new Set<string>();
  for (const fleet of fleetsOf(survey)) {
    const { config } = survey.translator.fleet(fleet);
    const precedence = new Precedence(config);
    for (const [key, route] of config.table('routes')) {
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

export function shadowedRules(survey: Survey): Finding[] {
  const losers = losersOf(survey);
  for (const { object, reason, field } of survey.findings)
    if (reason === 'PathConflict') losers.delete(nameOf(object, field));
  return [...losers.values()].map(({ object, field, winners }): Finding => {
    const [first] = winners.values();
    const other = first && refOf(first);
    return {
      ...survey.locate(object, field),
      object,
      severity: 'warning',
      reason: 'RuleShadowed',
      ...(other && describeRef(other) !== describeRef(object) && { subject: { object: other } }),
      field,
      message: `it never gets a request, since the same host and match go to ${some([...winners.keys()].sort())}`,
      fix: 'Remove this rule, or change its host or its match. The older object wins a tie, then the first by name, then the earlier rule.',
    };
  });
}
