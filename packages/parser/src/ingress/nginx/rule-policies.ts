// Gives each rule of an Ingress its policies, and builds each of them once.
//
// A row of `POLICIES` describes one policy from annotations and from facts of the rule. What it
// reads is recorded, and decides which rules share the result and what its key is:
//
//   read                                   shared by                 key
//   an annotation of the Ingress           all its rules             Ingress/shop/web/allowlist
//   that, and the fact `service_name`      its rules of a Service    Ingress/shop/web/headers/service_name=cart
//   only defaults of the class             the whole fleet           IngressClass/nginx/hsts
//
// A row has no other way to learn of a rule, so it cannot give one rule what was meant for another.
import { hash } from 'node:crypto';
import type { FleetId } from '../../contract.ts';
import type { Reader } from '../../engine/index.ts';
import {
  attempt,
  buildPolicy,
  sharedPolicy,
  type Closed,
  type Policy,
  type PolicySpec,
} from '../../policies/index.ts';
import { FLEET_PREFIX } from '../classes.ts';
import type { Ingress } from '../ingresses.ts';
import { adoptionOf, withDefaults } from './adoption.ts';
import { overLimit } from './annotations.ts';
import { FORWARDING } from './forwarding.ts';
import { HEADER_POLICIES, solverHeaders } from './headers.ts';
import { GUARDS, PROTECTIONS } from './protections.ts';
import { NO_FACTS, type AskFact } from './rule-facts.ts';
import type { PolicyScope, RuleFacts } from './scope.ts';
import { SNIPPET_POLICIES } from './scripts.ts';
import type { Values } from './table/index.ts';

const OF_RULES = { ...SNIPPET_POLICIES, ...PROTECTIONS, ...HEADER_POLICIES, ...FORWARDING };
const POLICIES = { ...OF_RULES, solverHeaders };
type Name = keyof typeof POLICIES;
const NAMES = Object.keys(OF_RULES) as Name[];
const NAMES_FOR_SOLVERS: readonly Name[] = [
  'dropUnderscoreHeaders',
  'blocklist',
  'hostRanges',
  'denylist',
  'allowlist',
  'anyCheck',
  'defaultHeaders',
  'solverHeaders',
];

/** A row may leave a feature undefined, to say that it has no such policy. */
function describe(name: Name, scope: PolicyScope): PolicySpec | undefined {
  const spec: PolicySpec | undefined = POLICIES[name](scope);
  return spec && Object.values(spec).some((value) => value !== undefined) ? spec : undefined;
}

/** The facts that a row has read, without those that are empty or false. */
type Variant = Partial<RuleFacts>;

