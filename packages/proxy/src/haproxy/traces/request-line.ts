// A traced request's log line, in the words of OpenTelemetry's HTTP conventions.
import type { Attributes, AttributeValue } from '@opentelemetry/api';
import * as names from '@opentelemetry/semantic-conventions';
import type { LoggedSource } from '../routing/sources.ts';

/** Of the fields in program/http/access-log.ts. */
export interface RequestLine {
  readonly time: string;
  readonly durationMs: number;
  readonly traceId: string;
  readonly spanId: string;
  readonly parentSpanId: string;
  readonly client: string;
  readonly port: number;
  readonly requestId: string;
  readonly method: string;
  readonly scheme: string;
  readonly httpVersion: string;
  readonly host: string;
  readonly path: string;
  readonly userAgent: string;
  /** -1 if the client left before a backend was reached. */
  readonly status: number;
  readonly reason: string;
  readonly termination: string;
  readonly route: LoggedSource | null;
  readonly backend: LoggedSource | null;
}

const KNOWN_METHOD = /^(?:GET|HEAD|POST|PUT|DELETE|CONNECT|OPTIONS|TRACE|PATCH|QUERY)$/;

/** HAProxy writes `-` for text that it does not have. */
export function known(text: string): string | undefined {
  return text === '-' ? undefined : text;
}

/** Undefined for a line that a full pipe has cut, and for HAProxy's own messages. */
export function readRequestLine(text: string): RequestLine | undefined {
  try {
    const line = JSON.parse(text) as Partial<RequestLine>;
    return known(line.spanId ?? '-') ? (line as RequestLine) : undefined;
  } catch {
    return undefined;
  }
}

/** Undefined for a request that did not fail. `SD` and `sD` say that the backend broke off its body. */
export function errorType({ status, termination }: RequestLine): string | undefined {
  if (status >= 500) return String(status);
  return /^sD/i.test(termination) ? 'incomplete_response' : undefined;
}

export function spanName({ method, route }: RequestLine): string {
  return [KNOWN_METHOD.test(method) ? method : 'HTTP', route?.path].join(' ').trim();
}

type Attribute = readonly [name: string, read: (line: RequestLine) => AttributeValue | undefined];

const ATTRIBUTES: readonly Attribute[] = [
  [
    names.ATTR_HTTP_REQUEST_METHOD,
    ({ method }) => (KNOWN_METHOD.test(method) ? method : names.HTTP_REQUEST_METHOD_VALUE_OTHER),
  ],
  [
    names.ATTR_HTTP_REQUEST_METHOD_ORIGINAL,
    ({ method }) => (KNOWN_METHOD.test(method) ? undefined : method),
  ],
  [names.ATTR_HTTP_RESPONSE_STATUS_CODE, ({ status }) => (status > 0 ? status : undefined)],
  [names.ATTR_ERROR_TYPE, errorType],
  [names.ATTR_HTTP_ROUTE, ({ route }) => route?.path],
  [names.ATTR_URL_SCHEME, ({ scheme }) => known(scheme)],
  [names.ATTR_URL_PATH, ({ path }) => known(path)],
  [names.ATTR_SERVER_ADDRESS, ({ host }) => known(host)],
  [names.ATTR_SERVER_PORT, ({ port }) => port],
  [names.ATTR_NETWORK_PEER_ADDRESS, ({ client }) => client],
  [
    names.ATTR_NETWORK_PROTOCOL_VERSION,
    ({ httpVersion: version }) => (version === '2.0' ? '2' : known(version)),
  ],
  [names.ATTR_USER_AGENT_ORIGINAL, ({ userAgent }) => known(userAgent)],
  ['holdfast.request_id', ({ requestId }) => known(requestId)],
  ['holdfast.reason', ({ reason }) => known(reason)],
  ['holdfast.route.kind', ({ route }) => route?.kind],
  ['holdfast.route.namespace', ({ route }) => route?.namespace],
  ['holdfast.route.name', ({ route }) => route?.name],
  ['holdfast.service.namespace', ({ backend }) => backend?.namespace],
  ['holdfast.service.name', ({ backend }) => backend?.name],
];

export function attributesOf(line: RequestLine): Attributes {
  const attributes: Attributes = {};
  for (const [name, read] of ATTRIBUTES) {
    const value = read(line);
    if (value !== undefined) attributes[name] = value;
  }
  return attributes;
}
