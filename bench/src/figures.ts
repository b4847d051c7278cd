export interface Figure {
  readonly measure: string;
  readonly value: string;
}

export interface Row extends Figure {
  readonly kind: string;
  readonly routes: number;
}

/** By nearest rank, so it is always one of the samples. */
export function percentile(samples: readonly number[], percent: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.ceil((sorted.length * percent) / 100) - 1] ?? NaN;
}

export function duration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(2)} s`;
  return `${milliseconds.toFixed(milliseconds < 100 ? 1 : 0)} ms`;
}

export function spread(samples: readonly number[]): string {
  return `median ${duration(percentile(samples, 50))}, p99 ${duration(percentile(samples, 99))}`;
}

/** Gives a function that tells the milliseconds since this call. */
export function startClock(): () => number {
  const start = performance.now();
  return () => performance.now() - start;
}

/** In Markdown, with the rows of one measure together. */
export function table(rows: readonly Row[]): string {
  const order = [...new Set(rows.map(({ measure }) => measure))];
  const heading = ['Measure', 'Kind', 'Routes', 'Result'];
  const body = rows
    .toSorted((a, b) => order.indexOf(a.measure) - order.indexOf(b.measure))
    .map((row) => [row.measure, row.kind, row.routes.toLocaleString('en'), row.value]);
  const widths = heading.map((title, column) =>
    Math.max(title.length, ...body.map((cells) => cells[column]?.length ?? 0)),
  );
  return [heading, widths.map((width) => '-'.repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join(' | ')} |`)
    .join('\n');
}
