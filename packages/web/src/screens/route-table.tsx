// Draws only the rows in sight, so that thousands cost no more than a screenful.
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { trafficKey, type Plots, type Rates, type RouteSummary, type TrafficNow } from '../api.ts';
import { usePage } from '../data.ts';
import { amend, type Query } from '../location.ts';
import { Badge, Status } from '../parts/basics.tsx';
import { Sparkline } from '../parts/plot.tsx';
import { servicePort, type Health } from '../parts/route-facts.tsx';
import {
  describeObject,
  duration,
  errorShare,
  figure,
  ownAnswer,
  percent,
  qualifiedName,
  UNKNOWN,
} from '../words.ts';

/** As `.route` has it in screens.css. */
const ROW_HEIGHT = 46;
const SPARE_ROWS = 4;
/** Of 5xx among the responses, above which a route counts as failing. */
const FAILING_SHARE = 0.05;

const STANDINGS = { good: 'Served', warn: 'Served, with a problem', bad: 'Failing' } as const;

export interface Live extends Pick<TrafficNow, 'rates' | 'uncounted'> {
  readonly health: Health;
}

function isCounted({ action, fleet }: RouteSummary, { rates, uncounted }: Live): boolean {
  return rates !== undefined && action !== 'stream' && !uncounted.includes(fleet);
}

/** Undefined if the row has no traffic, or if that is not known. */
export function ratesOf(row: RouteSummary, live: Live): Rates | undefined {
  return isCounted(row, live) ? live.rates?.[trafficKey(row.object)] : undefined;
}

function unwellOf({ backends }: RouteSummary, health: Health): number {
  return backends.reduce(
    (sum, { service }) => sum + ((service && health.get(servicePort(service))?.size) ?? 0),
    0,
  );
}

export function toneOf(row: RouteSummary, live: Live): keyof typeof STANDINGS {
  const own = ratesOf(row, live);
  const lacksEndpoints = row.endpointsKnown && row.backends.some((one) => one.readyEndpoints === 0);
  if (row.closed || lacksEndpoints || (own && errorShare(own) > FAILING_SHARE)) return 'bad';
  return row.severity || unwellOf(row, live.health) > 0 ? 'warn' : 'good';
}

function areTwins(row: RouteSummary, other: RouteSummary | undefined): boolean {
  const looks = ({ object, hosts, matches }: RouteSummary): string =>
    [describeObject(object), hosts[0], matches[0]?.path].join();
  return other !== undefined && looks(row) === looks(other);
}

const andMore = ({ length }: readonly unknown[]): string => (length > 1 ? ` +${length - 1}` : '');

function Destination({ row, health }: { row: RouteSummary; health: Health }): JSX.Element {
  const { backends, closed } = row;
  if (closed) return <Badge tone="bad">{ownAnswer(row)}</Badge>;
  const service = backends.find((backend) => backend.service)?.service;
  if (!service) return <p class="muted">{ownAnswer(row)}</p>;
  const ready = backends.reduce((sum, { readyEndpoints }) => sum + readyEndpoints, 0);
  const unwell = unwellOf(row, health);
  const failing = backends.reduce(
    (sum, one) => sum + (one.readyEndpoints > 0 ? 0 : one.percent),
    0,
  );
  return (
    <>
      <p>
        {servicePort(service)}
        <span class="muted">{andMore(backends)}</span>
      </p>
      {row.endpointsKnown ? (
        <small class={failing + unwell > 0 ? 'bad' : 'muted'}>
          {ready > 0 ? `${ready} ready` : 'no ready endpoints'}
          {unwell > 0 && `, ${unwell} left out`}
          {ready > 0 && failing > 0 && `, none for ${figure(failing)}%`}
        </small>
      ) : (
        <small class="muted">endpoints not in the files</small>
      )}
    </>
  );
}

interface RowProps {
  readonly row: RouteSummary;
  readonly index: number;
  readonly isChosen: boolean;
  /** A row next to it has the same object, host and path, so only its match tells them apart. */
  readonly hasTwin: boolean;
  readonly live: Live;
  readonly plots: Plots | undefined;
}

