import type { Metric } from 'prom-client';

export interface CountedSeries {
  readonly labels: object;
  /** How many observations fell into each bucket alone, and last how many were above all. */
  readonly counts: readonly number[];
  readonly sum: number;
}

export interface CountedHistogramOptions {
  readonly name: string;
  readonly help: string;
  readonly bounds: readonly number[];
  readonly read: () => Promise<Iterable<CountedSeries>>;
}

/** prom-client's own histogram takes single observations, and HAProxy's come counted. */
export function countedHistogram({ name, help, bounds, read }: CountedHistogramOptions): Metric {
  const about = { name, help, type: 'histogram' };
  const bucketLabels = [...bounds, '+Inf'].map((le) => ({ le }));
  const bucketName = `${name}_bucket`;
  // One at a time, so that a scrape's thousands of values die young.
  function* valuesOf(series: Iterable<CountedSeries>): Iterable<object> {
    // prom-client writes `sharedLabels` once for all the lines that have them.
    for (const { labels: sharedLabels, counts, sum } of series) {
      let count = 0;
      for (const [index, labels] of bucketLabels.entries()) {
        count += counts[index] ?? 0;
        yield { metricName: bucketName, labels, sharedLabels, value: count };
      }
      yield { metricName: `${name}_sum`, sharedLabels, value: sum };
      yield { metricName: `${name}_count`, sharedLabels, value: count };
    }
  }
  const get = async (): Promise<object> => ({ ...about, values: valuesOf(await read()) });
  return { ...about, get } as unknown as Metric;
}
