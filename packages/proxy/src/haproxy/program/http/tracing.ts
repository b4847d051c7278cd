// W3C trace context. Every request goes on with a `traceparent`, so that backends follow the decision
// whether to sample it. One that is sampled gets a span id here, and its log line becomes the span.
import type { Tracing } from '@holdfast/config';
import { MAY_BE_TRACED } from '../../policies/compile.ts';
import { hasAnyOf, setsFlag } from './policies.ts';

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
 * For a request that is not sampled, as most are. Its trace id is the time in milliseconds and a random
 * number, in decimal digits, since HAProxy's hex is in upper case and lowering it costs 1% of a request.
 * No span has this parent id, so all may share it.
 */
const UNSAMPLED = '00-000%Ts%ms%[rand,add(9000000000000000)]-0000000000000001-00';

const IS_MARKED = 'may_be_traced';

/** All that the usual request passes. Any other is marked for `TRACE_CONTEXT_LINES`. */
export function unsampledContextLines({ sampleRatio }: Tracing): string[] {
  return [
    ...['traceparent', 'tracestate'].map((name) => `acl sends_context req.fhdr(${name}) -m found`),
    'acl chooses int(1),set-var(txn.chosen) -m found',
    `acl marks_for_tracing ${setsFlag(MAY_BE_TRACED)}`,
    `http-request add-header traceparent ${UNSAMPLED} ` +
      `unless ${byChance(sampleRatio)} chooses marks_for_tracing || sends_context marks_for_tracing`,
  ];
}

const SAMPLED = `00-%[var(txn.trace_id)]-%[${RANDOM_HEX},bytes(16),set-var(txn.span_id)]-01`;

export const TRACE_CONTEXT_LINES = [
  `acl ${IS_MARKED} ${hasAnyOf(MAY_BE_TRACED)}`,
  `acl has_context ${HEADER} -m reg ${context('[0-9a-f]')}`,
  `acl is_sampled ${HEADER} -m reg ${context('[13579bdf]')}`,
  `acl continues_trace ${HEADER},set-var(txn.parent),field(2,-),set-var(txn.trace_id) -m found`,
  `acl begins_trace ${RANDOM_HEX},set-var(txn.trace_id) -m found`,
  'acl repeats_context req.fhdr(traceparent,2) -m found',
  "http-request del-header '^trace(parent|state)$' -m reg " +
    `if ${IS_MARKED} sends_context !has_context || ${IS_MARKED} repeats_context`,
  `http-request set-header traceparent ${SAMPLED} ` +
    `if ${IS_MARKED} is_sampled continues_trace || { var(txn.chosen) -m found } !has_context begins_trace`,
  `http-request add-header traceparent ${UNSAMPLED} if ${IS_MARKED} !{ req.fhdr(traceparent) -m found }`,
];
