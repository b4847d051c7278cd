import type { Occurrence } from '@holdfast/kube';
import type { FleetId } from '@holdfast/parser';
import type { Resolution } from './channel.ts';
import { Conditions } from './conditions.ts';
import { digest, pinOf } from './pin.ts';
import { timestamp, type Plan, type PlanStatus, type Step } from './plan.ts';
import { readSpec, type PlanSpec } from './spec.ts';
import { isDue, isHeld, normal, Stepper, warning } from './step.ts';
import type { Action, FleetView, Moment } from './step.ts';
import { windowAt } from './window.ts';

/** All that a decision rests on. */
export interface Situation extends Moment {
  readonly plan: Plan;
  /** The fleets that the plan governs, in the order in which to upgrade them. */
  readonly fleets: readonly FleetView[];
  /** Those that it selects too, with the older plan that governs each. */
  readonly ceded: ReadonlyMap<FleetId, string>;
  /** The channel's last answer, if this leader has asked. */
  readonly resolution: Resolution | undefined;
}

export interface Decision {
  /** To be stored before anything else is done. */
  readonly status: PlanStatus;
  readonly events: readonly Occurrence[];
  readonly actions: readonly Action[];
}

const MOST_NAMED = 5;

function hashOf({ metadata }: Plan, version: string): string {
  return digest([metadata.name, version]);
}

function noteOverlap({ ceded }: Situation, conditions: Conditions): void {
  if (ceded.size === 0) {
    conditions.remove('Overlapping');
    return;
  }
  const named = [...ceded].slice(0, MOST_NAMED).map(([id, plan]) => `${id} to ${plan}`);
  if (ceded.size > MOST_NAMED) named.push('and more');
  const message = `leaves fleets to older plans that select them too: ${named.join(', ')}`;
  conditions.tell('Overlapping', true, warning('Overlapping', message));
}

function latestVersion(
  { plan, resolution }: Situation,
  spec: PlanSpec,
  conditions: Conditions,
): string | undefined {
  const last = plan.status?.latestVersion;
  const answer = spec.version === undefined ? resolution : { version: spec.version };
  if (!answer) return last;
  if ('version' in answer) {
    conditions.tell('Resolved', true, normal('Resolved', `the version is ${answer.version}`));
    return answer.version;
  }
  const kept = last === undefined ? '' : `; keeping ${last}`;
  const message = `spec.channel gave no version: ${answer.failure}${kept}`;
  conditions.tell('Resolved', false, warning('ResolveFailed', message));
  return last;
}

/** A step keeps the version that it began with. Its failure halts only a plan that still wants it. */
function advanceSteps(
  situation: Situation,
  spec: PlanSpec,
  version: string,
  conditions: Conditions,
): { steps: Step[]; actions: Action[] } {
  const { plan, fleets } = situation;
  const steps: Step[] = [];
  const actions: Action[] = [];
  for (const before of plan.status?.steps ?? []) {
    const fleet = fleets.find(({ id }) => id === before.fleet);
    if (!fleet) continue;
    const hash = hashOf(plan, before.version);
    const { step, action, event } = new Stepper(before, hash, fleet, spec, situation).advance();
    if (step) steps.push(step);
    if (action) actions.push(action);
    if (event) conditions.events.push(event);
    if (event && step?.phase === 'RollingBack' && step.version === version)
      conditions.set('Halted', true, event);
  }
  return { steps, actions };
}

function newStep({ plan, now }: Situation, fleet: FleetId, version: string): Step {
  const id = digest([plan.metadata.name, fleet, now]).slice(0, 8);
  const since = timestamp(now);
  return { id, fleet, version, phase: 'Rolling', startedAt: since, since, serving: 0 };
}

/**
 * The fleets that may start a step, in turn: first those after the ones that were last in a step, so that
 * a fleet that keeps falling due holds up no other. An upgrade under way runs to its end after the
 * window has closed, but does not come round to the first again.
 */
