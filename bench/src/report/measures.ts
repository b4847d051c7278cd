// What the tables show of each scenario's result, and the targets.
import { KINDS, type Scenario } from '../options.ts';
import type { Result } from '../results.ts';
import { drift } from '../statistics.ts';
import { change, duration, mebibytes, whole } from './units.ts';

/** Gives one of a result's values, or NaN. */
type Read = (name: string) => number;

export interface Target {
  readonly text: string;
  /** It applies at this size only. */
  readonly routes: number;
  met(read: Read, result: Result): boolean;
}

export interface Measure {
  readonly label: string;
  readonly scenario: Scenario;
  show(read: Read, result: Result): string;
  readonly target?: Target;
  /** What the scenario's size counts, if not objects of its kind. */
  readonly unit?: string;
}

const ROUTES = 5000;
const MOST_DRIFT = 0.05;

function target(text: string, met: Target['met'], routes = ROUTES): Target {
  return { text, met, routes };
}

function time(
  label: string,
  scenario: Scenario,
  name: string,
  most?: number,
  routes?: number,
): Measure {
  return {
    label,
    scenario,
    show: (read) => duration(read(name)),
    target: most ? target(duration(most), (read) => read(name) <= most, routes) : undefined,
  };
}

/** A p99 takes 100 samples; with fewer, their number is shown instead. */
function spread(clock: string): Measure['show'] {
  return (read) => {
    const samples = read('samples');
    const tail = samples < 100 ? `${samples} samples` : `p99 ${duration(read(`${clock}.p99`))}`;
    return `${duration(read(`${clock}.median`))} (${tail})`;
  };
}

/** By both clocks, each held to the same target. */
function newRoute(label: string, scenario: Scenario, allowance: number, routes: number): Measure[] {
  const [median, p99] = [5 * allowance, 50 * allowance];
  return Object.entries({ created: 'creation', sent: 'its POST' }).map(([clock, start]) => ({
    label: `${label}, from ${start}`,
    scenario,
    show: spread(clock),
    target: target(
      `${median} ms (p99 ${p99} ms)`,
      (read) => read(`${clock}.median`) <= median && read(`${clock}.p99`) <= p99,
      routes,
    ),
  }));
}

function memory(label: string, scenario: Scenario, way: 'rss' | 'peak', judged = false): Measure {
  const proxy = (read: Read): number => read(`agent.${way}`) + read(`HAProxy.${way}`);
  const within = (read: Read): boolean => read(`manager.${way}`) <= 120 && proxy(read) <= 180;
  return {
    label: way === 'rss' ? label : `${label}, at its peak`,
    scenario,
    show: (read, { contender }) =>
      contender === 'Holdfast'
        ? `${whole(read(`manager.${way}`))}; ${whole(read(`agent.${way}`))} + ${mebibytes(read(`HAProxy.${way}`))}`
        : mebibytes(read(`${contender}.${way}`)),
    target: judged ? target('120; 180 MiB', within) : undefined,
  };
}

function drifts({ series = {} }: Result): number[] {
  const { manager = [], agent = [], HAProxy = [] } = series;
  return [manager, agent.map((resident, at) => resident + (HAProxy[at] ?? NaN))].map(drift);
}

function share(read: Read): string {
  const [median, least, most] = ['share', 'share.least', 'share.most'].map((name) =>
    read(name).toFixed(2),
  );
  return `${median} (${least}–${most})`;
}

function failures(read: Read): string {
  return `${whole(read('failed'))} of ${whole(read('sent'))} requests failed`;
}

