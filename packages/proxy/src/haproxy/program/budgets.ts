// Nobody may hold all of a worker's connections. A budget is a multiple of those that are still free,
// so it is large on a quiet proxy, and several who are greedy at once still leave some.
//
// With 9,000 connections, a backend that never answers is refused at 6,000 requests, which is twice
// the 3,000 that are free. If a second one stalls, it is refused at 2,000, and 1,000 stay free.
//
// Lua's subrequests and the detour reach a backend through the relay, so they are counted as well.
import type { Settings } from '@holdfast/config';
import { routingMapPath } from '../names.ts';
import { ID_LENGTH } from '../routing/ids.ts';
import { mostClients } from './capacity.ts';
import { multiplexedTest } from './http/multiplexed.ts';
import { IS_CALL, RELAY_FRONTEND } from './http/relay.ts';
import { byVersion, fromVersion, section } from './section.ts';
import { TRACKERS } from './trackers.ts';

/** How many times the free connections each may hold. Each is larger than the one that it contains. */
const FACTORS = { backend: 2, namespace: 4, address: 8 };
/** However full a worker is, a backend or a namespace may have its factor times this part of it. */
const ASSURED_PART = 1 / 64;
/** Counting costs throughput, so it begins when a worker is this full. */
const UNCOUNTED_PART = 1 / 8;
const NEARLY_FULL_PART = 7 / 8;

/**
 * While Lua waits for a call, HAProxy does not notice that an HTTP/1 client has left, and both keep
 * their connections. So a call gets little time once its backend holds this part of the worker.
 */
const SWAMPED_PART = 1 / 8;
const SWAMPED_TIMEOUT_MS = 1000;

/** An older HAProxy cannot tell how many connections are free, and has only three trackers. */
const KNOWS_FREE = '2.9';
/** So there the budgets are fixed parts, and small: with its hops, a request can take three connections. */
const FIXED_PARTS = { backend: 0.2, namespace: 0.3 };

const NAMESPACE_TABLE = 'namespaces';
const ADDRESS_TABLE = 'addresses';
/** By slot. HAProxy's own statistics count a backend's refusals only for HTTP. */
export const REFUSED_STREAMS_TABLE = 'refused_streams';

const NAMESPACE = `var(txn.backend),bytes(0,${ID_LENGTH}),map_str(${routingMapPath('namespaces')},none)`;

export const BUDGET_SECTIONS = [
  section(`backend ${NAMESPACE_TABLE} from base`, [
    `stick-table type string len ${ID_LENGTH + 2} size 128k expire 1m store conn_cur`,
  ]),
  section(`backend ${ADDRESS_TABLE} from base`, [
    'stick-table type ipv6 size 256k expire 1s store conn_cur',
  ]),
  section(`backend ${REFUSED_STREAMS_TABLE} from base`, [
    'stick-table type string len 32 size 64k store conn_cnt',
  ]),
];

function isCrowded(maxConnections: number): string {
  return `act_conn gt ${Math.floor(maxConnections * UNCOUNTED_PART)}`;
}

/** Holds if the holder whose connections `held` counts is past its budget. */
function pastBudget(held: string, holder: keyof typeof FACTORS, maxConnections: number): string {
  const factor = FACTORS[holder];
  const variable = `${holder === 'address' ? 'sess' : 'txn'}.budget`;
  const assured = Math.ceil(maxConnections * factor * ASSURED_PART);
  // Where a holder ends up alone. The streams of an HTTP/2 client take no further client connection.
  const most = Math.floor((maxConnections * factor) / (factor + 1));
  const readsBudget = `{ act_conn,neg,add(${maxConnections}),mul(${factor}),set-var(${variable}) -m found }`;
  return `{ ${held} gt ${assured} } ${readsBudget} { ${held},sub(${variable}) gt 0 } || { ${held} gt ${most} }`;
}

