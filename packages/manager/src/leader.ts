import { Elector, isApiError, LeadershipLostError, type Term } from '@holdfast/kube';
import type { Caches } from './caches/caches.ts';
import type { Context } from './context.ts';
import { runControllers } from './controllers.ts';
import { ManagerFailure } from './failure.ts';
import type { Handover, LeaderTerm } from './handover.ts';
import type { Inspection } from './inspection/inspection.ts';
import { leaseKey } from './options.ts';
import { Provisioner } from './provisioning/provisioner.ts';
import { FleetObserver } from './publishing/fleet-observer.ts';
import { attendHandRunFleets } from './publishing/hand-run.ts';
import { Publisher } from './publishing/publisher.ts';
import { reportProblems } from './reporting/problem-reporter.ts';
import { runTogether } from './task-group.ts';
import type { Webhook } from './webhook/webhook.ts';

/** Undefined if there is no election. Call it before any cache is filled. */
export async function enterElection(
  { client, options, identity }: Context,
  handover: Handover,
  signal: AbortSignal,
): Promise<Elector | undefined> {
  if (!options.election) return undefined;
  const watch = options.syncMode !== 'poll';
  const elector = new Elector(client, {
    ...leaseKey(options),
    ...options.election,
    identity,
    watch,
    partingNote: () => handover.digest(),
  });
  await elector.lookAhead(signal);
  return elector;
}

/** Waits for the Lease, if there is an election, and then calls `lead`. */
export async function winLease(
  elector: Elector | undefined,
  signal: AbortSignal,
  lead: (term: Term) => Promise<void>,
): Promise<void> {
  if (!elector)
    return lead({ signal, uncontested: true, confirm: () => Promise.resolve(), gaps: () => 0 });
  try {
    await elector.run(signal, lead);
  } catch (cause) {
    if (cause instanceof LeadershipLostError)
      throw new ManagerFailure('leadership-lost', 'leadership lost', { cause });
    if (isApiError(cause, 'absent')) {
      const advice =
        'create the Namespace that --namespace names. If the cluster has come back empty, ' +
        'proxies keep their config, and `holdfast status` then says how to go ahead';
      throw new ManagerFailure('refused', `the API server refuses us the Lease; ${advice}`, {
        cause,
      });
    }
    if (isApiError(cause, 'unauthorised', 'forbidden', 'invalid'))
      throw new ManagerFailure('refused', 'the API server refuses us the Lease', { cause });
    throw cause;
  }
}

/** The parts that a standby runs too, and to which leading adds work. */
interface StandbyParts {
  readonly caches: Caches;
  readonly inspection: Inspection;
  readonly webhook: Webhook | undefined;
}

/** Everything that writes, to the cluster or to a proxy, starts here and ends with the term. */
export function lead(
  context: Context,
  { caches, inspection, webhook }: StandbyParts,
  term: LeaderTerm,
): Promise<void> {
  const observer = new FleetObserver(context.translation);
  const publisher = new Publisher(context, term, observer);
  const { provisioning } = context.options;
  const provisioner =
    provisioning && new Provisioner(context, provisioning, publisher, observer, caches.plans);
  return runTogether(term.signal, {
    observer: (signal) => observer.run(signal),
    publisher: (signal) => publisher.run(signal),
    inspection: (signal) => inspection.lead(publisher, signal),
    handRun: (signal) => attendHandRunFleets(context, publisher, observer, signal),
    ...(provisioner && { provisioner: (signal) => provisioner.run(signal) }),
    ...(webhook && { webhook: (signal) => webhook.lead(signal) }),
    controllers: async (signal) => {
      // Traffic first: thousands of status writes would compete with the first push.
      await publisher.headStart(signal);
      await runControllers(context, { caches, publisher, provisioner }, signal);
    },
    problems: (signal) => reportProblems(context, signal),
  });
}
