// Writes a route's rules into the fleets of its Gateways.
import type { Route } from '@holdfast/config';
import type { Problem } from '../../contract.ts';
import { aboutMissing, partRank, quote } from '../../core/index.ts';
import type { Reader } from '../../engine/index.ts';
import { PolicyStore } from '../../policies/index.ts';
import {
  applyPolicies,
  loginMatches,
  NOTHING_APPLIED,
  policiesOfListener,
  policyExists,
  type Applied,
} from '../../route-policy/attachment.ts';
import { objectKey, type FleetWriter, type Room, type Writer } from '../../translation/index.ts';
import { problemAt } from '../field.ts';
import { gatewayFleet } from '../listeners/parents.ts';
import { socket } from '../listeners/sockets.ts';
import type { Relations } from '../status/merge.ts';
import { policedBackend } from '../tls/backend-policies.ts';
import type { AttachedRoute } from './attached.ts';
import { bindingKey, type Binding } from './attachment.ts';
import { closedRoute } from './closing.ts';
import { ruleInQuestion } from './rule-in-question.ts';
import type { Rule } from './rules.ts';

/** With more hosts than this, the rules of a route share one list of them. */
const MAX_INLINE_HOSTS = 4;
/**
 * A proxy takes an entry in one step, and other namespaces' changes wait meanwhile. That step's cost
 * is the entry's matches times its hosts, so a rule with more than this is written as several entries.
 */
const MAX_ENTRY_COST = 256;

/** What came of a route on one Gateway. */
export interface Served {
  /** Why it is too large. */
  readonly refusal?: Problem | undefined;
  /** Those that RoutePolicies cause. */
  readonly problems: readonly Problem[];
  /** The keys of the RoutePolicies that act on it. */
  readonly policies: readonly string[];
}

/** Bindings whose listeners have the same RoutePolicies. Each rule has one entry for each batch. */
interface Batch {
  readonly inherited: readonly string[];
  readonly bindings: readonly Binding[];
}

function batchesOf(
  read: Reader,
  gateway: string,
  { rules }: AttachedRoute,
  bindings: readonly Binding[],
): Batch[] {
  const mostMatches = Math.max(...rules.map(({ matches }) => matches.length));
  const mostHosts = Math.floor(MAX_ENTRY_COST / mostMatches);
  const open = new Map<string, { inherited: readonly string[]; bindings: Binding[] }>();
  const batches: Batch[] = [];
  for (const binding of bindings) {
    const inherited = policiesOfListener(read, { id: binding.listener, gateway });
    let batch = open.get(inherited.join());
    if (!batch || batch.bindings.length >= mostHosts) {
      open.set(inherited.join(), (batch = { inherited, bindings: [] }));
      batches.push(batch);
    }
    batch.bindings.push(binding);
  }
  return batches;
}

function placeOf(
  fleet: FleetWriter,
  key: string,
  { rules }: AttachedRoute,
  bindings: readonly Binding[],
): Pick<Route, 'hosts' | 'hostList'> {
  const hosts = bindings.map(({ listener, pattern }) => ({ table: listener, pattern }));
  if (rules.length === 1 || hosts.length <= MAX_INLINE_HOSTS) return { hosts };
  fleet.set('hostLists', key, { hosts });
  return { hosts: [], hostList: key };
}

export function missingPolicies(
  read: Reader,
  { namespace }: AttachedRoute,
  { named }: Rule,
): Problem[] {
  return named.flatMap(({ name, field }) => {
    const key = objectKey({ namespace, name });
    if (policyExists(read, key)) return [];
    const message = `closes the rule: RoutePolicy ${quote(key)} does not exist`;
    return problemAt(field, {
      reason: 'PolicyNotFound',
      subject: aboutMissing('RoutePolicy', { namespace, name }),
      message,
      fix: 'Create it, or correct the name.',
    });
  });
}

class RuleWriter {
  readonly #problems = new Map<string, Problem>();
  readonly #acting = new Set<string>();

  constructor(
    private readonly read: Reader,
    private readonly fleet: FleetWriter,
    private readonly gateway: string,
  ) {}