/** `refusals` are the actions to take, in order, when a backend or its namespace is past its budget. */
function admissionLines(
  ruleSet: string,
  refusals: readonly string[],
  maxConnections: number,
): string[] {
  const track = (tracker: number): string =>
    `${ruleSet} track-sc${tracker} ${NAMESPACE} table ${NAMESPACE_TABLE}`;
  const refuse = (backend: string, namespace: string): string[] =>
    refusals.map((action) => `${ruleSet} ${action} if ${backend} || ${namespace}`);
  const pastPart = (held: string, part: number): string =>
    `{ ${held} gt ${Math.floor(maxConnections * part)} }`;
  return byVersion(
    KNOWS_FREE,
    [
      track(TRACKERS.namespace),
      ...refuse(
        pastBudget('be_conn', 'backend', maxConnections),
        pastBudget(`sc_conn_cur(${TRACKERS.namespace})`, 'namespace', maxConnections),
      ),
    ],
    [
      // If a client limit has the first tracker, the latency sample gives way.
      `${track(2)} if { sc0_tracked }`,
      track(0),
      ...refuse(
        pastPart('be_conn', FIXED_PARTS.backend),
        pastPart(`${NAMESPACE},table_conn_cur(${NAMESPACE_TABLE})`, FIXED_PARTS.namespace),
      ),
    ],
  );
}

/** The ACL that holds for the requests that `requestBudgetLines` must see. */
export const NEEDS_BUDGET = 'needs_budget';

export function needsBudgetLines(settings: Settings, maxConnections: number): string[] {
  const acl = (test: string): string => `acl ${NEEDS_BUDGET} ${test}`;
  const tests = [isCrowded(maxConnections), multiplexedTest(settings)];
  return byVersion(KNOWS_FREE, tests.map(acl), [acl('always_true')]);
}

/** For an HTTP backend. A refused client loses its connection, which would otherwise idle. */
export function requestBudgetLines(maxConnections: number): string[] {
  const refusal = `deny deny_status 503 content-type text/plain string "503 Too many requests are waiting for this backend\\n" hdr connection close`;
  const isSwamped = `{ be_conn gt ${Math.floor(maxConnections * SWAMPED_PART)} }`;
  const isNearlyFull = `{ act_conn gt ${Math.floor(maxConnections * NEARLY_FULL_PART)} }`;
  const isPast = '{ var(txn.past_budget) -m found }';
  return [
    `http-request set-timeout server ${SWAMPED_TIMEOUT_MS} if ${IS_CALL} ${isSwamped}`,
    ...admissionLines('http-request', ['set-var(txn.past_budget) int(1)'], maxConnections),
    // No response closes an HTTP/2 connection, so the client gets none. It must have no other request.
    ...fromVersion('3.0', [
      `http-request reject if ${isPast} { fc_http_major eq 2 } { fc_nb_streams eq 1 } ${isNearlyFull}`,
    ]),
    `http-request ${refusal} if ${isPast}`,
  ];
}

/** For a response that is no 200. Clients of a broken route would otherwise idle until they fill the port. */
export function closeAfterErrorLines(maxConnections: number): string[] {
  return fromVersion(KNOWS_FREE, [
    `http-after-response set-header connection close if { status ge 500 } { ${isCrowded(maxConnections)} }`,
  ]);
}

/** For a TCP backend. */
export function streamBudgetLines(maxConnections: number): string[] {
  const count = `track-sc1 be_name table ${REFUSED_STREAMS_TABLE}`;
  return admissionLines('tcp-request content', [count, 'reject'], maxConnections);
}

/**
 * For a port. It bounds the connections that no backend counts: those of idle and slow clients.
 * A PROXY header names the client only by the `session` stage, which comes after the TLS handshake.
 */
export function addressBudgetLines(
  stage: 'connection' | 'session',
  maxConnections: number,
): string[] {
  const past = pastBudget(`sc_conn_cur(${TRACKERS.address})`, 'address', maxConnections);
  return fromVersion(KNOWS_FREE, [
    `tcp-request ${stage} track-sc${TRACKERS.address} src,ipmask(32,64) table ${ADDRESS_TABLE} if { ${isCrowded(maxConnections)} }`,
    `tcp-request ${stage} reject if ${past}`,
  ]);
}

/**
 * For every frontend but the relay. HAProxy can leave clients in the kernel's queue only for one
 * frontend's limit, or for the worker's. So those that would take the relay's room are closed.
 */
export function roomForRelayLines(maxConnections: number): string[] {
  const most = mostClients(maxConnections);
  const readsRelayed = `{ fe_conn(${RELAY_FRONTEND}),set-var(sess.relayed) -m found }`;
  return fromVersion(KNOWS_FREE, [
    `tcp-request connection reject if { act_conn gt ${most} } ${readsRelayed} { act_conn,sub(sess.relayed) gt ${most} }`,
  ]);
}