export const MEASURES: readonly Measure[] = [
  ...newRoute('New route', 'new-route', 1, ROUTES),
  ...newRoute('New route at ten times the size', 'tenfold', 2, 10 * ROUTES),
  ...newRoute('New route in endpoint churn', 'churn', 2, ROUTES),
  time('CPU per new route and Service', 'cpu', 'each', 10),
  time("Editing a Gateway's RoutePolicy, until live", 'policy', 'edit', 50),
  time("Editing a Gateway's RoutePolicy, p99", 'policy', 'edit.p99'),
  time('A new RoutePolicy on a Gateway, until every route has answered', 'policy', 'attach'),
  ...KINDS.map((kind): Measure => ({
    label: `Dry run of an ${kind} through the webhook`,
    scenario: 'webhook',
    show: spread(kind),
    target: target('p99 100 ms', (read) => read(`${kind}.p99`) <= 100),
    unit: 'of each kind',
  })),
  {
    label: 'Throughput kept with scraping, and tracing at 1%',
    scenario: 'tracing',
    show: share,
    target: target('0.95', (read) => read('share') >= 0.95, 1000),
  },
  {
    ...time('Cold start to all routes served', 'cold-start', 'start'),
    target: target(
      '2 s; 2.5 s for HTTPRoutes',
      (read, { kind }) => read('start') <= (kind === 'Ingress' ? 2000 : 2500),
    ),
  },
  time('Cold start at ten times the size', 'tenfold', 'start', 14_000, 10 * ROUTES),
  time('A certificate each: cold start', 'certificates', 'start', 3000, 2000),
  time('A new proxy under a running leader, until Ready', 'new-proxy', 'start', 1000),
  ...[
    time('One Ingress with 4,096 allowed addresses, until live', 'large-ingress', 'live', 2000),
    time('Editing that allow-list, until live', 'large-ingress', 'edit'),
    {
      label: 'Editing that allow-list, config entries sent',
      scenario: 'large-ingress',
      show: (read) => whole(read('entries')),
      target: target('1', (read) => read('entries') === 1),
    } satisfies Measure,
  ].map((measure) => ({ ...measure, unit: 'paths' })),
  memory('Memory after a start', 'cold-start', 'rss', true),
  memory('Memory after growing', 'growth', 'rss', true),
  {
    label: 'Memory drift in churn',
    scenario: 'soak',
    show: (read, result) => `${drifts(result).map(change).join('; ')} in ${read('minutes')} min`,
    target: target(
      `${change(MOST_DRIFT)} in an hour`,
      (read, result) => read('minutes') >= 60 && drifts(result).every((d) => d <= MOST_DRIFT),
    ),
  },
  {
    label: 'Reloads while growing from none',
    scenario: 'growth',
    show: (read) => `${read('reloads')}; ${failures(read)}`,
    target: target('8; none', (read) => read('reloads') <= 8 && read('failed') === 0),
  },

  {
    label: 'Latency at 1,000 requests a second',
    scenario: 'latency',
    show: (read) => `${duration(read('median'))} (p99 ${duration(read('p99'))})`,
  },
  {
    label: "A bare HAProxy's latency beside it",
    scenario: 'latency',
    show: (read) => `${duration(read('bare.median'))} (p99 ${duration(read('bare.p99'))})`,
  },
  { label: "The API server's part of a POST", scenario: 'new-route', show: spread('write') },
  {
    label: 'Endpoint changes reached in churn',
    scenario: 'churn',
    show: (read) => `${whole(read('rate'))}/s`,
  },
  {
    label: 'Churn reached in the memory run',
    scenario: 'soak',
    show: (read) =>
      `${whole(read('endpointRate'))} endpoints and ${whole(read('routeRate'))} routes/s; ${failures(read)}`,
  },
  memory('Memory in a start', 'cold-start', 'peak'),
  memory('Memory at ten times the size', 'tenfold', 'rss'),
  memory('Memory at ten times the size', 'tenfold', 'peak'),
  time('A certificate each: rotating one', 'certificates', 'rotation'),
  memory('A certificate each: memory', 'certificates', 'rss'),
  {
    label: 'New route on many proxies, from creation',
    scenario: 'fan-out',
    show: (read, result) => `${spread('created')(read, result)} on ${read('proxies')}`,
  },
  { label: 'Throughput kept with every request logged', scenario: 'access-log', show: share },
  ...[
    time('ListenerSets: first start', 'listener-sets', 'start'),
    time('ListenerSets: one more, from its creation', 'listener-sets', 'added'),
  ].map((measure) => ({ ...measure, unit: 'ListenerSets' })),
  time('Failover after SIGTERM', 'failover', 'SIGTERM'),
  time('Failover after SIGKILL', 'failover', 'SIGKILL'),
  ...['auto', 'watch', 'poll'].map((mode): Measure => ({
    label: `API requests a minute at rest, \`${mode}\``,
    scenario: 'at-rest',
    show: (read) => `${whole(read(mode))} (${whole(read(`${mode}.lease`))} for the Lease)`,
  })),
  time('First start: all served', 'status', 'start'),
  time('First start: all with status', 'status', 'withStatus'),
  time('CRD Established to its first route served', 'crd', 'served'),
  time('`holdfast check` on a file', 'check', 'took'),
];

export function reader({ values = {} }: Result): Read {
  return (name) => values[name] ?? NaN;
}