  get served(): Served {
    return { problems: [...this.#problems.values()], policies: [...this.#acting] };
  }

  /** Numbers its batches from `first`, and returns the next free number. */
  write(
    route: AttachedRoute,
    bindings: readonly Binding[],
    withPolicies: boolean,
    first = 0,
  ): number {
    const { read, fleet, gateway } = this;
    const { kind, namespace, name } = route;
    // A rule already has the problems of its filters, because they go into the route's status.
    const filters = new PolicyStore(fleet, () => undefined);
    const store = new PolicyStore(fleet, (problem) => this.#problems.set(problem.message, problem));
    const batches = batchesOf(read, gateway, route, bindings);
    for (const [at, batch] of batches.entries()) {
      const number = first + at;
      const key = [kind, namespace, name, ...(number > 0 ? [number] : [])].join('/');
      const place = placeOf(fleet, key, route, batch.bindings);
      const besides = new Set<string>();
      for (const [position, rule] of route.rules.entries()) {
        const applied = withPolicies ? this.#apply(route, rule, batch) : NOTHING_APPLIED;
        const attached =
          missingPolicies(read, route, rule).length > 0 ? undefined : store.use(applied.policies);
        const own = attached && filters.use(rule.policies);
        const uses = own && [...attached, ...own];
        const common = { source: { kind, namespace, name, section: rule.name }, ...place };
        const rank = partRank(route.rank, position);
        const isGuarded = applied.guarded || !attached || rule.guarded;
        fleet.set('routes', `${key}/${position}`, {
          ...common,
          matches: rule.matches,
          rank,
          action: uses ? rule.action : rule.failure,
          ...(uses && uses.length > 0 && { uses }),
          ...(isGuarded && { guarded: 'lenient' }),
        });

        const ofLogins = applied.logins.flatMap((login) => loginMatches(login, rule.matches));
        for (const [id, match, ofLogin] of attached ? ofLogins : []) {
          if (besides.has(id)) continue;
          besides.add(id);
          fleet.set('routes', `${key}/${id}/${position}`, {
            ...common,
            matches: [match],
            rank: `${rank} ${id}`,
            action: { type: 'respond', status: 404 },
            uses: ofLogin,
          });
        }
      }
    }
    for (const { ref } of route.backends) fleet.include(policedBackend, { ref, gateway });
    return first + batches.length;
  }

  /** Returns whether all of the route's requests are closed. */
  close(route: AttachedRoute, bindings: readonly Binding[], room: Room): boolean {
    const { parts, isWhole } = closedRoute(this.read, route, bindings, room);
    let next = 0;
    for (const part of parts) next = this.write(part.route, part.bindings, false, next);
    return isWhole;
  }

  #apply(route: AttachedRoute, rule: Rule, { inherited }: Batch): Applied {
    const asked = ruleInQuestion(this.read, route, rule, { fleetId: this.fleet.id, inherited });
    const applied = asked ? applyPolicies(this.read, asked) : NOTHING_APPLIED;
    for (const key of applied.acting) this.#acting.add(key);
    return applied;
  }
}

/** By Gateway. */
export function serve(
  read: Reader,
  out: Writer<Relations>,
  route: AttachedRoute,
): Map<string, Served> {
  const served = new Map<string, Served>();
  for (const gateway of new Set(route.attachments.map((attachment) => attachment.gateway))) {
    const all = route.attachments.flatMap((each) =>
      each.gateway === gateway ? each.bindings : [],
    );
    const bindings = [...new Map(all.map((binding) => [bindingKey(binding), binding])).values()];
    const fleet = out.fleet(gatewayFleet(gateway));
    if (route.kind === 'TLSRoute') {
      for (const { port, pattern } of bindings)
        fleet.include(socket, { gateway, port, hostname: pattern });
    } else if (route.rules.length > 0 && bindings.length > 0) {
      const writer = new RuleWriter(read, fleet, gateway);
      const refusal = fleet.bounded(
        { namespace: route.namespace, rank: route.rank },
        () => writer.write(route, bindings, true),
        (room) => writer.close(route, bindings, room),
      );
      served.set(gateway, { ...writer.served, refusal });
    }
  }
  return served;
}
