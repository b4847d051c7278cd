// A backend may lead back to this fleet: by a proxy's address, by its Service or by a name. One more
// pass can be meant, as for an auth server that the fleet serves, so passes are counted.
import { byVersion, section } from './section.ts';

const MAX_PASSES = 9;

/** RFC 8586. Each proxy adds a value, and none removes one. */
const LOOP_HEADER = 'cdn-loop';
/** Every request that a proxy sends on has these. */
const FORWARDED_HEADERS = ['x-forwarded-host', 'x-forwarded-port'];
/** A request that Lua makes up must carry these on, or the count would start again. */
export const PASS_HEADERS = [LOOP_HEADER, ...FORWARDED_HEADERS];

const LOOP_BACKEND = 'loop';
const HELLO_TABLE = 'hellos';

export const LOOP_SECTIONS = [
  section(`backend ${LOOP_BACKEND} from base`, [
    'mode http',
    'http-request return status 508 content-type text/plain string "508 Loop Detected\\n"',
  ]),
  section(`backend ${HELLO_TABLE} from base`, [
    'stick-table type binary len 32 size 256k expire 1s store conn_cur',
  ]),
];

/**
 * For an HTTP frontend, before forwarded headers are replaced. A request straight from a client costs
 * one condition and gets no mark. One that has passed too often takes the detour to `LOOP_BACKEND`.
 */
export const COUNT_PASS_LINES = [
  `acl counts_pass req.hdr_cnt(${LOOP_HEADER}) lt ${MAX_PASSES - 1}`,
  `acl counts_pass str(${LOOP_BACKEND}),set-var(txn.detour),set-var(txn.backend),unset-var(txn.flags) -m found`,
  `http-request add-header ${LOOP_HEADER} holdfast if ${FORWARDED_HEADERS.map((name) => `{ req.fhdr(${name}) -m found }`).join(' ')} counts_pass`,
];

function helloLines(tracker: number): string[] {
  return [
    `tcp-request content track-sc${tracker} req.payload(11,32) table ${HELLO_TABLE}`,
    `tcp-request content reject if { sc_conn_cur(${tracker}) gt ${MAX_PASSES} }`,
  ];
}

/**
 * For streams that are passed through. One that comes round again has the same ClientHello random.
 * HAProxy 2.6 has no tracker to spare, so there this takes the one that counts refused streams.
 */
export const COUNT_HELLO_LINES = byVersion('2.8', helloLines(3), helloLines(1));
