export const SPAN_RESULTS = ['sent', 'over_rate', 'queue_full', 'send_failed'] as const;
export type SpanResult = (typeof SPAN_RESULTS)[number];

/** What has become of the spans since the helper's last report. */
export type SpanCounts = Partial<Record<SpanResult, number>>;
