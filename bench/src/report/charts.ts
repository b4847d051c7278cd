import * as echarts from 'echarts';
import { CONTENDERS, CONTROLLERS, KINDS, type ContenderName, type Scenario } from '../options.ts';
import type { Result } from '../results.ts';
import { throughputRows } from './throughput.ts';
import { duration, whole } from './units.ts';

// Middle tones on no background, which read on a light page and on a dark one.
const INK = '#7d8590';
const RULE = { lineStyle: { color: INK, opacity: 0.25 } };
const COLOURS = ['#2f81f7', '#d9730d', '#2da44e'];
const COLOUR_OF = { Holdfast: COLOURS[0], Traefik: COLOURS[1], nginx: COLOURS[2], Prototype: INK };
const TEXT = { color: INK, fontSize: 13 };
const WIDTH = 760;
const HEIGHT_PER_FIGURE = 22;
const MARGINS = { top: 64, bottom: 40, right: 70 };

/** One value of one scenario, for each contender. */
interface Line {
  readonly label: string;
  readonly of: (contender: ContenderName) => number | undefined;
}

function render(title: string, height: number, option: echarts.EChartsOption): string {
  const chart = echarts.init(null, null, { renderer: 'svg', ssr: true, width: WIDTH, height });
  chart.setOption({
    animation: false,
    color: COLOURS,
    textStyle: { fontFamily: 'sans-serif' },
    title: { text: title, left: 0, top: 0, textStyle: { ...TEXT, fontSize: 15 } },
    legend: { left: 0, top: 28, itemGap: 24, textStyle: TEXT },
    ...option,
  });
  const svg = chart.renderToSVGString();
  chart.dispose();
  return `${svg}\n`;
}

/** A line for each kind that was measured, at the largest size. */
function lines(
  results: readonly Result[],
  label: string,
  scenario: Scenario,
  name: string,
): Line[] {
  const own = results.filter((result) => result.scenario === scenario && result.values);
  const routes = Math.max(...own.map((result) => result.routes));
  return KINDS.flatMap((kind) => {
    const here = own.filter((result) => result.kind === kind && result.routes === routes);
    const of: Line['of'] = (who) => here.find((r) => r.contender === who)?.values?.[name];
    return here.length > 0 ? { label: `${label}\n${whole(routes)} × ${kind}`, of } : [];
  });
}

/** Bars for a linear axis, and dots for a logarithmic one, on which a length would mean nothing. */
function comparison(
  title: string,
  rows: readonly Line[],
  scale: 'value' | 'log',
  format: (value: number) => string,
): string | undefined {
  if (rows.length === 0) return undefined;
  const label = { ...TEXT, show: true, position: 'right' } as const;
  const names: readonly ContenderName[] = scale === 'log' ? CONTROLLERS : CONTENDERS;
  const height = rows.length * names.length * HEIGHT_PER_FIGURE;
  return render(title, MARGINS.top + height + MARGINS.bottom, {
    grid: { ...MARGINS, left: 280 },
    xAxis: {
      type: scale,
      axisLabel: { ...TEXT, formatter: format },
      axisLine: { show: false },
      splitLine: RULE,
    },
    yAxis: {
      type: 'category',
      inverse: true,
      data: rows.map((row) => row.label),
      axisLabel: TEXT,
      axisLine: RULE,
      axisTick: { show: false },
      splitLine: { ...RULE, show: scale === 'log' },
    },
    series: names.map((name, index) => ({
      name,
      color: COLOUR_OF[name],
      ...(scale === 'log' ? { type: 'scatter', symbolSize: 12 } : { type: 'bar' }),
      data: rows.map(({ of }) => {
        const value = of(name);
        if (value === undefined) return '-';
        // Two dots may lie close together, so their labels go to opposite sides.
        const isLess = value < (of(names[1 - index] ?? name) ?? -Infinity);
        const position = scale === 'log' && isLess ? 'left' : 'right';
        return { value, label: { ...label, position, formatter: format(value) } };
      }),
    })),
  });
}

function memory(results: readonly Result[]): string | undefined {
  const { series, values, routes } = results.find(({ scenario }) => scenario === 'soak') ?? {};
  const minutes = values?.minutes;
  if (!series || !minutes || !routes) return undefined;
  const axis = (unit: string): object => ({
    type: 'value',
    axisLabel: { ...TEXT, formatter: `{value} ${unit}` },
    axisLine: RULE,
    splitLine: RULE,
  });
  return render(`VmRSS in churn, among ${whole(routes)} routes`, 320, {
    grid: { ...MARGINS, left: 70 },
    xAxis: { ...axis('min'), max: minutes },
    yAxis: axis('MiB'),
    series: Object.entries(series).map(([name, readings]) => ({
      name,
      type: 'line',
      symbol: 'none',
      data: readings.map((resident, at) => [((at + 1) * minutes) / readings.length, resident]),
    })),
  });
}

/** As SVG, by name. A chart with nothing to show is undefined. */
export function charts(results: readonly Result[]): Record<string, string | undefined> {
  const times = [
    ...lines(results, 'New route, from its POST', 'new-route', 'sent.median'),
    ...lines(results, 'CPU per new route', 'cpu', 'each'),
    ...lines(results, 'Cold start', 'cold-start', 'start'),
  ];
  const ratios = throughputRows(results).map((row): Line => ({
    label: `${row.label}\n${whole(row.hosts ?? 0)} of ${whole(row.routes)} hosts${row.target ? `, target ${row.target.toFixed(2)}` : ''}`,
    of: (who) => row.results.find(({ contender }) => contender === who)?.values?.share,
  }));
  return {
    times: comparison('Time, on a logarithmic scale: less is better', times, 'log', duration),
    throughput: comparison(
      "Requests per CPU second, as a share of a bare HAProxy's",
      ratios,
      'value',
      (ratio) => ratio.toFixed(2),
    ),
    memory: memory(results),
  };
}
