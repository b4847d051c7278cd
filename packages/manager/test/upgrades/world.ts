import { pinOf, repinned } from '../../src/upgrades/pin.ts';
import { decide } from '../../src/upgrades/rollout.ts';

const iso = (ms) => new Date(ms).toISOString();

function revision(image, inputs = 'first') {
  return { template: { spec: { containers: [{ name: 'proxy', image }] } }, inputs };
}

/** The stored objects of one plan and its fleets, and a clock that moves only when it is told to. */
export function worldOf(spec, ids = ['a', 'b']) {
  const plan = { metadata: { name: 'weekend', generation: 1 }, spec, status: undefined };
  const fleets = Object.fromEntries(
    ids.map((id) => {
      const bare = { metadata: { name: id, generation: 1 } };
      const workload = repinned(bare, revision('localhost:5000/proxy:1'));
      const wanted = revision('localhost:5000/proxy:manager');
      return [id, { id, workload, wanted, exposed: true, proxies: [], job: { type: 'missing' } }];
    }),
  );

  const world = {
    plan,
    fleets,
    /** A Saturday. */
    now: Date.parse('2026-03-07T12:00Z'),
    watchingSince: 0,
    resolution: undefined,
    events: [],
    jobs: [],

    /** One decision. Without `act`, the leader dies once it has stored the status. */
    decide({ act = true } = {}) {
      const before = JSON.stringify(plan.status);
      const situation = { ...world, fleets: Object.values(fleets), ceded: new Map() };
      const { status, events, actions } = decide(situation);
      plan.status = JSON.parse(JSON.stringify(status));
      world.events.push(...events.map(({ reason }) => reason));
      for (const action of act ? actions : []) {
        if (action.type === 'pin') {
          const { metadata, spec } = repinned(action.workload, action.pin);
          const stored = { metadata: { ...metadata, generation: metadata.generation! + 1 } };
          fleets[metadata.name].workload = { ...action.workload, ...stored, spec };
        } else {
          world.jobs.push(action.step.fleet);
          fleets[action.step.fleet].job = { type: 'running' };
        }
      }
      return actions.length > 0 || JSON.stringify(plan.status) !== before;
    },

    /** Lets seconds pass, and decides until nothing is left to write. */
    after(seconds = 0) {
      world.now += seconds * 1000;
      for (let decisions = 0; world.decide(); decisions++) expect(decisions).toBeLessThan(20);
    },

    /** Gives a fleet one new proxy that serves, as its Deployment's controller would. */
    replacePod(id) {
      const fleet = fleets[id];
      const counts = { replicas: 1, updatedReplicas: 1, availableReplicas: 1 };
      fleet.workload.status = {
        ...counts,
        observedGeneration: fleet.workload.metadata.generation,
      };
      const pod = {
        metadata: { name: `${id}-0`, creationTimestamp: iso(world.now) },
        status: { conditions: [{ type: 'Ready', status: 'True' }] },
      };
      const proxy = { pod, report: { acknowledged: true } };
      fleet.proxies = [proxy];
      return proxy;
    },

    rollOut(id) {
      const proxy = world.replacePod(id);
      world.after(5);
      return proxy;
    },

    edit(fields) {
      Object.assign(plan.spec, fields);
      plan.metadata.generation++;
      world.after();
    },

    /** Each fleet's tag, with its phase or `done`. */
    summary: () =>
      Object.values(fleets).map(({ id, workload }) => {
        const tag = workload.spec.template.spec.containers[0].image.replace(/^.*proxy:/, '');
        const phase = plan.status.steps?.find(({ fleet }) => fleet === id)?.phase;
        const done = pinOf(workload).done === (plan.status.latestHash ?? '') ? 'done' : '';
        return `${tag} ${phase ?? done}`.trim();
      }),

    condition: (wanted = 'Complete') => plan.status.conditions.find(({ type }) => type === wanted),
  };
  return world;
}
