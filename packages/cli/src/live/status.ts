import { INSPECTION_PATHS, type ManagerView } from '@holdfast/manager/inspection';
import { describeError } from '@holdfast/telemetry/describe-error';
import { Cluster } from '../cluster.ts';
import type { ManagerAccessFlags, OutputFlags } from '../commands/shared-flags.ts';
import { EXIT, ExitError } from '../exit.ts';
import { print } from '../output.ts';
import { findManagers, type Manager } from './managers.ts';
import { listPlans, type Plan } from './plans.ts';
import { statusLines } from './status-lines.ts';

interface Member {
  readonly name: string;
  readonly role: 'leader' | 'standby' | 'unreachable';
  readonly version?: string;
  /** Why it is not ready, or cannot be reached. */
  readonly trouble?: string;
}

/** Kinds, fleets and problems are as the leader has them. */
export interface Status extends Pick<
  ManagerView,
  'kinds' | 'fleets' | 'problems' | 'problemCount'
> {
  readonly managers: readonly Member[];
  readonly plans?: readonly Plan[];
  /** Why `plans` is left out. */
  readonly plansError?: string;
}

async function inspect(
  manager: Manager,
  signal: AbortSignal,
): Promise<{ member: Member; view?: ManagerView }> {
  const { name } = manager;
  try {
    const view = await manager.ask<ManagerView>(INSPECTION_PATHS.manager, signal);
    const role = view.leading ? 'leader' : 'standby';
    return { member: { name, role, version: view.version, trouble: view.notReady }, view };
  } catch (error) {
    signal.throwIfAborted();
    return { member: { name, role: 'unreachable', trouble: describeError(error) } };
  }
}

export async function status(
  flags: ManagerAccessFlags & OutputFlags,
  stop: AbortSignal,
): Promise<void> {
  // A manager that is run by hand can be asked with no kubeconfig, and with the API server down.
  let opened: Cluster | undefined;
  const cluster = (): Cluster => (opened ??= new Cluster(flags.kubeconfig));
  using _cluster = { [Symbol.dispose]: () => opened?.[Symbol.dispose]() };
  const readPlans = async (): Promise<Pick<Status, 'plans'>> => ({
    plans: await listPlans(cluster(), stop),
  });

  const managers = await findManagers(flags, cluster, stop);
  const [answers, plans] = await Promise.all([
    Promise.all(managers.map((manager) => inspect(manager, stop))),
    readPlans().catch((error: unknown) => ({ plansError: describeError(error) })),
  ]);
  const views = answers.flatMap(({ view }) => view ?? []);
  const leader = views.find(({ leading }) => leading);
  const { kinds = [], fleets = [], problems = [], problemCount = 0 } = leader ?? views[0] ?? {};
  const members = answers.map(({ member }) => member);
  await print<Status>(
    flags.output,
    { managers: members, kinds, fleets, problems, problemCount, ...plans },
    statusLines,
  );
  if (!leader) throw new ExitError(EXIT.failure, 'no leader answers');
}