function Row({ row, index, isChosen, hasTwin, live, plots }: RowProps): JSX.Element {
  const { id, hosts, matches, object, listeners, fleet, policies, canary } = row;
  const rates = ratesOf(row, live);
  const tone = toneOf(row, live);
  const [match] = matches;
  return (
    <div
      class="route"
      role="row"
      id={`row-${index}`}
      aria-rowindex={index + 2}
      aria-selected={isChosen}
      style={{ top: `${index * ROW_HEIGHT}px` }}
      onClick={() => amend({ route: id })}
    >
      <div role="gridcell" title={STANDINGS[tone]}>
        <Status tone={tone}>
          <span class="unseen">{STANDINGS[tone]}</span>
        </Status>
      </div>
      <div role="gridcell" title={[...hosts, ...matches.map(({ words }) => words)].join('\n')}>
        <p>
          <strong>{hosts[0]}</strong>
          <span class="muted">{andMore(hosts)}</span> <span class="mono">{match?.path}</span>
          <span class="muted">
            {match && match.pathType !== 'prefix' && ` ${match.pathType}`}
            {andMore(matches)}
            {canary && ` with canary ${qualifiedName(canary)}`}
          </span>
        </p>
        <small class="muted">{hasTwin ? match?.words : describeObject(object)}</small>
      </div>
      <div role="gridcell" class="optional">
        <p>{listeners.join(', ')}</p>
        <small class="muted">{fleet}</small>
      </div>
      <div role="gridcell" class="optional" title={policies.join(', ')}>
        <p class="muted">{policies.join(', ')}</p>
      </div>
      <div role="gridcell">
        <Destination row={row} health={live.health} />
      </div>
      <div role="gridcell" class="optional">
        {plots && isCounted(row, live) && <Sparkline plots={plots} of={trafficKey(object)} />}
      </div>
      <div role="gridcell" class={`figure ${rates ? '' : 'muted'}`}>
        {isCounted(row, live) ? figure(rates?.requests ?? 0) : UNKNOWN}
      </div>
      <div role="gridcell" class={`figure ${rates?.serverErrors ? 'bad' : 'muted'}`}>
        {rates ? percent(errorShare(rates)) : UNKNOWN}
      </div>
      <div role="gridcell" class={`figure ${rates ? '' : 'muted'}`}>
        {duration(rates?.p95Ms)}
      </div>
    </div>
  );
}

function Headings({ sort }: { readonly sort: string | undefined }): JSX.Element {
  const sortable = Object.entries({ rate: 'Req/s', errors: '5xx', latency: 'p95' });
  return (
    <div class="route headings" role="row" aria-rowindex={1}>
      <div role="columnheader" aria-label="State" />
      <div role="columnheader">Host and path</div>
      <div role="columnheader" class="optional">
        Listener
      </div>
      <div role="columnheader" class="optional">
        Policies
      </div>
      <div role="columnheader">Backends</div>
      <div role="columnheader" class="optional">
        Traffic
      </div>
      {sortable.map(([by, label]) => (
        <div
          role="columnheader"
          class="figure"
          key={by}
          aria-sort={by === sort ? 'descending' : undefined}
        >
          <button onClick={() => amend({ sort: by === sort ? undefined : by })}>
            {by === sort && '↓ '}
            {label}
          </button>
        </div>
      ))}
    </div>
  );
}

interface TableProps {
  readonly query: Query;
  readonly rows: readonly RouteSummary[];
  readonly live: Live;
}

export function RouteTable({ query, rows, live }: TableProps): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const [topRow, setTopRow] = useState(0);
  const fitting = Math.ceil(innerHeight / ROW_HEIGHT);
  const first = Math.max(0, Math.min(topRow, rows.length - fitting) - SPARE_ROWS);
  const inSight = rows.slice(first, first + fitting + 2 * SPARE_ROWS);
  const chosen = rows.findIndex(({ id }) => id === query.route);

  const keys = live.rates ? new Set(inSight.map(({ object }) => trafficKey(object))) : [];
  const asked = [...keys].map((key) => ['key', key] as const);
  const { value: plots } = usePage('plots', live.rates && live, asked);

  useLayoutEffect(() => scroller.current?.scrollTo(0, 0), [query.q, query.show, query.sort]);
  // Only when another route is chosen: new figures must not move the table under the reader.
  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box || chosen < 0) return;
    const lowest = (chosen + 2) * ROW_HEIGHT - box.clientHeight;
    box.scrollTop = Math.min(Math.max(box.scrollTop, lowest), chosen * ROW_HEIGHT);
  }, [query.route]);

  return (
    <div
      class="grid"
      role="grid"
      aria-label="Routes"
      aria-rowcount={rows.length + 1}
      aria-activedescendant={chosen < 0 ? undefined : `row-${chosen}`}
      tabIndex={0}
      ref={scroller}
      onScroll={({ currentTarget }) => setTopRow(Math.floor(currentTarget.scrollTop / ROW_HEIGHT))}
    >
      <Headings sort={query.sort} />
      <div role="rowgroup" style={{ height: `${rows.length * ROW_HEIGHT}px` }}>
        {inSight.map((row, offset) => (
          <Row
            key={row.id}
            row={row}
            index={first + offset}
            isChosen={first + offset === chosen}
            hasTwin={[-1, 1].some((by) => areTwins(row, rows[first + offset + by]))}
            live={live}
            plots={plots}
          />
        ))}
      </div>
    </div>
  );
}
