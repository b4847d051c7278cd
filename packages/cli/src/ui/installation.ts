import {
  INSPECTION_PATHS,
  HEALTH_CHECK_FAILING,
  OMITTED_BY_PROXY,
  REFUSED_BY_PROXY,
  type ManagerView,
} from '@holdfast/manager/inspection';
import type { Finding } from '@holdfast/model/finding';
import { describeError } from '@holdfast/telemetry/describe-error';
import type { Installation, Trouble } from '@holdfast/web/api';
import type { Cluster } from '../cluster.ts';
import type { ManagerAccessFlags } from '../commands/shared-flags.ts';
import { findManagers, NoManagers, type Manager } from '../live/managers.ts';
import { listPlans } from '../live/plans.ts';

/** Pods and plans change slowly, and each look is a list. */
const ROUNDS_BETWEEN_LISTS = 5;

interface Answer {
  readonly member: Installation['managers'][number];
  readonly view?: ManagerView;
}

async function ask(manager: Manager, signal: AbortSignal): Promise<Answer> {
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

/** What `holdfast status` shows, asked again and again. What cannot be asked keeps its last answer. */
export class InstallationWatch {
  /** Undefined until the first round has ended. */
  current: Installation | undefined;
  /** The problems that only the leader knows, since they come from what the proxies tell it. */
  proxyProblems: readonly Finding[] = [];
  private managers: readonly Manager[] = [];
  private managersError: string | undefined;
  private plans: Pick<Installation, 'plans' | 'plansError'> = {};
  private round = 0;

  constructor(
    private readonly cluster: Cluster,
    private readonly flags: ManagerAccessFlags,
  ) {}

  async poll(signal: AbortSignal): Promise<void> {
    const isDue = this.round++ % ROUNDS_BETWEEN_LISTS === 0;
    if (isDue) await Promise.all([this.findManagers(signal), this.listPlans(signal)]);
    const answers = await Promise.all(this.managers.map((manager) => ask(manager, signal)));
    const view = answers.find(({ view }) => view?.leading)?.view;
    const last = this.current?.leader;
    if (view) {
      this.proxyProblems = view.problems.filter(({ reason }) =>
        [REFUSED_BY_PROXY, OMITTED_BY_PROXY, HEALTH_CHECK_FAILING].includes(reason),
      );
    }
    this.current = {
      managers: answers
        .map(({ member }) => member)
        .sort((a, b) => Number(b.role === 'leader') - Number(a.role === 'leader')),
      managersError: this.managersError,
      leader: view
        ? { atMs: Date.now(), isCurrent: true, kinds: view.kinds, fleets: view.fleets }
        : last && { ...last, isCurrent: false },
      ...this.plans,
    };
  }

  /** Set while problems are shown that no leader confirms. */
  get troubles(): Trouble[] {
    const { leader, managersError = '' } = this.current ?? {};
    if (!leader || leader.isCurrent || this.proxyProblems.length === 0) return [];
    return [{ type: 'leader-away', sinceMs: leader.atMs, error: managersError }];
  }

  /** What is known grows old from here on, and the pods may be others by the next round. */
  pause(): void {
    const leader = this.current?.leader;
    this.current &&= { ...this.current, leader: leader && { ...leader, isCurrent: false } };
    this.round = 0;
  }

  private async findManagers(signal: AbortSignal): Promise<void> {
    try {
      this.managers = await findManagers(this.flags, () => this.cluster, signal);
      this.managersError = undefined;
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof NoManagers) this.managers = [];
      this.managersError = describeError(error);
    }
  }

  private async listPlans(signal: AbortSignal): Promise<void> {
    try {
      this.plans = { plans: await listPlans(this.cluster, signal) };
    } catch (error) {
      signal.throwIfAborted();
      this.plans = { ...this.plans, plansError: describeError(error) };
    }
  }
}
