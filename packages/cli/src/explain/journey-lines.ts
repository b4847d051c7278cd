import type { Source } from '@holdfast/config';
import {
  describeListener,
  templateWords,
  type Destination,
  type Journey,
  type PolicyPart,
  type PresentedCertificate,
  type Rule,
} from '@holdfast/model';
import { some } from '@holdfast/model/words';
import { describeRef } from '@holdfast/parser/describe-ref';
import { findingLines } from '../finding-lines.ts';
import { columns } from '../output.ts';

/** A host may have thousands of paths. The JSON has them all. */
const MAX_NEAR_MISSES = 20;

/** The parts of a policy whose answer depends on more than a URL and headers. */
const GUARDS = [
  'script',
  'clientCertificate',
  'maxBodyBytes',
  'clientLimits',
  'addresses',
  'basicAuth',
  'jwt',
  'oidc',
  'forwardAuth',
  'rateLimits',
];

const PROTOCOLS: Readonly<Record<NonNullable<Destination['protocol']>, string>> = {
  http1: 'HTTP/1.1',
  http2: 'HTTP/2',
  tcp: 'TCP',
  udp: 'UDP',
};

const OUTCOMES: Readonly<Record<Exclude<Journey['outcome'], 'stream' | 'closed'>, string>> = {
  routed: 'answered by the proxy',
  'no-route': 'no rule matches',
  'no-listener': 'no listener takes this port and host',
  'bad-host': 'the Host header is not valid',
  'bad-path': 'the path is malformed or ambiguous',
  misdirected: "the Host header belongs to another listener than the connection's server name",
  'wrong-scheme': 'the port speaks the other of http and https',
  http3: 'HTTP/3 has this port; explain an https:// URL to see where a request goes',
};

function policyLines(parts: readonly PolicyPart[] = []): string[] {
  return parts.map(({ field, setting = field, does, from }) => `${does} (${setting} of ${from})`);
}

function guardsOf(parts: readonly PolicyPart[]): string[] {
  const guards = GUARDS.flatMap((name) => parts.filter(({ field }) => field === name));
  return [...new Set(guards.map(({ field, setting = field }) => setting))];
}

function lacking(backends: readonly Destination[]): string {
  const names = [
    ...new Set(backends.flatMap(({ service }) => (service ? describeRef(service) : []))),
  ];
  return `${some(names)} ${names.length > 1 ? 'have' : 'has'} no ready endpoint`;
}

function failingOf(backends: readonly Destination[]): Destination[] {
  return backends.filter(({ service, noEndpoints }) => !service || noEndpoints);
}

function percentOf(backends: readonly Destination[]): number {
  return Number(backends.reduce((sum, one) => sum + one.percent, 0).toPrecision(4));
}

function forwarding(backends: readonly Destination[]): string {
  const failing = failingOf(backends);
  if (failing.length === 0) return 'forwarded';
  if (failing.length === backends.length)
    return 'an error, answered by the proxy: no backend can be used';
  return `forwarded, but for ${percentOf(failing)}% that get an error`;
}

function streaming({ outcome, listener, rule, backends = [], noEndpoints }: Journey): string {
  const isUdp = listener?.protocol === 'udp';
  const end = isUdp ? 'datagrams are dropped' : 'the connection is closed';
  if (noEndpoints) return `${end}: ${lacking(backends)}`;
  if (outcome === 'closed') {
    if (rule) return `${end}: ${describeRef(rule.object)} has no backend that can be used`;
    const lacks =
      listener?.protocol === 'tls' ? 'route, backend or usable certificate' : 'route or backend';
    return `${end}: the listener has no ${lacks}`;
  }
  const failing = failingOf(backends);
  const exception = `, but for ${percentOf(failing)}% that are ${isUdp ? 'dropped' : 'closed'}`;
  return `passed on as a stream, unread${failing.length > 0 ? exception : ''}`;
}

