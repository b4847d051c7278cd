import { MAX_ROUTE_POLICIES } from '@holdfast/config';
import type { Problem } from '../contract.ts';
import type { FleetWriter } from '../translation/index.ts';
import { closedAt, type Closed } from './closing.ts';
import { closingPolicy, writePolicy, type Policy } from './policy.ts';

const TOO_MANY = {
  reason: 'TooManyPolicies',
  message: `more than ${MAX_ROUTE_POLICIES} policies apply to one of them`,
  fix: 'Combine some of the policies.',
} as const;

/** Takes the policies of one object's routes, and writes each to the fleet once. */
export class PolicyStore {
  readonly #written = new Set<string>();

  constructor(
    private readonly fleet: FleetWriter,
    private readonly report: (problem: Problem) => void,
  ) {}

  /**
   * Returns a route's `uses`, or undefined if the route must be closed. Give the most general policy
   * first: a proxy applies all protections and message changes in turn, and of the rest the last.
   * One with no key is only its problems.
   */
  use(policies: readonly Policy[]): string[] | undefined {
    if (policies.length > MAX_ROUTE_POLICIES) {
      this.close(closedAt('spec', TOO_MANY));
      return undefined;
    }
    const closing = policies.filter(({ closes }) => closes);
    for (const policy of closing.length > 0 ? closing : policies) {
      if (policy.key && this.#written.has(policy.key)) continue;
      this.#written.add(policy.key);
      this.#write(policy);
    }
    return closing.length > 0 ? undefined : policies.flatMap(({ key }) => key || []);
  }

  /** For a route that is closed by something other than its policies, such as its backend's CA. */
  close(closed: Closed): void {
    this.#write(closingPolicy('', closed));
  }

  #write(policy: Policy): void {
    writePolicy(this.fleet, policy);
    for (const problem of policy.problems) this.report(problem);
  }
}
