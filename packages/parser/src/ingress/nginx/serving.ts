// What one rule does with the requests that it takes.
import {
  policies as policiesSchema,
  policyRefusal,
  type Action,
  type Match,
  type Policies,
} from '@holdfast/config';
import { hasEndpoints, plainBackend } from '../../core/index.ts';
import type { Ingress } from '../ingresses.ts';
import { resolveBackend, UNAVAILABLE } from '../rules.ts';
import { errorService, ruleBackend } from './backends.ts';
import { branches } from './canaries.ts';
import { errorHeaders, forwarding } from './forwarding.ts';
import { headerEdits, headerPolicies } from './headers.ts';
import { protections } from './protections.ts';
import { ruleRedirect } from './redirects.ts';
import { Closed, type Scope } from './scope.ts';
import type { HeaderEdit } from './snippet.ts';

/** For the requests that have these headers. The last of a rule's ways has none. */
export interface Way {
  readonly headers: NonNullable<Match['headers']>;
  readonly action: Action;
}

const OVER_HTTPS = { name: 'x-forwarded-proto', type: 'exact', value: 'https' } as const;

function waysOf(scope: Scope, ingress: Ingress): { ways: Way[]; told?: HeaderEdit[] } {
  const { read, fleet, route, values } = scope;
  const only = (action: Action): { ways: Way[] } => ({ ways: [{ headers: [], action }] });
  const redirect = ruleRedirect(scope);
  if (redirect) return only(redirect);

  // In these cases `ruleBackend` does not go by the port's appProtocol.
  const protocolIsSet = !!(
    scope.adoption ??
    values['backend-protocol'] ??
    values['ssl-passthrough']
  );
  const { namespace } = ingress.source;
  const { backend, problem } = resolveBackend(read, namespace, route, { protocolIsSet });
  if (problem) scope.report(problem);
  const standIn = !(backend && hasEndpoints(read, backend)) && errorService(scope);
  if (standIn) {
    const shares = [{ weight: 1, backend: fleet.include(plainBackend, standIn) }];
    return { ...only({ type: 'forward', shares }), told: errorHeaders('503') };
  }
  if (!backend) return only(UNAVAILABLE);

  const schemes = values['backend-protocol'] === 'AUTO_HTTP' ? [true, false] : [false];
  const all = branches(read, fleet.id, ingress, route, backend);
  const ways = schemes.flatMap((overHttps) =>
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
  return { ways };
}

/** Each annotation has its limits, but several together can still be more than a proxy takes. */
function checked(all: Policies): Policies | undefined {
  const given = Object.entries<unknown>(all).filter(([, policy]) => policy !== undefined);
  if (given.length === 0) return undefined;
  const policies: Policies = Object.fromEntries(given);
  const [issue] = policiesSchema.safeParse(policies).error?.issues ?? [];
  const refusal = issue ? `${issue.path.join('.')}: ${issue.message}` : policyRefusal(policies);
  if (!refusal) return policies;
  throw new Closed({
    severity: 'error',
    reason: 'InvalidAnnotation',
    field: 'metadata.annotations',
    message: `closes the routes: together they exceed a limit: ${refusal}`,
    fix: 'Use fewer headers or ranges.',
  });
}

/** Throws `Closed` if a protection cannot be applied. */
export function serve(
  scope: Scope,
  ingress: Ingress,
): { ways: Way[]; policies: Policies | undefined } {
  const guarded = protections(scope, headerEdits(scope));
  const { ways, told = [] } = waysOf(scope, ingress);
  const policies = checked({
    ...guarded.policies,
    ...headerPolicies([...guarded.edits, ...told], scope.facts),
    ...forwarding(scope),
  });
  return { ways, policies };
}
