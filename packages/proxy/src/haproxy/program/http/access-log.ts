// The line of a request, for the access log and for spans. With neither, there is no rule of this file.
import type { Settings } from '@holdfast/config';
import { AWAITS_RESPONSE } from '../../policies/compile.ts';
import { ID_LENGTH } from '../../routing/ids.ts';
import { encodedSource } from '../../routing/sources.ts';
import { jsonObject, jsonText, jsonToken, logFormat, SPAN_LEVEL } from '../log-format.ts';
import { byVersion } from '../section.ts';
import { mapArgument, type Frontend } from './context.ts';
import { CLIENT_LEFT, ROUTE_OF_LINK, WAS_ROUTED } from './count.ts';
import { setsFlag } from './policies.ts';
import { NOTE_UPSTREAM_STATUS, reasonLines, UPSTREAM_STATUS } from './reasons.ts';
import type { RelayContext } from './relay.ts';
import { byChance, IS_TRACED, TRACE_CONTEXT_LINES, unsampledContextLines } from './tracing.ts';

/** A request's headers are gone by the time it is logged, so each of these is kept in a variable. */
type Captured = readonly [field: string, sample: string, maxBytes: number, variable?: string];

const FOR_SPANS: readonly Captured[] = [
  ['requestId', 'req.fhdr(x-request-id)', 128],
  ['traceId', 'req.fhdr(traceparent,1),field(2,-)', 32],
  ['method', 'method', 32],
  ['scheme', 'req.hdr(x-forwarded-proto,-1)', 8],
  ['httpVersion', 'req.ver', 8],
  // An IPv6 address has colons before its port's.
  ['host', 'req.fhdr(host),lower,regsub(:[0-9]*$,),rtrim(.)', 253],
  // Normalising replaces this variable's value.
  ['path', 'path', 1024, 'txn.path'],
  ['userAgent', 'req.fhdr(user-agent)', 256],
];

/** A query often holds secrets, and so may a fragment and a user's name. The referer has none of them. */
const FOR_LOG: readonly Captured[] = [
  ...FOR_SPANS,
  ['referer', 'req.fhdr(referer),field(1,?#),regsub("//[^/]*@",//)', 512],
];

/** The route's object is looked up at the start, since it may be deleted before the request ends. */
const ROUTE_SOURCE = 'txn.log_route';

function sourceOf(context: RelayContext, id: string): string {
  return `${id},map_str(${mapArgument(context, 'sources')},${encodedSource(null)})`;
}

/** Right only if native rules go on to admit the request, or to answer it. */
function nativeRoute(context: RelayContext): Captured {
  return ['route', sourceOf(context, ROUTE_OF_LINK), Infinity, ROUTE_SOURCE];
}

/** No rule runs when a request ends with no response, so a rule for responses corrects these two. */
const [STATUS, UNANSWERED] = ['txn.status', 'txn.unanswered'];
const NO_RESPONSE_YET: Captured = ['reason', 'str(no-response)', 32, UNANSWERED];
const NOTE_RESPONSE = `http-after-response set-var(${STATUS}) status,unset-var(${UNANSWERED})`;

/** The server is `HOST:PORT_id`, or after a detour `relay/HOST:PORT_id`. With none, this gives `-:-`. */
const SERVER = 'srv_name,concat(/,txn.relayed_to)';
const ENDPOINT = `"%[${SERVER},regsub("^relay[^/]*/|:[^:]*$","",g)]:%[${SERVER},regsub("^[^:]*$|.*:|_.*","",g)]"`;

function headers(side: 'req' | 'res', names: readonly string[] = []): Captured[] {
  return [...new Set(names.map((name) => name.toLowerCase()))].map((name, index) => [
    name,
    `${side}.fhdr(${name})`,
    256,
    `txn.log_${side}_${index}`,
  ]);
}

const variableOf = ([field, , , variable]: Captured): string => variable ?? `txn.log_${field}`;

function fieldsOf(
  all: readonly Captured[],
  tokens: readonly string[] = [],
): Record<string, string> {
  return Object.fromEntries(
    all.map((one) => {
      const [field, , maxBytes] = one;
      const json = tokens.includes(field) ? jsonToken : jsonText;
      return [field, json(`var(${variableOf(one)})`, maxBytes)];
    }),
  );
}

const keeping = (one: Captured): string => `${one[1]},set-var(${variableOf(one)}),length`;

/** One action sets them all, which is cheaper than a rule for each. */
function capture(all: readonly Captured[]): string {
  return `set-var-fmt(txn.captured) '${all.map((one) => `%[${keeping(one)}]`).join('')}'`;
}

function chosenHeaders({
  accessLog,
  accessLogOptions,
}: Settings): Record<'request' | 'response', Captured[]> {
  const { requestHeaders, responseHeaders } = accessLog ? accessLogOptions : {};
  return { request: headers('req', requestHeaders), response: headers('res', responseHeaders) };
}

