import { KINDS } from '../options.ts';
import type { Result, Results } from '../results.ts';
import { MEASURES, reader, type Measure } from './measures.ts';
import { duration, whole } from './units.ts';

/** One measure among one set of routes. */
interface Row {
  readonly measure: Measure;
  readonly among: string;
  readonly judged: boolean;
  readonly holdfast: Result | undefined;
  readonly traefik: Result | undefined;
}

function rowsOf(measure: Measure, results: readonly Result[]): Row[] {
  const own = results.filter(({ scenario }) => scenario === measure.scenario);
  const sizes = [...new Set(own.map(({ routes }) => routes))].sort((a, b) => a - b);
  return sizes.flatMap((routes) =>
    KINDS.flatMap((kind) => {
      const here = own.filter((result) => result.kind === kind && result.routes === routes);
      if (here.length === 0) return [];
      return {
        measure,
        among: `${whole(routes)} ${kind === 'Ingress' ? 'Ingresses' : 'HTTPRoutes'}`,
        judged: measure.target?.routes === routes,
        holdfast: here.find(({ contender }) => contender === 'Holdfast'),
        traefik: here.find(({ contender }) => contender === 'Traefik'),
      };
    }),
  );
}

function cell(measure: Measure, result: Result | undefined): string {
  if (!result) return '';
  if (result.notWithin) return `not within ${duration(result.notWithin)}`;
  return result.values ? measure.show(reader(result), result) : 'failed';
}

function figures({ measure, among, holdfast, traefik }: Row): string[] {
  return [measure.label, among, cell(measure, holdfast), cell(measure, traefik)];
}

function verdict({ measure, holdfast }: Row): string {
  if (!holdfast) return '';
  return holdfast.values && measure.target?.met(reader(holdfast), holdfast) ? 'met' : '**missed**';
}

/** The ceiling's own figures, and how near each proxy came to using its whole core. */
function ceilingRows(results: readonly Result[]): string[][] {
  const scenarios = new Set(MEASURES.map(({ scenario }) => scenario));
  return [...scenarios].flatMap((scenario) => {
    const raced = results.filter((r) => r.scenario === scenario && r.values?.['ceiling.busy']);
    const [first] = raced;
    if (!first) return [];
    const read = reader(first);
    const busy = (share: number): string => `${whole(100 * share)}%`;
    const own = (name: string): string => {
      const result = raced.find(({ contender }) => contender === name);
      return result ? busy(reader(result)('busy')) : '';
    };
    const ceiling = [`${whole(read('ceiling.perSecond'))}/s`, busy(read('ceiling.busy'))];
    return [[`\`${scenario}\``, ...ceiling, own('Holdfast'), own('Traefik')]];
  });
}

function markdown(heading: readonly string[], body: readonly string[][]): string {
  if (body.length === 0) return '';
  const lines = [heading, heading.map(() => '---'), ...body];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** In Markdown, by the name of the place that each has on the page. */
export function tables({ machine, results }: Results): Record<string, string> {
  const rows = MEASURES.flatMap((measure) => rowsOf(measure, results));
  const heading = ['Measure', 'Among', 'Holdfast', 'Traefik'];
  return {
    machine: `${machine}.`,
    targets: markdown(
      [...heading, 'Target', ''],
      rows
        .filter(({ judged }) => judged)
        .map((row) => [...figures(row), row.measure.target?.text ?? '', verdict(row)]),
    ),
    others: markdown(heading, rows.filter(({ judged }) => !judged).map(figures)),
    ceiling: markdown(
      ['Load', 'Ceiling', 'Core used: ceiling', 'Holdfast', 'Traefik'],
      ceilingRows(results),
    ),
  };
}
