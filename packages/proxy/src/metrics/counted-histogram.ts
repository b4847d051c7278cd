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
  const valuesOf = ({ labels, counts, sum }: CountedSeries): object[] => {
    // prom-client writes these once for all the lines that share them.
    const sharedLabels = labels;
    let count = 0;
    const buckets = bucketLabels.map((labels, index) => {
      count += counts[index] ?? 0;
      return { metricName: `${name}_bucket`, labels, sharedLabels, value: count };
    });
    return [
      ...buckets,
      { metricName: `${name}_sum`, sharedLabels, value: sum },
      { metricName: `${name}_count`, sharedLabels, value: count },
    ];
  };
  const get = async (): Promise<object> => ({
    ...about,
    values: [...(await read())].flatMap(valuesOf),
  });
  return { ...about, get } as unknown as Metric;
}
