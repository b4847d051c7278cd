// What a manager tells `holdfast status` and `holdfast wait`. No entry of a config is ever in it.
import type { FleetId, ObjectRef, Placement, Problem } from '@holdfast/parser';
import type { WatchedKind } from '../caches/kinds.ts';

export const INSPECTION_PATHS = {
  /** Answers a `ManagerView`. */
  manager: '/inspect/v1/manager',
  /** Takes `kind`, `namespace` and `name`, and answers an `ObjectView`. */
  object: '/inspect/v1/object',
  /** Answers a `SettingsView`. Release 0.1 has no such page. */
  settings: '/inspect/v1/settings',
} as const;

export interface KindView {
  readonly kind: WatchedKind;
  readonly state: 'synced' | 'absent' | 'unknown';
  readonly mode?: 'watch' | 'poll';
  /** Set while changes may be going unseen. */
  readonly stale?: { readonly forMs: number; readonly error: string };
}

export type Standing = 'in_sync' | 'out_of_sync' | 'unreachable';

export interface ProxyView {
  readonly name: string;
  readonly state: Standing;
  readonly version?: string;
  /** It serves every change older than this. Left out until it has acknowledged a config. */
  readonly lagMs?: number;
  readonly error?: string;
  /** Why it is left with another cluster's config, and the command that goes ahead. */
  readonly held?: string;
  /** It cannot write its state directory, so a restart would take it back to an older config. */
  readonly unsaved?: boolean;
  /** It refuses more entries than it has listed. */
  readonly refusesMore?: boolean;
  /** In an `ObjectView`: what it refused, as of `lagMs` ago, of the entries that the object needs. */
  readonly refusals?: readonly Problem[];
  /** Likewise, what it serves without a convenience, or from endpoints that fail their health check. */
  readonly omissions?: readonly Problem[];
}

export interface FleetView {
  readonly fleet: FleetId;
  readonly rules: number;
  /** What it waits for before all of it can be published or, in an `ObjectView`, reached. */
  readonly waitsFor?: string;
  readonly proxies: readonly ProxyView[];
}

export interface ObjectProblem extends Problem {
  readonly object: ObjectRef;
}

interface Self {
  /** Unique to the process. */
  readonly identity: string;
  readonly leading: boolean;
}

export interface ManagerView extends Self {
  readonly version: string;
  readonly notReady?: string;
  readonly kinds: readonly KindView[];
  /** The rest is known only to the leader. */
  readonly fleets: readonly FleetView[];
  /** The first `MAX_PROBLEMS`, errors first. */
  readonly problems: readonly ObjectProblem[];
  readonly problemCount: number;
}

export const MAX_PROBLEMS = 1000;

export interface ObjectView extends Self {
  /** On the manager's monotonic clock. */
  readonly nowMs: number;
  /** How far one kind's cache may trail another's in the normal course of things. */
  readonly skewMs: number;
  /** Left out until the leader has seen the object. */
  readonly placement?: Placement;
  readonly fleets: readonly FleetView[];
  readonly problems: readonly Problem[];
  /** Kinds that the object's fleets read, and whose changes may be going unseen. */
  readonly staleKinds?: readonly WatchedKind[];
}

export const REFUSED_BY_PROXY = 'RefusedByProxy';
/** A warning: a proxy serves the object without a convenience that it is too old for. */
export const OMITTED_BY_PROXY = 'OmittedByProxy';
/** A warning: every endpoint of a Service fails its health check, and so all get traffic. */
export const HEALTH_CHECK_FAILING = 'HealthCheckFailing';
