import { isDeepStrictEqual } from 'node:util';
import type { Context } from '../context.ts';
import type { WebhookOptions } from '../options.ts';
import { certificates } from '../provisioning/stored-authority.ts';
import { isDue, tenureOf, type Tenure } from '../provisioning/validity.ts';
import { runTogether } from '../task-group.ts';
import { WorkQueue } from '../work-queue.ts';
import { admissionResponse, readAdmission, type Verdict } from './admission-review.ts';
import { RECHECK_MS, Registration, type Endpoint } from './registration.ts';
import { Reviewer, type Outcome } from './reviewer.ts';
import { WebhookServer } from './server.ts';
import { verdictOn } from './verdict.ts';

function resultOf({ type }: Outcome, { warnings, refusal }: Verdict): string {
  if (type !== 'judged') return 'unchecked';
  if (refusal) return 'refused';
  return warnings.length > 0 ? 'warned' : 'clean';
}

/** The validating admission webhook, which the leader and the standbys serve alike. */
export class Webhook {
  private readonly server = new WebhookServer((body) => this.answer(body));
  private readonly reviewer: Reviewer;
  private readonly registration: Registration;
  private readonly renewals: WorkQueue<string>;
  private served: { readonly endpoint: Endpoint; readonly tenure: Tenure } | undefined;

  constructor(
    private readonly context: Context,
    private readonly options: WebhookOptions,
  ) {
    this.reviewer = new Reviewer(context);
    this.registration = new Registration(context, () => this.renewals.add('certificate'));
    this.renewals = new WorkQueue<string>(context, {
      name: "issuing the webhook's certificate",
      concurrency: 1,
      key: String,
      handle: () => this.renew(),
    });
  }

  run(signal: AbortSignal): Promise<void> {
    return runTogether(signal, {
      server: (signal) => this.server.run(this.options.listen, signal),
      reviewer: (signal) => this.reviewer.run(signal),
      registration: (signal) => this.registration.run(signal),
      renewals: (signal) => this.renewals.run(signal),
    });
  }

  lead(signal: AbortSignal): Promise<void> {
    return this.registration.lead(signal);
  }

  /** Each manager has a key of its own, which never leaves its memory. */
  private async renew(): Promise<number | undefined> {
    const { endpoint } = this.registration;
    if (!endpoint) return undefined;
    const now = this.context.clock.date().getTime();
    if (
      !this.served ||
      isDue(this.served.tenure, now) ||
      !isDeepStrictEqual(endpoint, this.served.endpoint)
    ) {
      const { issue } = await certificates();
      const validity = { now, lifetimeMs: this.options.certificateLifetimeMs };
      const certificate = await issue(endpoint.authority, 'serverAuth', endpoint.host, validity);
      this.server.present(certificate, endpoint.path);
      this.served = { endpoint, tenure: tenureOf(certificate) };
    }
    return Math.min(this.served.tenure.renewAt - now, RECHECK_MS);
  }

  private async answer(body: string): Promise<object | undefined> {
    const { clock, metrics, options } = this.context;
    const began = clock.now();
    const admission = readAdmission(body, options);
    if (!admission) return undefined;
    const { uid, namespace, request } = admission;
    if (!request) return admissionResponse(uid, { warnings: [] });

    const { refuse } = this.options;
    // The stored version only matters for a refusal.
    const stored = refuse ? request.stored : undefined;
    const outcome = await this.reviewer.review(namespace, { ...request, stored });
    const ref = { kind: request.kind, namespace, name: request.object.metadata.name };
    const verdict = verdictOn(ref, outcome, refuse);
    const result = resultOf(outcome, verdict);
    metrics.reviewSeconds.observe({ result }, (clock.now() - began) / 1000);
    return admissionResponse(uid, verdict);
  }
}
