import { INSPECTION_PATHS, REFUSED_BY_PROXY, type ManagerView } from '@holdfast/manager/inspection';
import { some } from '@holdfast/model/words';
import { describeError } from '@holdfast/telemetry/describe-error';
import { Cluster } from '../cluster.ts';
import type { StatusFlags } from '../commands/subcommand.ts';
import { EXIT, ExitError } from '../exit.ts';
import { print } from '../output.ts';
import { findManagers, type Manager } from './managers.ts';
import { listPlans } from './plans.ts';
import { statusLines, type Member, type Status } from './status-lines.ts';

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

/** What is wrong with the installation itself, or cannot be told. Objects' problems are not. */
function faults({ managers, kinds, fleets, problems }: Status): string[] {
  const refuses = problems.some(({ reason }) => reason === REFUSED_BY_PROXY);
  return [
    ...(refuses ? ['a proxy cannot serve all of its config'] : []),
    ...managers.flatMap(({ name, trouble }) => (trouble ? [`manager ${name} is not ready`] : [])),
    ...kinds.flatMap(({ kind, state, stale }) =>
      stale || state === 'unknown' ? [`${kind} is not current`] : [],
    ),
    ...fleets.flatMap(({ fleet, waitsFor, proxies }) => [
      ...(waitsFor ? [`${fleet} waits for ${waitsFor}`] : []),
      ...(proxies.length === 0 ? [`${fleet} has no proxy`] : []),
      ...proxies.flatMap(({ name, state, unsaved }) => {
        if (state !== 'in_sync') return [`proxy ${name} is ${state.replaceAll('_', ' ')}`];
        return unsaved ? [`proxy ${name} cannot save its config`] : [];
      }),
    ]),
  ];
}

export async function status(flags: StatusFlags, stop: AbortSignal): Promise<void> {
  // A manager that is run by hand can be asked with no kubeconfig, and with the API server down.
  let opened: Cluster | undefined;
  const cluster = (): Cluster => (opened ??= new Cluster(flags));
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
  const report: Status = { managers: members, kinds, fleets, problems, problemCount, ...plans };
  await print(flags.output, report, statusLines);
  if (!leader) throw new ExitError(EXIT.failure, 'no leader answers');
  const found = flags.strict ? faults(report) : [];
  if (found.length > 0) throw new ExitError(EXIT.failure, some(found));
}
