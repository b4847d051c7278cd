// A worker that a reload has replaced gets no more changes, but its open connections can still bring
// new requests: one on each idle HTTP/1.1 connection, and any number from an HTTP/2 client that
// ignores its GOAWAY. Routing them by the old maps would reach deleted routes and pass new
// protections. So the old worker hands each over, untouched, to the current one.
//
// Each HTTP entrance has a Unix socket for this, which every new worker takes over as it does the
// ports. The PROXY protocol carries the client's address, and headers carry what TLS has shown.
import type { Settings } from '@holdfast/config';
import { findListenerLines, isAt } from './connection-map.ts';
import type { Entrance, Port } from './entrance.ts';
import { appendPort, PORT_VARIABLE, type FirstRules } from './http/context.ts';
import { multiplexedTest } from './http/multiplexed.ts';
import { NO_LIMIT_MS } from './http/timeouts.ts';
import { fromVersion, section } from './section.ts';

/**
 * The agent sets this before it reloads. Without it a stopping worker routes on by itself, since
 * its successor may take no hand-overs: that of release 0.1 does not, after a rollback.
 */
export const HAS_SUCCESSOR = 'proc.has_successor';

const HEADER_PREFIX = 'x-holdfast-tls-';

/** The sample behind each fact. lua/exchange.lua reads them, as `txn.tls_<name>`. */
const SERVER_NAME_FACT = { sni: 'ssl_fc_sni' };
const CERTIFICATE_FACTS = {
  // `lower` turns a number into its digits.
  used: 'ssl_c_used,lower',
  verify: 'ssl_c_verify,lower',
  subject: 'ssl_c_s_dn(,0,rfc2253)',
  issuer: 'ssl_c_i_dn(,0,rfc2253)',
  der: 'ssl_c_der',
};

/** In a frontend that takes hand-overs, this stands for `ssl_fc_sni`. */
export const HANDED_OVER_SNI = 'var(txn.tls_sni)';

function factsOf({ kind, validation }: Entrance): [name: string, sample: string][] {
  return Object.entries({
    ...(kind === 'https' && SERVER_NAME_FACT),
    ...(validation && CERTIFICATE_FACTS),
  });
}

function socketOf({ name }: Entrance): string {
  return `unix@${name}.handover.sock`;
}

/** The first `http-request` rules of a frontend that clients connect to. Rules for several plain ports have no entrance. */
export function handOverLines(entrance?: Entrance): string[] {
  const backend = entrance
    ? `str(hand_over_${entrance.name})`
    : `str(hand_over_http_),${appendPort('', PORT_VARIABLE)}`;
  const isReplaced = `is_stopping { var(${HAS_SUCCESSOR}) -m found }`;
  const forgetsRoute = 'unset-var(txn.backend),unset-var(txn.flags)';
  return [
    'acl is_stopping stopping',
    // The current worker keeps the time, since only it knows the route.
    ...fromVersion('2.9', [`http-request set-timeout client ${NO_LIMIT_MS} if ${isReplaced}`]),
    // One rule both names the backend and ends the list, since `stopping` may change between two.
    `http-request allow if ${isReplaced} { ${backend},set-var(txn.detour),${forgetsRoute} -m found }`,
  ];
}

/** The old worker's side. */
export function handOverSection(entrance: Entrance, settings: Settings): string {
  const server = `${socketOf(entrance)} send-proxy-v2`;
  return section(`backend hand_over_${entrance.name} from base`, [
    'mode http',
    `timeout server ${NO_LIMIT_MS}`,
    `timeout tunnel ${NO_LIMIT_MS}`,
    'retries 0',
    'http-reuse never',
    'option http-server-close',
    'http-request set-log-level silent',
    `http-request del-header ${HEADER_PREFIX} -m beg`,
    ...factsOf(entrance).map(
      ([name, sample]) => `http-request add-header ${HEADER_PREFIX}${name} '%[${sample},base64]'`,
    ),
    // Nobody listens if the entrance has left the config, as when its port is gone or it now asks
    // for other client certificates. 421 tells the client to try a new connection.
    'http-response set-var(txn.answered) int(1)',
    'http-after-response set-status 421 if { status 503 } !{ var(txn.answered) -m found }',
    // gRPC needs HTTP/2 all the way.
    `use-server http2 if { ${multiplexedTest(settings)} }`,
    `server http1 ${server}`,
    `server http2 ${server} proto h2 ws h1 weight 0`,
  ]);
}

/** The current worker's side is a frontend with this `bind` and `takeOverRules`. */
export function takeOverBind(entrance: Entrance): string {
  return `bind ${socketOf(entrance)} mode 600 accept-proxy`;
}

export const PLAIN_TAKE_OVER_RULES: FirstRules = {
  inspect: [],
  request: [`http-request del-header ${HEADER_PREFIX} -m beg`],
};

export function takeOverRules(port: Port, entrance: Entrance): FirstRules {
  const isShared = port.entrances.length > 1;
  return {
    inspect: [
      ...factsOf(entrance).map(
        ([name]) =>
          `tcp-request content set-var(txn.tls_${name},ifnotempty) req.fhdr(${HEADER_PREFIX}${name}),b64dec`,
      ),
      ...(isShared ? findListenerLines(port, HANDED_OVER_SNI) : []),
    ],
    request: [
      // Since the client connected, its SNI may have moved to an entrance that asks more of it.
      ...(isShared ? [`http-request deny deny_status 421 unless ${isAt(entrance)}`] : []),
      ...PLAIN_TAKE_OVER_RULES.request,
    ],
  };
}
