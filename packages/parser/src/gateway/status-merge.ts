// What we want a status to say, and how that is merged into the status that is stored.
import type { FleetAddress } from '../contract.ts';
import { GATEWAY_GROUP, type ParentReference, type RouteKind } from './api.ts';
import { mergeConditions, mergeList, type Condition, type Stamp, type Verdict } from './conditions.ts';
import { SUPPORTED_FEATURES } from './supported-features.ts';

export interface ListenerReport {
  readonly name: string;
  readonly kinds: readonly RouteKind[];
  readonly attachedRoutes: number;
  readonly conditions: readonly Verdict[];
}

/** Of a Gateway or a ListenerSet. */
export interface ParentReport {
  readonly conditions: readonly Verdict[];
  readonly listeners: readonly ListenerReport[];
  readonly addresses?: readonly FleetAddress[];
  readonly attachedListenerSets?: number;
}

/** Of a route towards one parent, or of a policy towards one ancestor. */
export interface RelationReport {
  readonly ref: ParentReference;
  readonly conditions: readonly Verdict[];
}

interface Conditioned {
  readonly conditions?: readonly Condition[];
}

interface Relation extends Conditioned {
  readonly controllerName: string;
  readonly parentRef?: ParentReference;
  readonly ancestorRef?: ParentReference;
}

export interface StoredStatus extends Conditioned {
  readonly listeners?: readonly (Conditioned & { readonly name: string })[];
  readonly parents?: readonly Relation[];
  readonly ancestors?: readonly Relation[];
}

export function mergeClassStatus(stored: StoredStatus, conditions: readonly Verdict[], stamp: Stamp): object {
  return {
    ...stored,
    conditions: mergeConditions(stored.conditions, conditions, stamp),
    supportedFeatures: SUPPORTED_FEATURES.map((name) => ({ name })),
  };
}

export function mergeParentStatus(stored: StoredStatus, report: ParentReport, stamp: Stamp): object {
  const { addresses, attachedListenerSets } = report;
  const listeners = report.listeners.map(({ name, kinds, attachedRoutes, conditions }) => ({
    name,
    supportedKinds: kinds.map((kind) => ({ group: GATEWAY_GROUP, kind })),
    attachedRoutes,
    conditions: mergeConditions(stored.listeners?.find((old) => old.name === name)?.conditions, conditions, stamp),
  }));
  return {
    ...stored,
    conditions: mergeConditions(stored.conditions, report.conditions, stamp),
    listeners,
    // Addresses are replaced but never cleared: external-dns would delete their records.
    ...(addresses?.length && { addresses }),
    ...(attachedListenerSets !== undefined && { attachedListenerSets }),
  };
}

/** The API server refuses a status with more entries than `limit`. */
const RELATIONS = {
  parents: { refField: 'parentRef', limit: 32 },
  ancestors: { refField: 'ancestorRef', limit: 16 },
} as const;

function isSameRef(a: ParentReference | undefined, b: ParentReference): boolean {
  return (['kind', 'namespace', 'name', 'sectionName', 'port'] as const).every((part) => a?.[part] === b[part]);
}

/** Touches only the entries of `controllerName`. */
export function mergeRelations(
  stored: StoredStatus,
  list: keyof typeof RELATIONS,
  reports: readonly RelationReport[],
  controllerName: string,
  stamp: Stamp,
): object {
  const { refField, limit } = RELATIONS[list];
  const isOurs = (entry: Relation): boolean => entry.controllerName === controllerName;
  const entries = stored[list] ?? [];
  if (reports.length === 0 && !entries.some(isOurs)) return stored;
  const room = Math.max(0, limit - entries.filter((entry) => !isOurs(entry)).length);
  return {
    ...stored,
    [list]: mergeList(entries, reports.slice(0, room), {
      isOurs,
      isSame: (entry, { ref }) => isSameRef(entry[refField], ref),
      merge: ({ ref, conditions }, entry) => ({
        [refField]: ref,
        controllerName,
        conditions: mergeConditions(entry?.conditions, conditions, stamp),
      }),
    }),
  };
}
