import * as env from '../../src/index.ts';
import { startProvisioning } from '../provisioning/fixture.ts';

export const DONE_LABEL = 'holdfast.dev/plan-hash';

/** A provisioning leader, in a cluster where the test does the other controllers' work. */
export async function startUpgrades() {
  const provisioning = await startProvisioning('--poll-interval=200ms');
  const { api, madeFor, runPod } = provisioning;
  const deploymentOf = (gateway) => madeFor(gateway, 'Deployment');
  /** The fleets whose pods count as replaced as soon as their Deployments change. */
  const rolling = new Set<string>();

  async function reportRolledOut(gateway) {
    const deployment = await deploymentOf(gateway);
    const { metadata, spec, status } = deployment;
    if (status.observedGeneration === metadata.generation) return;
    const counts = ['replicas', 'updatedReplicas', 'readyReplicas', 'availableReplicas'];
    await api.patchStatus(deployment, {
      ...Object.fromEntries(counts.map((count) => [count, spec.replicas])),
      observedGeneration: metadata.generation,
    });
  }

  /** `eventually`, while playing the Deployment controller. */
  const until = (check) =>
    env.eventually(async () => {
      for (const gateway of rolling) await reportRolledOut(gateway);
      return check();
    });

  const statusOf = async (plan) => (await api.get(`UpgradePlan/${plan}`)).status;

  return {
    ...provisioning,
    rolling,
    until,
    deploymentOf,
    statusOf,

    /** A Gateway with the label `plan`. With no replicas, its steps need no agent. */
    addFleet: async (name, plan, replicas = 0) => {
      const parametersRef = { group: 'holdfast.dev', kind: 'FleetConfig', name };
      const spec = { ...env.gateway(name).spec, infrastructure: { parametersRef } };
      await api.apply(
        env.object('FleetConfig', name, { spec: { replicas } }),
        env.object('Gateway', name, { metadata: { labels: { plan } }, spec }),
      );
      await madeFor(name, 'Service');
      rolling.add(name);
    },

    /** Runs a real agent for a fleet, and has its pod called Ready. */
    async addProxy(gateway, options?) {
      const { agent, address } = await runPod(gateway, options);
      const [pod] = await api.list('Pod', 'default', { fieldSelector: `status.podIP=${address}` });
      const ref = `Pod/${pod.metadata.name}`;
      await api.patchStatus(ref, { conditions: [{ type: 'Ready', status: 'True' }] });
      await agent.until('/healthz');
      return agent;
    },

    applyPlan: (name, spec) => {
      const fleetSelector = { matchLabels: { plan: name } };
      return api.apply(env.object('UpgradePlan', name, { spec: { fleetSelector, ...spec } }));
    },

    imageOf: async (gateway) =>
      (await deploymentOf(gateway)).spec.template.spec.containers[0].image,

    reaches: (plan, condition) =>
      until(async () => {
        const { metadata, status } = await api.get(`UpgradePlan/${plan}`);
        const current = { observedGeneration: metadata.generation, ...condition };
        expect(status.conditions).toContainEqual(expect.objectContaining(current));
        return status;
      }),

    stepIn: (plan, phase) =>
      until(async () => (await statusOf(plan)).steps.find((one) => one.phase === phase) ?? false),

    told: (plan, ...reasons) =>
      until(async () =>
        expect((await api.events(plan)).map((line) => line.split(':')[0])).toEqual(
          expect.arrayContaining(reasons),
        ),
      ),

    jobOf: (step) =>
      until(async () => {
        const jobs = await api.list('Job', env.NAMESPACE);
        return jobs.find(({ metadata }) => metadata.name.endsWith(step.id)) ?? false;
      }),

    /** Does the Job controller's part. */
    async finishJob({ metadata }, outcome: 'Complete' | 'Failed') {
      const now = new Date().toISOString();
      const interim = outcome === 'Complete' ? 'SuccessCriteriaMet' : 'FailureTarget';
      await api.patchStatus(`Job/${metadata.namespace}/${metadata.name}`, {
        startTime: now,
        completionTime: outcome === 'Complete' ? now : undefined,
        conditions: [interim, outcome].map((type) => ({ type, status: 'True' })),
      });
    },
  };
}

/** A window that stays shut for at least two days. */
export function shutWindow() {
  const day = new Date(Date.now() + 3 * 86_400_000);
  return { days: [day.toLocaleDateString('en', { weekday: 'short', timeZone: 'UTC' })] };
}
