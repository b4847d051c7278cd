import type { Resource } from '@holdfast/kube';
import type { V1Job, V1JobSpec } from '@kubernetes/client-node';
import { resourceOf } from '../caches/kinds.ts';
import type { ManagerOptions } from '../options.ts';
import type { Manifest } from '../provisioning/blueprint.ts';
import type { Stored } from '../provisioning/fleet-objects.ts';
import { homeOf, INSTANCE_LABEL } from '../provisioning/naming.ts';
import type { Plan, Step } from './plan.ts';
import type { Verify } from './spec.ts';

export const JOBS: Resource = { group: 'batch', version: 'v1', kind: 'Job', plural: 'jobs' };

export type JobState =
  | { readonly type: 'missing' | 'running' | 'complete' }
  | { readonly type: 'failed'; readonly why: string };

/** The manager's own. The Job's image may name root, and OpenShift allows only a namespace's range. */
const USER = process.getuid?.() || 65_532;
/** Beyond the delay, so that there is time to read a failed Job's log. */
const KEPT_FOR_S = 3600;

/** In the manager's namespace, where the tenant whose fleet it judges cannot touch it. */
export function jobKey(step: Step, options: ManagerOptions): { namespace: string; name: string } {
  return { namespace: options.namespace, name: `${homeOf(step.fleet, options).name}-${step.id}` };
}

export function jobState(job: Stored<V1Job> | undefined): JobState {
  if (!job) return { type: 'missing' };
  const holding = job.status?.conditions?.filter(({ status }) => status === 'True') ?? [];
  const failed = holding.find(({ type }) => type === 'Failed' || type === 'FailureTarget');
  if (failed) return { type: 'failed', why: failed.message ?? failed.reason ?? 'no reason given' };
  return { type: holding.some(({ type }) => type === 'Complete') ? 'complete' : 'running' };
}

export interface JobOrder {
  readonly step: Step;
  readonly verify: Verify;
  readonly delayMs: number;
}

export function verifyJob(
  plan: Plan,
  { step, verify, delayMs }: JobOrder,
  options: ManagerOptions,
): Manifest<V1JobSpec> {
  const { group, version, kind } = resourceOf('UpgradePlan');
  const { name, uid } = plan.metadata;
  const service = homeOf(step.fleet, options);
  const labels = {
    'app.kubernetes.io/name': 'holdfast',
    'app.kubernetes.io/component': 'verify',
    [INSTANCE_LABEL]: options.instance,
  };
  const ownerReferences = [{ apiVersion: `${group}/${version}`, kind, name, uid }];
  const metadata = { ...jobKey(step, options), labels, ownerReferences };
  const container = {
    name: 'verify',
    image: verify.image,
    command: verify.command,
    args: verify.args,
    env: [
      { name: 'FLEET', value: step.fleet },
      { name: 'FLEET_ADDRESS', value: `${service.name}.${service.namespace}.svc` },
      { name: 'FLEET_VERSION', value: step.version },
    ],
    resources: { requests: { cpu: '10m', memory: '32Mi' } },
    terminationMessagePolicy: 'FallbackToLogsOnError',
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
  };
  return {
    metadata,
    spec: {
      backoffLimit: 0,
      activeDeadlineSeconds: Math.ceil(verify.timeout / 1000),
      ttlSecondsAfterFinished: Math.ceil(delayMs / 1000) + KEPT_FOR_S,
      template: {
        metadata: { labels },
        spec: {
          restartPolicy: 'Never',
          automountServiceAccountToken: false,
          enableServiceLinks: false,
          imagePullSecrets: options.provisioning?.pullSecrets.map((name) => ({ name })),
          securityContext: {
            runAsNonRoot: true,
            runAsUser: USER,
            runAsGroup: USER,
            seccompProfile: { type: 'RuntimeDefault' },
          },
          containers: [container],
        },
      },
    },
  };
}
