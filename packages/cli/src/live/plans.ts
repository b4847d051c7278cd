import { Discovery, type KubeObject } from '@holdfast/kube';
import { resourceOf } from '@holdfast/manager/kinds';
import type { Cluster } from '../cluster.ts';
import type { Condition } from './conditions.ts';

const UPGRADE_PLANS = resourceOf('UpgradePlan');

interface UpgradePlan extends KubeObject {
  readonly status?: {
    readonly latestVersion?: string;
    readonly progress?: string;
    readonly nextWindow?: string;
    readonly conditions?: readonly Condition[];
  };
}

export interface Plan {
  readonly name: string;
  readonly version?: string;
  /** How many of its fleets are done, such as `1/2`. */
  readonly progress?: string;
  readonly state?: string;
  readonly nextWindow?: string;
  readonly messages: readonly string[];
}

function isTelling({ type, status }: Condition): boolean {
  return (
    type === 'Complete' ||
    (type === 'Resolved' && status === 'False') ||
    (type === 'Overlapping' && status === 'True')
  );
}

export async function listPlans({ client }: Cluster, signal: AbortSignal): Promise<Plan[]> {
  if ((await new Discovery(client).lookUp(UPGRADE_PLANS, signal)).state === 'absent') return [];
  const { items } = await client.list<UpgradePlan>(UPGRADE_PLANS, {}, signal);
  return items.map(
    ({
      metadata: { name },
      status: { latestVersion: version, progress, nextWindow, conditions = [] } = {},
    }) => ({
      name,
      version,
      progress,
      state: conditions.find(({ type }) => type === 'Complete')?.reason,
      nextWindow,
      messages: [...new Set(conditions.filter(isTelling).flatMap(({ message }) => message || []))],
    }),
  );
}
