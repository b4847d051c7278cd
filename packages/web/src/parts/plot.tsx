import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Plots, Rates } from '../api.ts';
import { clockTime, duration, figure, percent, UNKNOWN } from '../words.ts';

/** Paths are drawn in a square of this size, which is stretched to fit. */
const SIZE = 100;
/** A young plot shows this part of the whole span, and widens as it fills. */
const LEAST_SPAN = 0.2;

interface Line {
  readonly label: string;
  readonly tone: 'accent' | 'bad' | 'warn' | 'muted';
  readonly of: (rates: Rates) => number | null;
}

interface Chart {
  readonly title: string;
  /** The axis reaches at least this, so that next to nothing does not fill the plot. */
  readonly leastTop: number;
  readonly format: (value: number) => string;
  readonly lines: readonly Line[];
}

const share = (part: number, whole: number): number => (whole > 0 ? part / whole : 0);

const CHARTS: readonly Chart[] = [
  {
    title: 'Requests',
    leastTop: 1,
    format: (value) => `${figure(value)}/s`,
    lines: [{ label: '', tone: 'accent', of: (rates) => rates.requests }],
  },
  {
    title: 'Errors',
    leastTop: 0.01,
    format: percent,
    lines: [
      { label: '5xx', tone: 'bad', of: (rates) => share(rates.serverErrors, rates.requests) },
      { label: '4xx', tone: 'warn', of: (rates) => share(rates.clientErrors, rates.requests) },
    ],
  },
  {
    title: 'Latency',
    leastTop: 1,
    format: duration,
    lines: [
      { label: 'p95', tone: 'accent', of: (rates) => rates.p95Ms },
      { label: 'p50', tone: 'muted', of: (rates) => rates.p50Ms },
    ],
  },
];

/** The next of 1, 2, 5, 10 and so on. */
function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((step) => step * power >= value) ?? 10);
}

function timeAxis({ timesMs, spanMs }: Plots): { spanMs: number; xs: number[] } {
  const end = timesMs.at(-1) ?? 0;
  const shownMs = Math.max(end - (timesMs[0] ?? 0), LEAST_SPAN * spanMs);
  return { spanMs: shownMs, xs: timesMs.map((time) => SIZE * (1 - (end - time) / shownMs)) };
}

interface TraceProps {
  readonly xs: readonly number[];
  readonly values: readonly (number | null)[];
  readonly top: number;
  readonly tone: Line['tone'];
}

/** A line with a tint below it, broken wherever the value is not known. */
function Trace({ xs, values, top, tone }: TraceProps): JSX.Element {
  const runs: { x: string; y: string }[][] = [[]];
  for (const [index, value] of values.entries()) {
    if (value === null) runs.push([]);
    else
      runs
        .at(-1)
        ?.push({ x: (xs[index] ?? 0).toFixed(2), y: (SIZE * (1 - value / top)).toFixed(2) });
  }
  const drawn = runs.filter(({ length }) => length > 0);
  const through = (run: (typeof runs)[number]): string =>
    `M${run.map(({ x, y }) => `${x} ${y}`).join('L')}h0`;
  return (
    <g class={tone}>
      <path
        class="area"
        d={drawn.map((run) => `${through(run)}V${SIZE}H${run[0]?.x ?? 0}Z`).join('')}
      />
      <path class="line" d={drawn.map(through).join('')} />
    </g>
  );
}

interface PlotsProps {
  readonly plots: Plots;
  /** A key of `plots.series`. */
  readonly of: string;
}

/** Rate, errors and latency. Pointing at a moment in one shows its values in all three. */
export function TrafficPlots({ plots, of }: PlotsProps): JSX.Element {
  const [pointer, setPointer] = useState<number>();
  const series = plots.series[of] ?? [];
  const { xs, spanMs } = timeAxis(plots);
  const pointed = pointer === undefined ? -1 : xs.findIndex((x) => x >= pointer);
  const shown = series.at(pointed);
  const point = (event: PointerEvent): void => {
    const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
    setPointer((SIZE * (event.clientX - left)) / width);
  };

  function draw({ title, leastTop, format, lines }: Chart): JSX.Element {
    const values = lines.map((line) => series.map((rates) => rates && line.of(rates)));
    const top = roundUp(Math.max(leastTop, ...values.flat().map((value) => value ?? 0)));
    return (
      <figure class="plot" key={title} aria-label={title}>
        <figcaption>
          <span class="title">{title}</span>
          {lines.map((line) => {
            const value = shown ? line.of(shown) : null;
            return (
              <span class="reading" key={line.label}>
                {line.label && <small class={line.tone}>{line.label}</small>}
                {value === null ? UNKNOWN : format(value)}
              </span>
            );
          })}
        </figcaption>
        <div class="axis">{format(top)}</div>
        <svg
          viewBox={`0 0 ${SIZE} ${SIZE}`}
          preserveAspectRatio="none"
          aria-hidden="true"
          onPointerMove={point}
          onPointerLeave={() => setPointer(undefined)}
        >
          <path class="grid" d={`M0 0H${SIZE}M0 ${SIZE / 2}H${SIZE}M0 ${SIZE}H${SIZE}`} />
          {lines
            .map(({ label, tone }, index) => {
              const own = values[index] ?? [];
              // A red line along the floor would look like trouble where there is none.
              const isShown = tone === 'accent' || own.some(Boolean);
              return isShown && <Trace key={label} xs={xs} values={own} top={top} tone={tone} />;
            })
            .reverse()}
          {pointed >= 0 && <path class="cursor" d={`M${xs[pointed] ?? 0} 0V${SIZE}`} />}
        </svg>
        <div class="axis">
          <span>{duration(Math.round(spanMs / 1000) * 1000)} ago</span>
          <span>{pointed >= 0 ? clockTime(plots.timesMs[pointed] ?? 0) : 'now'}</span>
        </div>
      </figure>
    );
  }

  return <div class="plots">{CHARTS.map(draw)}</div>;
}

/** Requests, and among them the 5xx, at the size of a table's cell. */
export function Sparkline({ plots, of }: PlotsProps): JSX.Element | null {
  const series = plots.series[of] ?? [];
  const top = Math.max(0, ...series.map((rates) => rates?.requests ?? 0));
  if (top === 0) return null;
  const { xs } = timeAxis(plots);
  const errors = series.map((rates) => (rates?.serverErrors ? rates.serverErrors : null));
  return (
    <svg class="sparkline" viewBox={`0 0 ${SIZE} ${SIZE}`} preserveAspectRatio="none" aria-hidden>
      <Trace xs={xs} values={series.map((one) => one && one.requests)} top={top} tone="accent" />
      <Trace xs={xs} values={errors} top={top} tone="bad" />
    </svg>
  );
}
