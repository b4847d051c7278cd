// W3C trace context. Every request goes on with a `traceparent`, so that backends follow the decision
// whether to sample it. One that is sampled gets a span id here, and its log line becomes the span.
import type { Tracing } from '@holdfast/config';

export const IS_TRACED = '{ var(txn.span_id) -m found }';

const ROLLS = 1_000_000;

/** Holds for this part of all requests. */
export function byChance(ratio: number): string {
  return `{ rand(${ROLLS}) lt ${Math.round(ratio * ROLLS)} }`;
}

const HEADER = 'req.fhdr(traceparent,1)';

/** Later versions may add fields. The lowest bit of the flags says "sampled". */
const context = (lastDigit: string): string =>
  `'^(?!ff|00.{54})[0-9a-f]{2}-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]${lastDigit}(?:-|$)'`;

const RANDOM_HEX = 'uuid,regsub(-,,g)';

/**
 * Most requests are not sampled. Their context is made once for each connection, which is cheaper,
 * but for the last 8 digits of the trace id.
 */
export const TRACE_SESSION_LINES = [
  `tcp-request session set-var-fmt(sess.trace_start) 00-%[${RANDOM_HEX},bytes(0,24)]`,
  `tcp-request session set-var-fmt(sess.trace_end) -%[${RANDOM_HEX},bytes(16)]-00`,
];

const UNSAMPLED = '%[var(sess.trace_start)]%[rand(90000000),add(10000000)]%[var(sess.trace_end)]';

export function traceContextLines({ sampleRatio }: Tracing): string[] {
  return [
    `acl has_context ${HEADER} -m reg ${context('[0-9a-f]')}`,
    `acl is_sampled ${HEADER} -m reg ${context('[13579bdf]')}`,
    `acl continues_trace ${HEADER},set-var(txn.parent),field(2,-),set-var(txn.trace_id) -m found`,
    `acl begins_trace ${RANDOM_HEX},set-var(txn.trace_id) -m found`,
    'http-request del-header tracestate if { req.fhdr(tracestate) -m found } !has_context',
    `http-request set-var(txn.span_id) ${RANDOM_HEX},bytes(16) ` +
      `if is_sampled continues_trace || ${byChance(sampleRatio)} !has_context begins_trace`,
    `http-request set-header traceparent 00-%[var(txn.trace_id)]-%[var(txn.span_id)]-01 if ${IS_TRACED}`,
    `http-request set-header traceparent ${UNSAMPLED} unless has_context`,
  ];
}
