import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Rates, RouteSummary } from '../api.ts';
import { usePage } from '../data.ts';
import { useKeys } from '../keys.ts';
import { amend } from '../location.ts';
import { Empty, Filter, None, Prose, SearchBox, type ScreenProps } from '../parts/basics.tsx';
import { healthOf } from '../parts/route-facts.tsx';
import { gapsOf } from '../parts/traffic.tsx';
import { routeMatcher, textOf } from '../route-search.ts';
import { errorShare } from '../words.ts';
import { RouteDetails } from './route-details.tsx';
import { ratesOf, RouteTable, toneOf, type Live } from './route-table.tsx';

/** The highest first. */
const MEASURES = new Map<string | undefined, (rates: Rates) => number>([
  ['rate', (rates) => rates.requests],
  ['errors', errorShare],
  ['latency', (rates) => rates.p95Ms ?? 0],
]);

const BY_OBJECT = 'Traffic is counted for each object, so its rules show the same figures.';

const alphabet = new Intl.Collator('en', { numeric: true });

function indexed(rows: readonly RouteSummary[]): { row: RouteSummary; text: string }[] {
  return rows
    .map((row) => ({ row, text: textOf(row) }))
    .sort(
      ({ row: a }, { row: b }) =>
        alphabet.compare(a.hosts[0] ?? '', b.hosts[0] ?? '') ||
        alphabet.compare(a.matches[0]?.path ?? '', b.matches[0]?.path ?? ''),
    );
}

export function Routes({ state, query }: ScreenProps): JSX.Element {
  const { q, show, sort, route: chosen } = query;
  const { value: all } = usePage('routes', state.revision);
  const { value: traffic } = usePage('traffic', state);
  const index = useMemo(() => indexed(all ?? []), [all]);
  const live: Live = useMemo(
    () => ({
      rates: traffic?.rates,
      uncounted: traffic?.uncounted ?? [],
      health: healthOf(traffic?.unwell),
    }),
    [traffic],
  );

  const { found, troubled, busy, shown } = useMemo(() => {
    const matches = routeMatcher(q);
    const found = index.filter(({ row, text }) => matches(row, text)).map(({ row }) => row);
    const troubled = found.filter((row) => toneOf(row, live) !== 'good');
    const busy = found.filter((row) => ratesOf(row, live));
    const measure = MEASURES.get(sort);
    // Unless a column is chosen, what is failing now comes first, and then what is broken.
    const weightOf = (row: RouteSummary): number => {
      const rates = ratesOf(row, live);
      if (measure) return rates ? measure(rates) : -1;
      const tone = toneOf(row, live);
      return (
        ['good', 'warn', 'bad'].indexOf(tone) + Number(tone === 'bad' && !!rates?.serverErrors)
      );
    };
    const kept = show === 'troubled' ? troubled : show === 'busy' ? busy : found;
    const shown = kept
      .map((row) => ({ row, weight: weightOf(row) }))
      .sort((a, b) => b.weight - a.weight)
      .map(({ row }) => row);
    return { found, troubled, busy, shown };
  }, [index, live, q, show, sort]);

  const step = (by: number) => (): void => {
    const next = shown[Math.max(0, shown.findIndex(({ id }) => id === chosen) + by)];
    if (next) amend({ route: next.id });
  };
  const close = (): void => amend({ route: undefined });
  useKeys({ ArrowDown: step(1), j: step(1), ArrowUp: step(-1), k: step(-1), Escape: close });

  return (
    <>
      <div class="listing">
        <div class="tools">
          <SearchBox
            label="Search hosts, paths, headers, objects, policies, or paste a URL"
            value={q}
          />
          <Filter
            value={show}
            choices={[
              [undefined, 'All', found.length],
              ['troubled', 'In trouble', troubled.length],
              ['busy', 'With traffic', busy.length],
            ]}
          />
        </div>
        <section class="card">
          {all?.length === 0 && (
            <None title="No routes" state={state}>
              The rules of Ingresses and of Gateway API routes appear here once a fleet takes them.
            </None>
          )}
          {index.length > 0 && shown.length === 0 && <Empty title="No route matches" />}
          {shown.length > 0 && <RouteTable query={query} rows={shown} live={live} />}
        </section>
        {shown.length > 0 && (
          <small class="muted">
            <Prose text={[...(live.rates ? [BY_OBJECT] : []), ...gapsOf(state)].join(' ')} />
          </small>
        )}
      </div>
      {chosen && <RouteDetails state={state} id={chosen} live={live} onClose={close} />}
    </>
  );
}
