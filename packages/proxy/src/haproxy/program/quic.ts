// What HTTP/3 adds to the program. Without `settings.http3`, none of these lines is in it.
//
// A port's QUIC has a frontend of its own, with the same rules and the same crt-list as the entrance
// that it serves. So a certificate that is loaded at run time reaches both.
import type { Settings } from '@holdfast/config';
import { QUIC_SECRET_VARIABLE } from '../names.ts';
import { HAS_IPV6 } from '../process/port-check.ts';
import { findListenerLines, isAt } from './connection-map.ts';
import type { Entrance, Port } from './entrance.ts';
import { STOP, type FirstRules } from './http/context.ts';

/** How long a client may remember `Alt-Svc`, and so go on trying QUIC after it is turned off. */
const ALT_SVC_SECONDS = 3600;
/** A reload waits for the handshakes under way, so this is short. A slower client uses TCP. */
export const QUIC_HANDSHAKE_MS = 2000;
/**
 * Unfinished handshakes count as connections. Those of one address family may take this part of them.
 * quic/handshake-guard.ts keeps one client from taking all of that.
 */
const HANDSHAKE_PART = 1 / 16;
/** From this many unfinished handshakes on, a new client must first prove its address. */
const MOST_UNPROVEN_HANDSHAKES = 100;

/** Why a fleet that asks for HTTP/3 must do without it, if it must. */
export function whyNoHttp3(settings: Settings, hasQuic: boolean): string | undefined {
  const { maxVersion = 'TLSv1.3' } = settings.tls;
  if (!hasQuic) return 'this HAProxy has no QUIC; use a build of 3.0 or later that has';
  if (maxVersion !== 'TLSv1.3') return 'QUIC needs TLS 1.3; raise tls.maxVersion';
  if (settings.proxyProtocol) {
    return "QUIC has no PROXY header, so policies could take the balancer's address for the client's; turn off one of the two";
  }
  return undefined;
}

/**
 * The one entrance of a port that takes QUIC. Over TCP, several can share a port because the SNI is
 * read before TLS begins, and QUIC has no such step. It is never one that validates clients:
 * HAProxy 3.0 would leave a client that has no certificate waiting, and not refuse it.
 */
export function quicEntrance({ entrances }: Port): Entrance | undefined {
  return entrances.find(({ kind, validation }) => kind === 'https' && !validation);
}

/** For each socket. The ports share the part, or enough of them could leave TCP no connections. */
export function mostHandshakes(maxConnections: number, quicPorts: number): number {
  return Math.max(2, Math.floor((maxConnections * HANDSHAKE_PART) / Math.max(1, quicPorts)));
}

function countQuic(ports: readonly Port[]): number {
  return ports.filter(({ quic }) => quic).length;
}

export function quicGlobalLines(
  { http3, timeouts }: Settings,
  ports: readonly Port[],
  maxConnections: number,
): string[] {
  if (!http3) return [];
  const unproven = Math.floor(mostHandshakes(maxConnections, countQuic(ports)) / 2);
  return [
    '.if feature(QUIC_OPENSSL_COMPAT)',
    'limited-quic',
    '.endif',
    // With one secret, a worker can honour its predecessor's tokens, and reset the connections of
    // one that has died. An HAProxy that an older release started has no such variable.
    `.if defined(${QUIC_SECRET_VARIABLE})`,
    `cluster-secret "\${${QUIC_SECRET_VARIABLE}}"`,
    '.endif',
    // QUIC has a timer of its own, which must not cut what the fleet's timeouts allow.
    `tune.quic.frontend.max-idle-timeout ${Math.max(timeouts.idle, timeouts.keepAlive)}`,
    // Below the limit on handshakes, so that forged addresses cannot use that up.
    `tune.quic.retry-threshold ${Math.min(unproven, MOST_UNPROVEN_HANDSHAKES)}`,
  ];
}

/** It has no `allow-0rtt`, since whoever sees an early request can replay it. */
export function quicBindLines(
  { bound }: Port,
  tlsOptions: string,
  ports: readonly Port[],
  maxConnections: number,
): string[] {
  const addresses = `quic4@0.0.0.0:${bound}${HAS_IPV6 ? `,quic6@:::${bound} v6only` : ''}`;
  return [
    // Half of a QUIC backlog is for handshakes.
    `bind ${addresses}${tlsOptions} backlog ${2 * mostHandshakes(maxConnections, countQuic(ports))}`,
    `timeout client-hs ${QUIC_HANDSHAKE_MS}`,
  ];
}

export function quicRules(port: Port, entrance: Entrance): FirstRules {
  const ifShared = (lines: string[]): string[] => (port.entrances.length > 1 ? lines : []);
  return {
    inspect: ifShared([
      ...findListenerLines(port, 'ssl_fc_sni'),
      `${STOP} unless ${isAt(entrance)}`,
    ]),
    request: [
      // The SNI's listener passes TLS through, or validates clients. On 421 a client
      // forgets the `Alt-Svc` that sent it here, and comes back over TCP.
      ...ifShared([`http-request deny deny_status 421 unless ${isAt(entrance)}`]),
      // HAProxy has no tunnels over HTTP/3, but not every build refuses these itself. An offer to
      // upgrade would exempt a body from its route's limit.
      'http-request deny deny_status 400 if { method CONNECT }',
      'http-request del-header upgrade',
      // HAProxy 3.0.11 takes an interim response for the last one, and would end the stream after a 100.
      'http-request del-header expect',
    ],
  };
}

/** One public port can lead to only one listener port: 443, or else the lowest that has HTTPS. */
function advertisedPort({ port }: Entrance, ports: readonly Port[], { http3 }: Settings): number {
  const all = ports.flatMap(({ entrances }) => entrances);
  const https = all.filter(({ kind }) => kind === 'https').map((one) => one.port);
  const main = https.includes(443) ? 443 : Math.min(...https);
  return port === main ? (http3?.advertisedPort ?? port) : port;
}

/** A backend's or a route's own header is kept, so `Alt-Svc: clear` takes a host off HTTP/3. */
export function altSvcLines(
  entrance: Entrance,
  ports: readonly Port[],
  settings: Settings,
): string[] {
  const value = `h3=":${advertisedPort(entrance, ports, settings)}"; ma=${ALT_SVC_SECONDS}`;
  return [
    `http-after-response add-header alt-svc '${value}' unless { res.fhdr(alt-svc) -m found }`,
  ];
}