function inTurn(
  situation: Situation,
  due: readonly FleetView[],
  version: string,
  isOpen: boolean,
): FleetView[] {
  const { plan } = situation;
  const underWay = (plan.status?.steps ?? []).filter(
    (step) => step.version === version && step.phase !== 'RollingBack',
  );
  if (!isOpen && underWay.length === 0) return [];
  const isAhead = ({ id }: FleetView): boolean => underWay.every(({ fleet }) => id > fleet);
  const hash = hashOf(plan, version);
  const mayComeRound = ({ workload }: FleetView): boolean =>
    isOpen || pinOf(workload).done !== hash;
  const free = due.filter((fleet) => !isHeld(fleet, situation));
  return [...free.filter(isAhead), ...free.filter((one) => !isAhead(one) && mayComeRound(one))];
}

function rollOut(
  situation: Situation,
  spec: PlanSpec,
  version: string,
  conditions: Conditions,
): { status: PlanStatus; actions: Action[] } {
  const { plan, fleets, now } = situation;
  const latestHash = hashOf(plan, version);
  const window = spec.window && windowAt(spec.window, now);
  const nextWindow = window && timestamp(window.nextOpening);
  const isOpen = window?.open !== false;

  const { steps, actions } = advanceSteps(situation, spec, version, conditions);
  const stepping = new Set(steps.map(({ fleet }) => fleet));
  const due = fleets.filter((fleet) => !stepping.has(fleet.id) && isDue(fleet, latestHash));
  const done = fleets.length - steps.length - due.length;
  const halted = conditions.isTrue('Halted');
  const room = halted ? 0 : Math.max(0, spec.concurrency - steps.length);
  for (const { id } of inTurn(situation, due, version, isOpen).slice(0, room)) {
    steps.push(newStep(situation, id, version));
    conditions.events.push(normal('Rolling', `rolling ${id} to ${version}`));
  }

  let completedVersion = plan.status?.completedVersion;
  if (halted) {
    const message = `${conditions.message('Halted')}; change the plan's spec to go on`;
    conditions.set('Complete', false, { reason: 'Halted', message });
  } else if (steps.length > 0) {
    const message = `upgrading ${steps.map(({ fleet }) => fleet).join(', ')}`;
    conditions.set('Complete', false, { reason: 'Applying', message });
  } else if (due.length > 0) {
    const awaited = isOpen ? 'a kind that the manager cannot list' : 'the window to open';
    const message = `waiting for ${awaited}, to upgrade to ${version}`;
    conditions.tell('Complete', false, normal('Waiting', message));
  } else if (done > 0) {
    conditions.tell('Complete', true, normal('Complete', `every fleet is done with ${version}`));
    completedVersion = version;
  } else {
    const message = 'the plan governs no provisioned fleet';
    conditions.set('Complete', false, { reason: 'NoFleets', message });
  }

  const progress = `${done}/${fleets.length}`;
  const applying = steps.map(({ fleet }) => fleet);
  const status = { latestHash, completedVersion, nextWindow, progress, applying, steps };
  return { status: { ...status, latestVersion: version }, actions };
}

/** What a plan is to do next. Pure: whichever leader asks, and however often, the answer holds. */
export function decide(situation: Situation): Decision {
  const { plan, now } = situation;
  const conditions = new Conditions(plan, now);
  const decided = (changes: PlanStatus = {}, actions: readonly Action[] = []): Decision => ({
    status: {
      ...plan.status,
      ...changes,
      observedGeneration: plan.metadata.generation,
      conditions: conditions.all(),
    },
    events: conditions.events,
    actions,
  });
  if (!conditions.isTrue('Halted')) conditions.remove('Halted');

  const spec = readSpec(plan.spec);
  if (typeof spec === 'string') {
    conditions.tell('Validated', false, warning('Invalid', spec));
    conditions.set('Complete', false, { reason: 'Invalid', message: spec });
    return decided({ nextWindow: undefined });
  }
  conditions.tell('Validated', true, normal('Validated', 'the spec is valid'));
  noteOverlap(situation, conditions);

  const version = latestVersion(situation, spec, conditions);
  if (version === undefined) {
    const message = conditions.message('Resolved');
    conditions.set('Complete', false, { reason: 'Unresolved', message });
    return decided();
  }
  const { status, actions } = rollOut(situation, spec, version, conditions);
  return decided(status, actions);
}
