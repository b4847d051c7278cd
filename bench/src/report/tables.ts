import { CONTENDERS, KINDS } from '../options.ts';
import type { Result, Results } from '../results.ts';
import { MEASURES, reader, type Measure } from './measures.ts';
import { throughputRows, type ThroughputRow } from './throughput.ts';
import { UDP_COLUMNS } from './udp.ts';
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
        among: `${whole(routes)} ${measure.unit ?? (kind === 'Ingress' ? 'Ingresses' : 'HTTPRoutes')}`,
        judged: measure.target?.routes === routes,
        holdfast: here.find(({ contender }) => contender === 'Holdfast'),
        traefik: here.find(({ contender }) => contender === 'Traefik'),
      };
    }),
  );
}

function cell(measure: Pick<Measure, 'show'>, result: Result | undefined): string {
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

const SHARE: Pick<Measure, 'show'> = {
  show: (read) =>
    `${read('share').toFixed(2)} (${read('share.least').toFixed(2)}–${read('share.most').toFixed(2)})`,
};

function throughputCells({ label, routes, hosts, target, results }: ThroughputRow): string[] {
  const own = CONTENDERS.map((name) => results.find(({ contender }) => contender === name));
  const [holdfast] = own;
  const { values } = own.find((result) => result?.values) ?? {};
  const read = (name: string): number => values?.[name] ?? NaN;
  const share = holdfast?.values?.share ?? NaN;
  // A third decimal shows why 0.596, which prints as 0.60, misses a target of 0.60.
  const missed = `**missed**${share.toFixed(2) === target?.toFixed(2) ? ` (${share.toFixed(3)})` : ''}`;
  return [
    label,
    hosts ? `${whole(routes)}; ${whole(hosts)}` : whole(routes),
    ...own.map((result) => cell(SHARE, result)),
    target?.toFixed(2) ?? '',
    target && holdfast ? (share >= target ? 'met' : missed) : '',
    values ? `${read('bare.microseconds').toFixed(1)} µs` : '',
    values ? `${whole(100 * read('busy'))}%` : '',
  ];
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
  const versions = [...new Set(results.map(({ software }) => software))].sort();
  const letter = (software: string): string => String.fromCharCode(65 + versions.indexOf(software));
  /** One letter, or one for each figure if they were measured with different versions. */
  const letters = (shown: readonly (Result | undefined)[]): string => {
    const each = shown.flatMap((result) => (result ? letter(result.software) : []));
    return new Set(each).size > 1 ? each.join(', ') : (each[0] ?? '');
  };
  const lettersOf = ({ holdfast, traefik }: Row): string => letters([holdfast, traefik]);
  return {
    machine: `${machine}.`,
    versions: markdown(
      ['Versions', 'Measured with'],
      versions.map((software) => [letter(software), software]),
    ),
    throughput: markdown(
      [
        'Case',
        'Routes; hosts asked',
        ...CONTENDERS,
        'Target',
        '',
        'Bare HAProxy',
        'Core used',
        'Versions',
      ],
      throughputRows(results).map((row) => [
        ...throughputCells(row),
        letters(CONTENDERS.map((name) => row.results.find(({ contender }) => contender === name))),
      ]),
    ),
    udp: markdown(
      ['Contender', ...UDP_COLUMNS.map(({ label }) => label), 'Versions'],
      results
        .filter(({ scenario }) => scenario === 'udp')
        .map((result) => [
          result.contender,
          ...UDP_COLUMNS.map((column) => cell(column, result)),
          letters([result]),
        ]),
    ),
    targets: markdown(
      [...heading, 'Target', '', 'Versions'],
      rows
        .filter(({ judged }) => judged)
        .map((row) => [
          ...figures(row),
          row.measure.target?.text ?? '',
          verdict(row),
          lettersOf(row),
        ]),
    ),
    others: markdown(
      [...heading, 'Versions'],
      rows.filter(({ judged }) => !judged).map((row) => [...figures(row), lettersOf(row)]),
    ),
  };
}
