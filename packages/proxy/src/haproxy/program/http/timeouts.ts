// The rules that apply `txn.timeout`: the silence that a route allows, as policies/timeouts has set it.
import { fromVersion } from '../section.ts';

/** HAProxy's clock wraps at 2^31 ms, so "no limit" stays a little below that. */
export const NO_LIMIT_MS = 24 * 24 * 3_600_000;

export const HAS_TIMEOUT = '{ var(txn.timeout) -m found }';

/** Holds if the route allows a longer silence than the fleet's timeout that `fetch` gives. */
function allowsMoreThan(fetch: string): string {
  return `${HAS_TIMEOUT} { ${fetch},sub(txn.timeout) -m int lt 0 }`;
}

/**
 * A client that has not finished its request, as in a two-way stream or an upload, is timed too.
 * Its time is never shortened: a route's short timeout is about its backend, and must answer 504.
 */
export const CLIENT_TIMEOUT_LINES = fromVersion('2.9', [
  `http-request set-timeout client var(txn.timeout) if ${allowsMoreThan('fe_client_timeout')}`,
]);

export const BACKEND_TIMEOUT_LINES = [
  `http-request set-timeout server var(txn.timeout) if ${HAS_TIMEOUT}`,
  `http-request set-timeout tunnel var(txn.timeout) if ${allowsMoreThan('be_tunnel_timeout')}`,
  'http-request set-timeout tunnel var(txn.tunnel_timeout) if { var(txn.tunnel_timeout) -m found }',
];
