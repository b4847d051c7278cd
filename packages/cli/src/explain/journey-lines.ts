import type { Source } from '@holdfast/config';
import {
  describeListener,
  type Destination,
  type Journey,
  type PolicyPart,
  type PresentedCertificate,
  type Rule,
} from '@holdfast/model';
import { some } from '@holdfast/model/words';
import { describeRef } from '@holdfast/parser/describe-ref';
import { dump } from 'js-yaml';
import { findingLines } from '../finding-lines.ts';
import { columns } from '../output.ts';

/** A host may have thousands of paths. The JSON has them all. */
const MAX_NEAR_MISSES = 20;

/** The filters whose answer depends on more than a URL and headers. */
const GUARDS = [
  'script',
  'clientCertificate',
  'maxBodyBytes',
  'clientLimits',
  'access',
  'externalAuth',
] as const;
/** And the fields of a RoutePolicy. */
const PROTECTIONS = [
  'maxBodyBytes',
  'addresses',
  'basicAuth',
  'jwt',
  'oidc',
  'forwardAuth',
  'rateLimits',
];

const OUTCOMES: Readonly<Record<Journey['outcome'], string>> = {
  routed: 'answered by the proxy',
  'no-route': 'no rule matches',
  'no-listener': 'no listener takes this port and host',
  'bad-host': 'the Host header is not valid',
  'bad-path': 'the path is malformed or ambiguous',
  misdirected: "the Host header belongs to another listener than the connection's server name",
  'wrong-scheme': 'the port speaks the other of http and https',
  http3: 'HTTP/3 has this port; explain an https:// URL to see where a request goes',
  stream: 'passed on as a stream, unread',
  closed: 'the connection is closed: the listener has no route, backend or usable certificate',
};

const oneLine = (value: unknown): string =>
  dump(value, { flowLevel: 0, lineWidth: -1, noRefs: true, skipInvalid: true }).trim();

function filterLines(filters: object = {}): string[] {
  return Object.entries(filters).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}: ${oneLine(value)}`,
  );
}

function policyLines(parts: readonly PolicyPart[] = []): string[] {
  return parts.map(({ field, does, from }) => `${does} (${field} of ${from})`);
}

function lacking(backends: readonly Destination[]): string {
  const names = [
    ...new Set(backends.flatMap(({ service }) => (service ? describeRef(service) : []))),
  ];
  return `${some(names)} ${names.length > 1 ? 'have' : 'has'} no ready endpoint`;
}

function forwarding(backends: readonly Destination[]): string {
  const failing = backends.filter(({ service, noEndpoints }) => !service || noEndpoints);
  if (failing.length === 0) return 'forwarded';
  if (failing.length === backends.length)
    return 'an error, answered by the proxy: no backend can be used';
  const percent = Math.round(failing.reduce((sum, one) => sum + one.percent, 0));
  return `forwarded, but for ${percent}% that get an error`;
}

function result({
  outcome,
  status,
  redirect,
  backends,
  noEndpoints,
  listener,
  filters = {},
  policies = [],
}: Journey): string {
  if (outcome === 'routed' && backends) {
    const protections = PROTECTIONS.filter((name) => policies.some(({ field }) => field === name));
    const guards = [
      ...new Set([...protections, ...GUARDS.filter((name) => filters[name] !== undefined)]),
    ];
    const fate = noEndpoints ? `503, ${lacking(backends)}` : forwarding(backends);
    return guards.length > 0 ? `${fate}, unless refused by ${guards.join(' or ')}` : fate;
  }
  if (listener?.protocol === 'udp' && backends) {
    if (outcome === 'closed') return 'datagrams are dropped: the listener has no route or backend';
    if (noEndpoints) return `datagrams are dropped: ${lacking(backends)}`;
  }
  if (noEndpoints && backends) return `the connection is closed: ${lacking(backends)}`;
  const why = redirect ? `redirected with ${oneLine(redirect)}` : OUTCOMES[outcome];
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
  filters,
  policies,
}: Destination): string[] {
  if (!service) return [`${percent}% fail, as their backendRef is not valid`];
  const addresses = endpoints.map(
    ({ host, port }) => `${host.includes(':') ? `[${host}]` : host}:${port}`,
  );
  return [
    `${percent}% to ${describePort(service)} (${protocol ?? ''}${tls ? ' over TLS' : ''}): ${some(addresses) || 'no endpoints'}`,
    ...[...filterLines(filters), ...policyLines(policies)].map((line) => `  ${line}`),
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
    backends = [],
    problems = [],
  } = journey;
  const sections = {
    Fleet: fleet,
    Result: result(journey),
    Location: journey.location,
    Sender:
      journey.viaTrustedProxy &&
      'taken to be a trusted proxy; from anyone else, forwarded headers are ignored',
    Listener: listener && describeListener(listener),
    Certificate: certificate && describeCertificate(certificate),
    'Client certificate': clientCertificate,
    Path: path,
    Rule: rule && ruleLines(rule),
    Policies: policyLines(journey.policies),
    Filters: [journey.filters, ...(journey.moreFilters ?? [])].flatMap(filterLines),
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
