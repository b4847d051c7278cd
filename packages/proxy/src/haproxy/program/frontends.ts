import type { Settings } from '@holdfast/config';
import { noteResponse } from '../ejection/rules.ts';
import { COMPRESSING_BACKEND, crtListPath, portFrontend, SLOT_MAP } from '../names.ts';
import { COMPRESSION_LINES } from '../policies/compression/policy.ts';
import { HAS_IPV6 } from '../process/port-check.ts';
import { addressBudgetLines, roomForRelayLines } from './budgets.ts';
import { findListenerLines, isAt, pickShareLines } from './connection-map.ts';
import { clientAuthorityPath, terminatesTls, type Entrance, type Port } from './entrance.ts';
import {
  HANDED_OVER_SNI,
  handOverLines,
  handOverSection,
  takeOverBind,
  takeOverRules,
} from './handover.ts';
import { peerLines } from './http/client.ts';
import type { FirstRules, Frontend, RoutingContext } from './http/context.ts';
import {
  DETOUR_BACKEND,
  detourBackendLines,
  RELAY_FRONTEND,
  relayFrontendLines,
} from './http/relay.ts';
import { NO_LIMIT_MS } from './http/timeouts.ts';
import {
  HTTP_DEFAULTS,
  httpDefaults,
  httpRules,
  namePortLine,
  NO_DELAY,
  PLAIN_DEFAULTS,
  sharesRules,
  type DefaultsContext,
} from './http-defaults.ts';
import { COUNT_HELLO_LINES } from './loops.ts';
import { altSvcLines, quicBindLines, quicRules } from './quic.ts';
import { section } from './section.ts';
import { noteReason, silentClientLines, streamLogLines } from './stream-log.ts';

export interface PortContext extends DefaultsContext {
  /** The names of the frontends of the worker that this one replaces. */
  readonly previousFrontends: ReadonlySet<string>;
}

/** It has no servers, so it answers 503. */
export const UNAVAILABLE_BACKEND = 'unavailable';

const SLOT = `var(txn.backend),map_str(${SLOT_MAP})`;
/** A request that takes the detour has an id that leads to no slot, so only one of the two is set. */
const TO_HTTP_SLOT = [
  `use_backend %[var(txn.detour)]%[${SLOT}]`,
  `default_backend ${UNAVAILABLE_BACKEND}`,
];

function tlsOptions(entrance: Entrance, protocols = 'h2,http/1.1'): string {
  if (!terminatesTls(entrance)) return '';
  const options = [` ssl crt-list ${crtListPath(entrance.name)}`];
  if (entrance.kind === 'https') options.push(`alpn ${protocols}`);
  const mode = entrance.validation?.mode;
  if (mode) options.push(`verify ${mode} ca-file ${clientAuthorityPath(entrance)}`);
  if (mode === 'optional') options.push('ca-ignore-err all crt-ignore-err all');
  return options.join(' ');
}

function takesProxyHeaders({ entrances }: Port, settings: Settings): boolean {
  return entrances[0].proxyProtocol ?? settings.proxyProtocol;
}

function publicBindLines(port: Port, options: string, settings: Settings): string[] {
  const { bound } = port;
  // One `bind` for both families, since each holds a copy of every certificate.
  const bind = `bind ipv4@0.0.0.0:${bound}${HAS_IPV6 ? `,ipv6@:::${bound} v6only` : ''}${options}`;
  if (!takesProxyHeaders(port, settings)) return [bind];
  if (settings.trustedProxies.length === 0) return [`${bind} accept-proxy`];
  return [bind, ...expectProxyLines(settings.trustedProxies)];
}

/** HAProxy would match across families: `::/0` takes all of IPv4, and `10.0.0.0/8` takes `2002:a00::/24`. */
function expectProxyLines(senders: readonly string[]): string[] {
  const isIpv4 = (range: string): boolean => /^(?:[\d.]+\/|(?:::|(?:0+:){5})ffff:)/i.test(range);
  const families = [
    { name: 'trusted_ipv4', hexDigits: 8, ranges: senders.filter(isIpv4) },
    { name: 'trusted_ipv6', hexDigits: 32, ranges: senders.filter((one) => !isIpv4(one)) },
  ].filter(({ ranges }) => ranges.length > 0);
  return families.flatMap(({ name, hexDigits, ranges }) => [
    ...ranges.map((range) => `acl ${name} src ${range}`),
    `tcp-request connection expect-proxy layer4 if ${name} { src,hex -m len ${hexDigits} }`,
  ]);
}