/** Keys are short and plain, whatever a path or a regex holds. */
function label([fact, value]: [string, string | boolean | undefined]): string {
  if (typeof value !== 'string') return fact;
  const isPlain = /^[\w./*-]{1,100}$/.test(value);
  return isPlain ? `${fact}=${value}` : `${fact}=~${hash('sha256', value).slice(0, 32)}`;
}

function policyKey(origin: string, name: Name, variant: Variant): string {
  const labels = Object.entries(variant).map(label).sort().join(',');
  return labels ? `${origin}/${name}/${labels}` : `${origin}/${name}`;
}

/** A neighbour's snippet that is filled in for each regex or Service counts towards the size of the rule's Ingress. */
function isSnippetCopy({ snippetOf, ...others }: Variant): boolean {
  return snippetOf !== undefined && Object.values(others).some((one) => typeof one === 'string');
}

interface Inherited {
  readonly fleetId: FleetId;
  readonly name: Name;
  readonly variant: Variant;
}

const inheritedPolicy = sharedPolicy(
  'ingress-class-policy',
  ({ fleetId, name, variant }: Inherited) =>
    policyKey(`IngressClass/${fleetId.slice(FLEET_PREFIX.length)}`, name, variant),
  (read, { fleetId, name, variant }) => {
    const adoption = adoptionOf(read, fleetId);
    const values = withDefaults({}, adoption);
    return describe(name, { read, fleetId, adoption, values, facts: { ...NO_FACTS, ...variant } });
  },
  overLimit,
);

/**
 * The results of one row, as a decision tree: the first fact that it asked for, and for each answer
 * what it did next. A rule that gives the same answers as an earlier one gets that rule's result.
 */
type Results =
  { policy: Policy | undefined } | { fact: keyof RuleFacts; next: Map<unknown, Results> };

function recall(results: Results | undefined, ask: AskFact): { policy?: Policy } | undefined {
  let at = results;
  while (at && 'fact' in at) at = at.next.get(ask(at.fact));
  return at;
}

function remember(
  results: Results | undefined,
  [first, ...rest]: [keyof RuleFacts, unknown][],
  policy: Policy | undefined,
): Results {
  if (!first) return { policy };
  const [fact, answer] = first;
  const next = results && 'fact' in results ? results.next : new Map<unknown, Results>();
  return { fact, next: next.set(answer, remember(next.get(answer), rest, policy)) };
}

/** What a row has read, while it describes the policy of one rule. */
interface Run {
  readonly ask: AskFact;
  readonly answers: Map<keyof RuleFacts, unknown>;
  readOwnAnnotation: boolean;
}

/** The policies of one Ingress. */
export class RulePolicies {
  readonly #results = new Map<Name, Results>();
  readonly #origin: string;
  /** It notes in `#run` all that is read of its `values` and `facts`. */
  readonly #scope: PolicyScope;
  #run: Run = { ask: () => undefined, answers: new Map(), readOwnAnnotation: false };

  /** `own` are the Ingress's annotations, without its class's defaults. */
  constructor(read: Reader, fleetId: FleetId, { source }: Ingress, own: Values) {
    const adoption = adoptionOf(read, fleetId);
    const inherited = withDefaults({}, adoption);
    const values = new Proxy(withDefaults(own, adoption), {
      get: (all, key: keyof Values) => {
        // An annotation can also take a default away, as `enable-global-auth: false` does.
        this.#run.readOwnAnnotation ||= key in own || all[key] !== inherited[key];
        return all[key];
      },
    });
    const facts = new Proxy(NO_FACTS, {
      get: (_none, fact: keyof RuleFacts) => {
        const answer = this.#run.ask(fact);
        this.#run.answers.set(fact, answer);
        return answer;
      },
    });
    this.#scope = { read, fleetId, adoption, values, facts };
    this.#origin = [source.kind, source.namespace, source.name].join('/');
  }

  /** The policies of one rule, and whether they admit some clients and refuse others. */
  of(ask: AskFact, isSolver: boolean): { policies: Policy[]; guarded: boolean } {
    const policies: Policy[] = [];
    let guarded = false;
    for (const name of isSolver ? NAMES_FOR_SOLVERS : NAMES) {
      const { policy } = recall(this.#results.get(name), ask) ?? this.#build(name, ask);
      if (!policy) continue;
      policies.push(policy);
      guarded ||= name in GUARDS || name === 'routeScript';
    }
    return { policies, guarded };
  }

  #build(name: Name, ask: AskFact): { policy?: Policy } {
    this.#run = { ask, answers: new Map(), readOwnAnnotation: false };
    const spec = attempt(() => describe(name, this.#scope));
    const policy = spec && this.#toPolicy(name, spec);
    this.#results.set(name, remember(this.#results.get(name), [...this.#run.answers], policy));
    return { policy };
  }

  #toPolicy(name: Name, spec: PolicySpec | Closed): Policy | undefined {
    const { read, fleetId } = this.#scope;
    const { answers, readOwnAnnotation } = this.#run;
    // The origin of an Ingress's own policy already says which Ingress it is.
    const implied = readOwnAnnotation ? ['namespace', 'ingress_name'] : [];
    const variant: Variant = Object.fromEntries(
      [...answers].filter(([fact, answer]) => answer && !implied.includes(fact)),
    );
    return readOwnAnnotation || isSnippetCopy(variant)
      ? buildPolicy(read, policyKey(this.#origin, name, variant), spec, overLimit)
      : inheritedPolicy(read, { fleetId, name, variant });
  }
}
