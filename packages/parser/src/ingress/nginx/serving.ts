// What one rule does with the requests that it takes.
import { countLimits, type Action, type Match, type Route } from '@holdfast/config';
import type { Problem } from '../../contract.ts';
import { hasEndpoints, plainBackend, type BackendRef } from '../../core/index.ts';
import { attempt, Closed, type Policy, type PolicyStore } from '../../policies/index.ts';
import {
  applyPolicies,
  isAcmePath,
  NOTHING_APPLIED,
  policiesOver,
  type Applied,
  type Place,
} from '../../route-policy/attachment.ts';
import type { Ingress } from '../ingresses.ts';
import { resolveBackend, UNAVAILABLE } from '../rules.ts';
import { errorService, ruleBackend } from './backends.ts';
import { branches } from './canaries.ts';
import { requireListener } from './client-certificates.ts';
import { refuseHandshakeSettings } from './guests.ts';
import { ruleRedirect } from './redirects.ts';
import { factsOfRule } from './rule-facts.ts';
import type { RulePolicies } from './rule-policies.ts';
import { UNMATCHED } from './rules.ts';
import type { Scope } from './scope.ts';

/** For the requests that have these headers. The last of a rule's ways has none. */
interface Way {
  readonly headers: NonNullable<Match['headers']>;
  readonly action: Action;
}

const OVER_HTTPS = { name: 'x-forwarded-proto', type: 'exact', value: 'https' } as const;

export interface Served {
  readonly ways: readonly Way[];
  readonly uses: string[];
  /** Whether its policies admit some clients and refuse others. */
  readonly guarded: Route['guarded'];
  readonly applied: Applied;
}

/** What all rules of an Ingress are served with. */
export interface Serving {
  readonly ingress: Ingress;
  readonly policies: RulePolicies;
  readonly store: PolicyStore;
}

interface Destination {
  /** In place of a backend. */
  readonly answer?: Action;
  readonly backend?: BackendRef;
  /** The Service of `default-backend`, if `backend` is missing or has no endpoint. */
  readonly standIn?: BackendRef;
  readonly problems: (Problem | undefined)[];
}

function destinationOf(scope: Scope): Destination {
  const { read, route, values, facts } = scope;
  const fallback = errorService(scope);
  const redirect = ruleRedirect(scope);
  if (redirect) return { answer: redirect, problems: [fallback.problem] };
  if (route.section === UNMATCHED)
    return { answer: { type: 'respond', status: 404 }, problems: [] };

  // In these cases the port's appProtocol is no sign of a mistake.
  const protocolIsSet = !!(values['backend-protocol'] ?? values['ssl-passthrough']);
  const options = { protocolIsSet, isAdopted: scope.adoption !== undefined };
  const { backend, problem } = resolveBackend(read, facts.namespace, route, options);
  const standIn = backend && hasEndpoints(read, backend) ? undefined : fallback.service;
  return { backend, standIn, problems: [problem, fallback.problem] };
}

function waysOf(scope: Scope, ingress: Ingress, { answer, backend, standIn }: Destination): Way[] {
  const { read, fleet, route, values } = scope;
  const only = (action: Action): Way[] => [{ headers: [], action }];
  if (answer) return only(answer);
  if (standIn) {
    const shares = [{ weight: 1, backend: fleet.include(plainBackend, standIn) }];
    return only({ type: 'forward', shares });
  }
  if (!backend) return only(UNAVAILABLE);

  const schemes = values['backend-protocol'] === 'AUTO_HTTP' ? [true, false] : [false];
  const all = branches(read, fleet.id, ingress, route, backend);
  return schemes.flatMap((overHttps) =>
    all.map(({ condition, shares }): Way => ({
      headers: [...(overHttps ? [OVER_HTTPS] : []), ...(condition ? [condition] : [])],
      action: {
        type: 'forward',
        shares: shares.map(({ weight, service }) => ({
          weight,
          backend: ruleBackend(scope, service, overHttps),
        })),
      },
    })),
  );
}

function placeOf({ route }: Scope, { source: { namespace, name } }: Ingress): Place {
  return { kind: 'Ingress', namespace, name, sectionName: route.host };
}

/** The RoutePolicies of a rule, which come after those of its annotations and add to them. */
function attachedTo(scope: Scope, ingress: Ingress, annotated: readonly Policy[]): Applied {
  const { read, fleet, route, values } = scope;
  const place = placeOf(scope, ingress);
  const own = policiesOver(read, place);
  if (own.length === 0) return NOTHING_APPLIED;
  const isSolver = !values['rewrite-target'] && !values['use-regex'] && isAcmePath([route]);
  const limits = annotated.reduce((sum, { entry = {} }) => sum + countLimits(entry), 0);
  return applyPolicies(read, { fleetId: fleet.id, place, inherited: [], own, isSolver, limits });
}

function closedByAnother(cause: string): Problem {
  return {
    severity: 'error',
    reason: 'ProtectionNotApplied',
    field: 'spec',
    message: `its routes are closed, because ${cause} would protect them and cannot be applied`,
    fix: 'Put right the error of that Ingress, or of the IngressClass.',
  };
}

/** A closed rule. It refuses every spelling of its path that it might have refused while open. */
export function shut(scope: Scope, ingress: Ingress): Served {
  const hasPolicy = policiesOver(scope.read, placeOf(scope, ingress)).length > 0;
  return {
    ways: [{ headers: [], action: UNAVAILABLE }],
    uses: [],
    guarded: hasPolicy ? 'lenient' : 'decoded',
    applied: NOTHING_APPLIED,
  };
}

/** Undefined for a rule that is closed, because one of its protections cannot be applied. */
export function serve(scope: Scope, { ingress, policies, store }: Serving): Served | undefined {
  const served = attempt(() => {
    const cause = !scope.isSolver && (scope.adoption?.closedBy ?? scope.effects.closedBy);
    if (cause) throw new Closed({ problem: closedByAnother(cause) });
    if (scope.guest) refuseHandshakeSettings(scope);
    requireListener(scope);
    const destination = destinationOf(scope);
    // Told even if a policy closes the rule. One that waits for a Secret closes it with no problem of
    // its own, and in a review the wait for another namespace's Secret never ends.
    for (const problem of destination.problems) if (problem) scope.report(problem);
    const wanted = policies.of(
      factsOfRule(scope, destination.standIn !== undefined),
      scope.isSolver,
    );
    const applied = attachedTo(scope, ingress, wanted.policies);
    const uses = store.use([...wanted.policies, ...applied.policies]);
    if (!uses) return undefined;
    return {
      ways: waysOf(scope, ingress, destination),
      uses,
      // An annotation does without the lenient readings, as it did in ingress-nginx.
      guarded: applied.guarded
        ? ('lenient' as const)
        : wanted.guarded || scope.route.guarded
          ? ('decoded' as const)
          : undefined,
      applied,
    };
  });
  if (!(served instanceof Closed)) return served;
  store.close(served);
  return undefined;
}