function routingLines(
  { port, kind, validation }: Entrance,
  context: RoutingContext,
  sniSample: string,
  more: Pick<Frontend, 'first' | 'luaOnly'>,
): string[] {
  const sni = kind === 'https' ? sniSample : undefined;
  const frontend = { port, sni, authority: validation?.authority, ...more };
  return [...peerLines(context, frontend), ...httpRules(context, frontend), ...TO_HTTP_SLOT];
}

function httpLines(
  entrance: Entrance,
  context: RoutingContext,
  { inspect = [], request = [] }: Partial<FirstRules> = {},
): string[] {
  return routingLines(entrance, context, 'ssl_fc_sni', {
    first: { inspect, request: [...request, ...handOverLines(entrance)] },
  });
}

/** An entrance that offers HTTP/3 has a rule more, and so its own `defaults`. */
function quicDefaults({ name }: Entrance): string {
  return `${HTTP_DEFAULTS}_${name}`;
}

/** A frontend that serves an entrance's clients. One that only sorts a shared port's has no `entrance`. */
function clientFrontend(
  name: string,
  { quic }: Port,
  entrance: Entrance | undefined,
  lines: readonly string[],
): string {
  if (!entrance || !isHttp(entrance))
    return section(`frontend ${name} from base`, ['mode tcp', ...lines]);
  const defaults = quic?.name === entrance.name ? quicDefaults(quic) : HTTP_DEFAULTS;
  return section(`frontend ${name} from ${defaults}`, ['mode http', ...lines]);
}

function takeOverLines(entrance: Entrance, { maxConnections }: PortContext): string[] {
  return [takeOverBind(entrance), ...roomForRelayLines(maxConnections)];
}

function handoverSections(port: Port, entrance: Entrance, context: PortContext): string[] {
  return [
    handOverSection(entrance, context.settings),
    section(`frontend handed_over_${entrance.name} from ${HTTP_DEFAULTS}`, [
      'mode http',
      ...takeOverLines(entrance, context),
      // It sees few requests, and only after a reload.
      ...routingLines(entrance, context, HANDED_OVER_SNI, {
        first: takeOverRules(port, entrance),
        luaOnly: true,
      }),
    ]),
  ];
}

/** A stream with no slot has no backend at all, and HAProxy closes it. */
function streamLines(settings: Settings, port: Port, handovers: readonly string[] = []): string[] {
  return [
    ...streamLogLines(settings, port.entrances[0].port),
    ...pickShareLines(),
    ...handovers,
    `use_backend %[${SLOT}]`,
  ];
}

function isHttp({ kind }: Entrance): boolean {
  return kind === 'http' || kind === 'https';
}

function innerSocket({ name }: Entrance): string {
  return `unix@${name}.sock`;
}

function innerBind(entrance: Entrance): string {
  return `bind ${innerSocket(entrance)} mode 600 accept-proxy${tlsOptions(entrance)}`;
}

/** Terminates TLS for the connections that a shared port hands to it. */
function innerSections(port: Port, entrance: Entrance, context: PortContext): string[] {
  // The name that counts is the one that TLS settled on, not the one that was glimpsed outside.
  const checks = [
    ...findListenerLines(port, 'ssl_fc_sni'),
    `tcp-request content reject unless ${isAt(entrance)}`,
  ];
  return [
    section(`backend to_${entrance.name} from base`, [
      'mode tcp',
      // The inner frontend keeps the time, since only it knows the route.
      `timeout tunnel ${NO_LIMIT_MS}`,
      `server inner ${innerSocket(entrance)} send-proxy-v2`,
    ]),
    clientFrontend(entrance.name, port, entrance, [
      innerBind(entrance),
      ...roomForRelayLines(context.maxConnections),
      ...(isHttp(entrance)
        ? httpLines(entrance, context, { inspect: checks })
        : [
            ...checks,
            ...streamLines(context.settings, port),
            ...silentClientLines(context.settings),
          ]),
    ]),
  ];
}

/** Reads the SNI without answering, then passes the stream through or hands it to an entrance. */
function sharedPortLines(port: Port, settings: Settings): string[] {
  const inner = port.entrances.filter(terminatesTls);
  const handedOver = (rule: string): string[] =>
    inner.map((entrance) => `tcp-request content ${rule} if ${isAt(entrance)}`);
  return [
    // For a client that does not close its side after the inner frontend has closed.
    `timeout client-fin ${settings.timeouts.tunnel}`,
    `tcp-request inspect-delay ${settings.timeouts.requestHeaders}`,
    ...noteReason(settings, 'not-tls'),
    'tcp-request content reject unless { req.ssl_hello_type 1 }',
    ...findListenerLines(port, 'req.ssl_sni'),
    ...handedOver('set-log-level silent'),
    ...handedOver('accept'),
    ...noteReason(settings, 'loop'),
    ...COUNT_HELLO_LINES,
    ...streamLines(
      settings,
      port,
      inner.map((entrance) => `use_backend to_${entrance.name} if ${isAt(entrance)}`),
    ),
  ];
}

