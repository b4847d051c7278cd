// A traced request's log line, in the words of OpenTelemetry's HTTP conventions.
import type { Attributes } from '@opentelemetry/api';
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

export function attributesOf(line: RequestLine): Attributes {
  const { method, status, route, backend } = line;
  const isKnown = KNOWN_METHOD.test(method);
  return {
    [names.ATTR_HTTP_REQUEST_METHOD]: isKnown ? method : names.HTTP_REQUEST_METHOD_VALUE_OTHER,
    [names.ATTR_HTTP_REQUEST_METHOD_ORIGINAL]: isKnown ? undefined : method,
    [names.ATTR_HTTP_RESPONSE_STATUS_CODE]: status > 0 ? status : undefined,
    [names.ATTR_ERROR_TYPE]: errorType(line),
    [names.ATTR_HTTP_ROUTE]: route?.path,
    [names.ATTR_URL_SCHEME]: known(line.scheme),
    [names.ATTR_URL_PATH]: known(line.path),
    [names.ATTR_SERVER_ADDRESS]: known(line.host),
    [names.ATTR_SERVER_PORT]: line.port,
    [names.ATTR_NETWORK_PEER_ADDRESS]: line.client,
    [names.ATTR_NETWORK_PROTOCOL_VERSION]: known(line.httpVersion.replace(/^2\.0$/, '2')),
    [names.ATTR_USER_AGENT_ORIGINAL]: known(line.userAgent),
    'holdfast.request_id': known(line.requestId),
    'holdfast.reason': known(line.reason),
    'holdfast.route.kind': route?.kind,
    'holdfast.route.namespace': route?.namespace,
    'holdfast.route.name': route?.name,
    'holdfast.service.namespace': backend?.namespace,
    'holdfast.service.name': backend?.name,
  };
}
