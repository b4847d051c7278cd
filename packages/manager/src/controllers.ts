import { apiVersionOf, CRDS, qualifiedName, type Resource } from '@holdfast/kube';
import type { Kind } from '@holdfast/parser';
import { isKind, KINDS, WATCHED_KINDS, type WatchedKind } from './caches/kinds.ts';
import { keepFinalizers } from './classes/finalizer.ts';
import { keepGatewayClass } from './classes/own-class.ts';
import { SavedClasses } from './classes/saved-classes.ts';
import type { Context } from './context.ts';
import { announce } from './reporting/announce.ts';
import { writeStatuses } from './reporting/status-writer.ts';
import { TaskGroup } from './task-group.ts';
import { runUpgradePlans, type LeaderParts } from './upgrades/controller.ts';

type Duty = (
  context: Context,
  resource: Resource,
  signal: AbortSignal,
  parts: LeaderParts,
) => Promise<void>;

interface Controller {
  /** The kind that it looks after, which also names it. */
  readonly kind: WatchedKind;
  /** The other kinds without which it has nothing to do. */
  readonly needs: readonly Kind[];
  /** What it does beyond the parser's translation of its kind. */
  readonly duties: readonly Duty[];
}

/** What some controllers do besides writing the statuses that the parser works out. */
const OTHER_DUTIES: Partial<Record<WatchedKind, readonly Duty[]>> = {
  GatewayClass: [keepGatewayClass, keepFinalizers],
  UpgradePlan: [runUpgradePlans],
};

/** One for each kind that comes with a CRD, or whose status we write. */
export const CONTROLLERS: readonly Controller[] = WATCHED_KINDS.flatMap((kind) => {
  const { source, status, needs = [] } = KINDS[kind];
  if (source !== 'custom' && !status) return [];
  const statuses = status && isKind(kind) ? [writeStatuses] : [];
  return { kind, needs, duties: [...statuses, ...(OTHER_DUTIES[kind] ?? [])] };
});

function announceTransition(
  context: Context,
  kind: WatchedKind,
  resource: Resource | undefined,
): void {
  context.metrics.controllerRunning.set({ controller: kind }, Number(resource !== undefined));
  const message = resource
    ? `the ${kind} controller runs on ${apiVersionOf(resource)}`
    : `the ${kind} controller stopped, as a CRD that it needs is gone`;
  if (KINDS[kind].source !== 'custom') return void context.logger.info(message);
  const crd = { apiVersion: apiVersionOf(CRDS), kind: CRDS.kind, name: qualifiedName(KINDS[kind]) };
  const reason = resource ? 'ControllerStarted' : 'ControllerStopped';
  announce(context, { ...crd, resource: CRDS }, { type: 'Normal', reason, message });
}

/** Runs each controller for as long as all of its kinds are there, on the version being served. */
export function runControllers(
  context: Context,
  parts: LeaderParts,
  signal: AbortSignal,
): Promise<void> {
  const { caches } = parts;
  const tasks = new TaskGroup();
  const running = new Map<WatchedKind, Resource | undefined>();

  function adjust({ kind, needs, duties }: Controller): void {
    const state = caches.state(kind);
    const able =
      state.type === 'synced' && needs.every((other) => caches.state(other).type === 'synced');
    const resource = able ? state.resource : undefined;
    if (resource === running.get(kind)) return;
    running.set(kind, resource);
    duties.forEach((duty, index) => {
      if (resource)
        tasks.start(`${kind}/${index}`, (signal) => duty(context, resource, signal, parts));
      else tasks.stop(`${kind}/${index}`);
    });
    announceTransition(context, kind, resource);
  }

  const saved = new SavedClasses(context, (seen) => parts.provisioner?.savedClassesAreIn(seen));
  tasks.start('classes', (signal) => saved.run(signal));
  tasks.start('kinds', async (signal) => {
    // Or the routes of a missing class would lose their statuses, only to get them back.
    await saved.firstRead(signal);
    await caches.follow(signal, () => CONTROLLERS.forEach(adjust));
  });
  return tasks.run(signal);
}