function acceptLines(port: Port, entrance: Entrance | undefined, context: PortContext): string[] {
  const { settings, maxConnections } = context;
  return [
    ...publicBindLines(port, entrance ? tlsOptions(entrance) : '', settings),
    `maxconn ${maxConnections}`,
    ...roomForRelayLines(maxConnections),
    ...addressBudgetLines(
      takesProxyHeaders(port, settings) ? 'session' : 'connection',
      maxConnections,
    ),
    // A route may allow days of silence, so no timeout would notice a client that has vanished.
    'option clitcpka',
  ];
}

/** For a plain port whose rules are in `PLAIN_DEFAULTS`. */
function sharingSections(port: Port, context: PortContext): string[] {
  const [entrance] = port.entrances;
  const frontend = (name: string, defaults: string, lines: string[]): string =>
    section(`frontend ${name} from ${defaults}`, [
      namePortLine(port),
      ...lines,
      ...peerLines(context, { port: entrance.port }),
      ...TO_HTTP_SLOT,
    ]);
  return [
    frontend(
      portFrontend(port.bound, 'tcp'),
      PLAIN_DEFAULTS.clients,
      acceptLines(port, entrance, context),
    ),
    handOverSection(entrance, context.settings),
    frontend(
      `handed_over_${entrance.name}`,
      PLAIN_DEFAULTS.handedOver,
      takeOverLines(entrance, context),
    ),
  ];
}

function clientSections(port: Port, context: PortContext): string[] {
  const { settings } = context;
  const [first, ...others] = port.entrances;
  const frontend = (entrance: Entrance | undefined, lines: string[]): string =>
    clientFrontend(portFrontend(port.bound, 'tcp'), port, entrance, [
      ...acceptLines(port, entrance, context),
      ...lines,
    ]);
  if (isHttp(first) && others.length === 0) {
    // If the port was shared until now, the old worker may still be waiting for a ClientHello, and
    // will then pass that connection on. The `bind` is not kept longer, as it copies every certificate.
    const forOldWorker = context.previousFrontends.has(first.name) ? [innerBind(first)] : [];
    return [frontend(first, [...forOldWorker, ...httpLines(first, context)])];
  }
  if (first.kind === 'tcp') {
    return [
      frontend(first, [
        ...findListenerLines(port),
        ...streamLines(settings, port),
        ...silentClientLines(settings),
      ]),
    ];
  }
  return [
    frontend(undefined, sharedPortLines(port, settings)),
    ...port.entrances.filter(terminatesTls).flatMap((inner) => innerSections(port, inner, context)),
  ];
}

function quicSection(port: Port, entrance: Entrance, context: PortContext): string {
  const { maxConnections } = context;
  return clientFrontend(portFrontend(port.bound, 'udp'), port, entrance, [
    ...quicBindLines(port, tlsOptions(entrance, 'h3'), context.ports, maxConnections),
    // Not `maxconn`: a reload would lose the clients that wait for it with their handshakes done.
    `tcp-request connection reject if { fe_conn gt ${maxConnections} }`,
    ...roomForRelayLines(maxConnections),
    ...addressBudgetLines('connection', maxConnections),
    ...httpLines(entrance, context, quicRules(port, entrance)),
  ]);
}

export function portSections(port: Port, context: PortContext): string[] {
  if (sharesRules(port, context)) return sharingSections(port, context);
  const { quic } = port;
  const altSvc = quic ? altSvcLines(quic, context.ports, context.settings) : [];
  return [
    ...(quic ? [httpDefaults(quicDefaults(quic), context, altSvc)] : []),
    ...clientSections(port, context),
    ...(quic ? [quicSection(port, quic, context)] : []),
    ...port.entrances.filter(isHttp).flatMap((each) => handoverSections(port, each, context)),
  ];
}

export function relaySections(context: RoutingContext): string[] {
  return [
    section(`frontend ${RELAY_FRONTEND} from base`, [
      'mode http',
      // Its clients are HAProxy's own streams, which keep the time themselves.
      `timeout client ${NO_LIMIT_MS}`,
      NO_DELAY,
      ...relayFrontendLines(context),
      noteResponse(),
      ...TO_HTTP_SLOT,
    ]),
    section(`backend ${DETOUR_BACKEND} from base`, ['mode http', ...detourBackendLines(context)]),
    section(`backend ${COMPRESSING_BACKEND} from base`, [
      'mode http',
      ...detourBackendLines(context),
      ...COMPRESSION_LINES,
    ]),
  ];
}
