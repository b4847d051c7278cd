// What the server of `holdfast ui` tells the front end. Times are milliseconds since 1970.
import type { UnwellEndpoint } from '@holdfast/config';
import type { FleetView, KindView } from '@holdfast/manager/inspection';
import type {
  CheckReport,
  Destination,
  Explanation,
  Journey,
  RouteRow,
  RouteTable,
  Settings,
} from '@holdfast/model';
import type { Finding } from '@holdfast/model/finding';

/** Each is served at `/SCREEN`. */
export const SCREENS = ['overview', 'problems', 'routes', 'explain', 'migration'] as const;
export type Screen = (typeof SCREENS)[number];

/** Each is served at `/api/NAME`. */
export interface Pages {
  readonly state: State;
  readonly problems: Pick<CheckReport, 'problems' | 'notJudged'>;
  readonly migration: Pick<CheckReport, 'migration' | 'notJudged'>;
  readonly routes: readonly RouteSummary[];
  /** Takes `id`. */
  readonly route: RouteDetail;
  /** Takes `url`, `method`, and `headers` with one on each line. */
  readonly explain: Way;
  readonly traffic: TrafficNow;
  /** Takes any number of `key`. */
  readonly plots: Plots;
}

export type Origin =
  | { readonly type: 'cluster'; readonly server: string; readonly settings?: Settings }
  | { readonly type: 'files'; readonly paths: readonly string[] };

/** Why what is shown may be out of date, or only a part. */
export type Trouble = { readonly sinceMs: number; readonly error: string } & (
  | { readonly type: 'api-away' | 'files-unreadable' | 'leader-away' }
  /** `stale` kinds were listed once. Of `unlisted` ones nothing is known. */
  | { readonly type: 'stale' | 'unlisted'; readonly kinds: readonly string[] }
);

export interface Totals extends Pick<CheckReport, 'fleets' | 'errors' | 'warnings'> {
  readonly routes: number;
  readonly migrations: number;
}

export interface State {
  readonly version: string;
  readonly origin: Origin;
  readonly intervalMs: number;
  /** Changes whenever the objects do. It and `totals` are left out until they have been read once. */
  readonly revision?: string;
  readonly totals?: Totals;
  readonly troubles: readonly Trouble[];
  /** Left out for files, and until the managers have been asked. */
  readonly installation?: Installation;
  readonly trafficSources: readonly TrafficSource[];
}

export interface Installation {
  readonly managers: readonly {
    readonly name: string;
    readonly role: 'leader' | 'standby' | 'unreachable';
    readonly version?: string;
    readonly trouble?: string;
  }[];
  /** Why none could be found. */
  readonly managersError?: string;
  /** The last answer of a leader. It stays when none answers. */
  readonly leader?: {
    readonly atMs: number;
    readonly isCurrent: boolean;
    readonly kinds: readonly KindView[];
    readonly fleets: readonly FleetView[];
  };
  /** Left out until they have been listed. */
  readonly plans?: readonly {
    readonly name: string;
    readonly version?: string;
    readonly progress?: string;
    readonly state?: string;
    readonly nextWindow?: string;
    readonly messages: readonly string[];
  }[];
  readonly plansError?: string;
}

export type TrafficSource = { readonly name: string } & (
  | { readonly state: 'connecting' | 'read' | 'too-old' }
  | { readonly state: 'unreachable'; readonly error: string }
);

/** A row without what only its details show, since the table gets thousands. */
export interface RouteSummary extends Pick<
  RouteRow,
  | 'id'
  | 'fleet'
  | 'object'
  | 'hosts'
  | 'matches'
  | 'action'
  | 'status'
  | 'closed'
  | 'backends'
  | 'canary'
> {
  /** Such as `https:443`. */
  readonly listeners: readonly string[];
  readonly policies: readonly string[];
  /** False for files with no EndpointSlice for a backend. That none is ready then means nothing. */
  readonly endpointsKnown: boolean;
  /** The worst of its object's problems. */
  readonly severity?: Finding['severity'];
}

export interface RouteDetail {
  readonly row: RouteRow;
  /** By the `id` of the row's backends. */
  readonly backends: RouteTable['backends'];
  readonly problems: readonly Finding[];
}

/** A journey has its policies in words only here, as raw filters hold the values of headers. */
export interface ShownJourney extends Omit<
  Journey,
  'filters' | 'moreFilters' | 'policies' | 'backends'
> {
  readonly backends?: readonly Omit<Destination, 'filters'>[];
  /** How many were left off `nearMisses`. */
  readonly moreNearMisses: number;
}

export interface Way extends Pick<Explanation, 'causes' | 'notJudged'> {
  readonly request: { readonly method: string; readonly origin: string; readonly target: string };
  readonly fleets: readonly ShownJourney[];
}

/** Counts are per second. A time is null if no response was sampled. */
export interface Rates {
  readonly requests: number;
  readonly clientErrors: number;
  readonly serverErrors: number;
  readonly p50Ms: number | null;
  readonly p95Ms: number | null;
}

export const ALL_TRAFFIC = 'all';
export const NO_ROUTE = 'none';

/** Proxies count by object, and not by rule. */
export function trafficKey({ kind, namespace, name }: RouteRow['object']): string {
  return `${kind} ${namespace}/${name}`;
}

/** Undefined for `ALL_TRAFFIC` and `NO_ROUTE`. */
export function namespaceOfKey(key: string): string | undefined {
  return / (.*)\//.exec(key)?.[1];
}

/** Of a proxy or a `TrafficSource`. One that is run by hand goes by an address, and no pod's name has a colon. */
export function isHandRun({ name }: { readonly name: string }): boolean {
  return name.includes(':');
}

export interface TrafficNow {
  /** By `trafficKey`, `ALL_TRAFFIC` and `NO_ROUTE`, where not zero. Left out if no proxy is read. */
  readonly rates?: Readonly<Record<string, Rates>>;
  /** The fleets of which no proxy is read. That their routes have no `rates` means nothing. */
  readonly uncounted: readonly RouteRow['fleet'][];
  readonly unwell: readonly UnwellEndpoint[];
}

export interface Plots {
  /** How far back the history goes once it is full. */
  readonly spanMs: number;
  readonly timesMs: readonly number[];
  /** For each time, or null if no proxy could be read then. */
  readonly series: Readonly<Record<string, readonly (Rates | null)[]>>;
}
