// What the annotations of one Ingress are read against.
import type { FleetId, Problem } from '../../contract.ts';
import type { SecretRef } from '../../core/index.ts';
import type { Reader } from '../../engine/index.ts';
import type { PolicySpec } from '../../policies/index.ts';
import type { FleetWriter } from '../../translation/index.ts';
import type { IngressRoute } from '../ingresses.ts';
import type { Adoption } from './adoption.ts';
import type { HostEffects } from './hosts.ts';
import type { Contest } from './precedence.ts';
import type { Reference } from './syntax.ts';
import type { Values } from './table/index.ts';
import type { RouteFacts } from './variables.ts';

interface IngressScope {
  readonly read: Reader;
  readonly adoption: Adoption | undefined;
  /** The Ingress's own, over its class's defaults. */
  readonly values: Values;
}

/** All that goes into one route. */
export interface Scope extends IngressScope {
  readonly fleet: FleetWriter;
  readonly route: IngressRoute;
  readonly effects: HostEffects;
  readonly contest: Contest;
  /** Another namespace owns the rule's host, in a strict class. */
  readonly guest: boolean;
  /** The rule is for one ACME challenge; see solvers.ts. */
  readonly isSolver: boolean;
  readonly facts: RouteFacts;
  report(problem: Problem): void;
}

/** All that a policy may know of a rule. Each is named so that it is empty or false for most rules. */
export interface RuleFacts extends RouteFacts {
  /** The path of an affinity cookie, if that is not `/`. */
  readonly cookiePath: string;
  /** The kind and the length of its path, as in `prefix/4`, by which a snippet's location may outrank it. */
  readonly place: string;
  readonly skipsAuth: boolean;
  readonly skipsRedirect: boolean;
  readonly lacksTls: boolean;
  /** `rewrite-target` is the rule's own path, and so rewrites nothing. */
  readonly keepsPath: boolean;
  readonly isCatchAll: boolean;
  /** Another namespace owns the host, in a strict class. */
  readonly isGuest: boolean;
  /** The Service of `default-backend` answers, because the rule's has no endpoint. */
  readonly backendIsDown: boolean;
  /** The other Ingress whose `server-snippet` applies to the host. */
  readonly snippetOf: string;
  /** The other Ingress that asks for client certificates on the host. */
  readonly certificatesOf: string;
}

/** All that goes into one policy. Read no more of it than you need: see `rule-policies.ts`. */
export interface PolicyScope extends IngressScope {
  readonly fleetId: FleetId;
  readonly facts: RuleFacts;
}

/** By the name that each policy has in keys, and in the order in which routes use them. */
export type PolicyRows = Record<string, (scope: PolicyScope) => PolicySpec | undefined>;

export function referent({ namespace, name }: Reference, facts: RouteFacts): SecretRef {
  return { namespace: namespace ?? facts.namespace, name };
}