function format(context: RelayContext, { port }: Frontend): string {
  const { accessLog, tracing } = context.settings;
  const { request, response } = chosenHeaders(context.settings);
  return logFormat('http', port, {
    ...fieldsOf(accessLog ? FOR_LOG : FOR_SPANS, ['traceId', 'method', 'scheme', 'httpVersion']),
    status: accessLog ? `%[var(${STATUS},${CLIENT_LEFT})]` : '%ST',
    reason: jsonToken(`str(),concat(,txn.reason),concat(,${UNANSWERED})`, 32),
    durationMs: '%Ta',
    route: `%[var(${ROUTE_SOURCE},${encodedSource(null)}),ub64dec]`,
    backend: `%[${sourceOf(context, `var(txn.backend,none),bytes(0,${ID_LENGTH})`)},ub64dec]`,
    ...(accessLog && {
      bytesIn: '%U',
      bytesSent: '%B',
      endpoint: ENDPOINT,
      upstreamStatus: `%[var(${UPSTREAM_STATUS},-1)]`,
      upstreamMs: '%Tr',
    }),
    termination: '"%ts"',
    ...(tracing && {
      spanId: jsonToken('var(txn.span_id)', 16),
      parentSpanId: jsonToken('var(txn.parent),field(3,-)', 16),
    }),
    ...(request.length > 0 && { requestHeaders: jsonObject(fieldsOf(request)) }),
    ...(response.length > 0 && { responseHeaders: jsonObject(fieldsOf(response)) }),
  });
}

/** A traced request is always logged, since its span is made of that line. */
function samplingLines({ accessLog, accessLogOptions: { sampleRatio = 1 } }: Settings): string[] {
  if (!accessLog || sampleRatio === 1) return [];
  const rule = `set-log-level silent if { status lt 400 } !${byChance(sampleRatio)} !${IS_TRACED}`;
  return byVersion('2.8', [`http-after-response ${rule}`], [`http-response ${rule}`]);
}

/** By their place in a frontend. */
export interface LogLines {
  readonly format: readonly string[];
  /** Before the forwarded headers are added, while a header is quicker to look for. */
  readonly early: readonly string[];
  readonly request: readonly string[];
  /** Only the requests with `MAY_BE_TRACED` are sure to reach these. */
  readonly traced: readonly string[];
  /** For the requests that native rules have not admitted. */
  readonly fallback: readonly string[];
  /** Once Lua has found the route. */
  readonly routed: readonly string[];
  readonly response: readonly string[];
  /** For the responses to requests with `AWAITS_RESPONSE`. */
  readonly awaitedResponse: readonly string[];
}

const NO_LINES: LogLines = {
  format: [],
  early: [],
  request: [],
  traced: [],
  fallback: [],
  routed: [],
  response: [],
  awaitedResponse: [],
};

const LOG_AS_SPAN = `http-request set-log-level ${SPAN_LEVEL} if ${IS_TRACED}`;

/**
 * With no access log, one rule does all that a traced request needs.
 * HAProxy tries an ACL's lines until one holds. No length is negative, so it runs all of these.
 */
const spanOnlyLines = (route: Captured): string[] => [
  ...[...FOR_SPANS, route].map((one) => `acl fails_to_capture '${keeping(one)}' lt 0`),
  `acl awaits_response ${setsFlag(AWAITS_RESPONSE)}`,
  `${LOG_AS_SPAN} !fails_to_capture awaits_response`,
];

export function logLines(context: RelayContext, frontend: Frontend): LogLines {
  const { settings } = context;
  const { accessLog, tracing } = settings;
  if (!accessLog && !tracing) return NO_LINES;
  const common = {
    ...NO_LINES,
    format: [`log-format ${format(context, frontend)}`],
    early: tracing ? unsampledContextLines(tracing) : [],
    fallback: [`http-request unset-var(${ROUTE_SOURCE}) unless ${WAS_ROUTED}`],
    routed: [`http-request set-var(${ROUTE_SOURCE}) '${sourceOf(context, 'var(txn.route)')}'`],
  };
  if (!accessLog) {
    return {
      ...common,
      request: ['http-request set-log-level silent'],
      traced: [...TRACE_CONTEXT_LINES, ...spanOnlyLines(nativeRoute(context))],
      awaitedResponse: [NOTE_UPSTREAM_STATUS],
    };
  }
  const request = [
    ...(tracing ? [...TRACE_CONTEXT_LINES, LOG_AS_SPAN] : []),
    `http-request ${capture([...FOR_LOG, nativeRoute(context), NO_RESPONSE_YET, ...chosenHeaders(settings).request])}`,
  ];
  return { ...common, request, response: [NOTE_UPSTREAM_STATUS] };
}

/** The `http-after-response` rules for every response, and for those whose status is not 200. */
export function afterResponseLogLines(context: RelayContext): Record<'all' | 'reasons', string[]> {
  const { settings } = context;
  if (!settings.accessLog && !settings.tracing) return { all: [], reasons: [] };
  const { response } = chosenHeaders(settings);
  return {
    all: [
      ...(response.length > 0 ? [`http-after-response ${capture(response)}`] : []),
      ...(settings.accessLog ? [NOTE_RESPONSE] : []),
      ...samplingLines(settings),
    ],
    // A status of 400 may have become 499 meanwhile.
    reasons: [...(settings.accessLog ? [NOTE_RESPONSE] : []), ...reasonLines(context)],
  };
}
