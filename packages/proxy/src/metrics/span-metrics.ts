import { Counter, type Registry } from 'prom-client';
import { SPAN_RESULTS, type SpanCounts } from '../haproxy/traces/span-counts.ts';

/** Returns the function that adds one of the helper's reports. There is no series before the first. */
export function registerSpanMetrics(registry: Registry): (counts: SpanCounts) => void {
  const spans = new Counter({
    name: 'holdfast_proxy_spans_total',
    help: 'Spans that the collector took, and those that were dropped, by reason.',
    labelNames: ['result'],
    registers: [registry],
  });
  return (counts) => {
    for (const result of SPAN_RESULTS) spans.inc({ result }, counts[result] ?? 0);
  };
}
