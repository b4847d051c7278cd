/** By nearest rank, so it is always one of the samples. */
export function percentile(samples: readonly number[], percent: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.ceil((sorted.length * percent) / 100) - 1] ?? NaN;
}

export function median(samples: readonly number[]): number {
  return percentile(samples, 50);
}

export function sum(samples: readonly number[]): number {
  return samples.reduce((total, sample) => total + sample, 0);
}

/** The median of each field, over rounds that all have the same fields. */
export function medians(rounds: readonly Record<string, number>[]): Record<string, number> {
  const names = Object.keys(rounds[0] ?? {});
  return Object.fromEntries(names.map((name) => [name, median(rounds.map((r) => r[name] ?? NaN))]));
}

/**
 * By what share the median of a series' last quarter exceeds that of its second. The first is
 * warm-up, and medians see through the garbage collector's sawtooth.
 */
export function drift(series: readonly number[]): number {
  const quarter = (n: number): number =>
    median(series.slice(((n - 1) * series.length) / 4, (n * series.length) / 4));
  return quarter(4) / quarter(2) - 1;
}

/** `count` items at even distances, or all if there are no more than that. */
export function evenly<T>(items: readonly T[], count: number): T[] {
  if (count >= items.length) return [...items];
  const step = items.length / count;
  const picked = new Set(Array.from({ length: count }, (_, i) => Math.floor((i + 0.5) * step)));
  return items.filter((_, index) => picked.has(index));
}
