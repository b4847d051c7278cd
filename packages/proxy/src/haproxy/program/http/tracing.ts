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
 * For a request that is not sampled, as most are. Its trace id is the time in microseconds, which has 16
 * digits, and a hash of a random number. No span has this parent id, so it may be the same for all.
 */
const UNSAMPLED = '00-%[date(0,us)]%[rand,xxh3,hex,lower]-0000000000000001-00';

/** Every request passes each of these rules, at about 0.3% of its cost. */
export function traceContextLines({ sampleRatio }: Tracing): string[] {
  const sampled = `00-%[var(txn.trace_id)]-%[${RANDOM_HEX},bytes(16),set-var(txn.span_id)]-01`;
  return [
    ...['traceparent', 'tracestate'].map((name) => `acl sends_context req.fhdr(${name}) -m found`),
    `acl has_context ${HEADER} -m reg ${context('[0-9a-f]')}`,
    `acl is_sampled ${HEADER} -m reg ${context('[13579bdf]')}`,
    `acl continues_trace ${HEADER},set-var(txn.parent),field(2,-),set-var(txn.trace_id) -m found`,
    `acl begins_trace ${RANDOM_HEX},set-var(txn.trace_id) -m found`,
    "http-request del-header '^trace(parent|state)$' -m reg if sends_context !has_context",
    `http-request set-header traceparent ${sampled} ` +
      `if is_sampled continues_trace || ${byChance(sampleRatio)} !has_context begins_trace`,
    `http-request add-header traceparent ${UNSAMPLED} unless { req.fhdr(traceparent) -m found }`,
  ];
}