function result(journey: Journey): string {
  const { outcome, status, redirect, backends, noEndpoints, listener, allPolicies = [] } = journey;
  if (outcome === 'stream' || outcome === 'closed') return streaming(journey);
  if (outcome === 'routed' && backends) {
    const guards = guardsOf(allPolicies);
    const fate = noEndpoints ? `503, ${lacking(backends)}` : forwarding(backends);
    return guards.length > 0 ? `${fate}, unless refused by ${guards.join(' or ')}` : fate;
  }
  if (outcome === 'wrong-scheme' && listener?.protocol === 'tls')
    return 'the port speaks TLS; explain an https:// URL with the server name, whatever TLS carries';
  const why = redirect ? 'redirected' : OUTCOMES[outcome];
  return status === undefined ? why : `${status}, ${why}`;
}

function describeCertificate({
  secret,
  isDefault,
  names,
  validForHost,
  notAfter = '',
}: PresentedCertificate): string {
  if (!secret) return "the proxy's own, self-signed; clients will refuse it";
  const which = describeRef(secret) + (isDefault ? " (the fleet's default)" : '');
  return `${which} for ${some(names) || 'no name'}, until ${notAfter.slice(0, 10)}${validForHost ? '' : '; not valid for this host'}`;
}

function ruleLines({ object, field, file, line = 1, match }: Rule): string[] {
  return [
    `${describeRef(object)} ${field}${file === undefined ? '' : ` (${file}:${line})`}`,
    `  ${match}`,
  ];
}

function describePort(service: Source): string {
  return `${describeRef(service)} port ${service.section ?? ''}`;
}

function destinationLines({
  percent,
  service,
  protocol,
  tls,
  endpoints = [],
  policies,
}: Destination): string[] {
  if (!service) return [`${percent}% fail, as their backendRef is not valid`];
  const addresses = endpoints.map(
    ({ host, port }) => `${host.includes(':') ? `[${host}]` : host}:${port}`,
  );
  return [
    `${percent}% to ${describePort(service)} (${protocol ? PROTOCOLS[protocol] : ''}${tls ? ' over TLS' : ''}): ${some(addresses) || 'no endpoints'}`,
    ...policyLines(policies).map((line) => `  ${line}`),
  ];
}

function nearMissLines(misses: Journey['nearMisses'] = []): string[] {
  const nearestFirst = misses.toSorted(
    (a, b) => Number(a.lostOn === 'path') - Number(b.lostOn === 'path'),
  );
  const others = misses.length - MAX_NEAR_MISSES;
  return [
    ...nearestFirst
      .slice(0, MAX_NEAR_MISSES)
      .flatMap((miss) => [...ruleLines(miss), `  lost: ${miss.why}`]),
    ...(others > 0 ? [`and ${others} more, which --output json lists`] : []),
  ];
}

export function journeyLines(journey: Journey): string[] {
  const {
    fleet,
    listener,
    certificate,
    clientCertificate,
    path,
    rule,
    redirect,
    backends = [],
    problems = [],
  } = journey;
  const sections = {
    Fleet: fleet,
    Result: result(journey),
    Location: journey.location ?? (redirect?.url && templateWords(redirect.url)),
    Sender:
      journey.viaTrustedProxy &&
      'taken to be a trusted proxy; from anyone else, forwarded headers are ignored',
    Listener: listener && describeListener(listener),
    Certificate: certificate && describeCertificate(certificate),
    'Client certificate': clientCertificate,
    Path: path,
    Rule: rule && ruleLines(rule),
    Canary: journey.canary && describeRef(journey.canary),
    Policies: policyLines(journey.allPolicies),
    Backends: backends.flatMap(destinationLines),
    'Near misses': nearMissLines(journey.nearMisses),
    Problems: problems.flatMap(findingLines),
  };
  return columns(
    Object.entries(sections).flatMap(([title, lines = []]) =>
      [lines].flat().map((line, index) => [index === 0 ? title : '', line]),
    ),
  );
}
