// The rules of an HTTP frontend, phase by phase. They depend on the settings, the port and the
// listed header names, never on a route. test/program has them written out.
//
// `tcp-request content` rules come first. They only read the request, and either find its backend
// or leave it to Lua. `http-request` rules then change it. So Lua always meets a request as it was
// sent, whichever native rule gave up on it.
import { COUNT_PASS_LINES } from '../loops.ts';
import { afterResponseLogLines, logLines } from './access-log.ts';
import { clientOf, peerAcls } from './client.ts';
import type { Frontend, RoutingContext } from './context.ts';
import {
  CLIENT_LEFT_LINES,
  COUNT_OTHER_LINES,
  COUNT_USUAL_LINES,
  END_SAMPLE,
  ROUTE_OF_LINK,
  START_SAMPLE,
  TIME_LINES,
  trackRoute,
  WAS_ROUTED,
  WAS_ROUTED_ACL,
} from './count.ts';
import { LUA_RESPONSE_LINES, luaGlobalLines, luaRequestLines, NOT_FOUND_TEXT } from './lua.ts';
import {
  ALLOW_ROUTED,
  AWAIT_LUA,
  policyLines,
  readRecordLines,
  READS_CLIENT_ACL,
  responseExit,
} from './policies.ts';
import type { RelayContext } from './relay.ts';
import { CHOOSE_LINES, COUNT_UNLISTED_MATCH, NO_LINK, readTableLine, routeLines } from './route.ts';
import {
  forwardedHeaderLines,
  KEEP_SENT_HEADERS,
  normaliseLines,
  REQUEST_ACLS,
} from './sanitise.ts';
import { BACKEND_TIMEOUT_LINES, HAS_TIMEOUT } from './timeouts.ts';
import {
  DROP_HTTP_OFFER,
  HAS_CONNECTION_HEADER,
  PLAIN_GRPC_SCHEME,
  UPGRADE_LINES,
} from './upgrades.ts';

const STATE_ACLS = ['key', 'table', 'link', 'backend']
  .map((name) => `acl has_${name} var(txn.${name}) -m found`)
  .concat('acl unfinished var(txn.unfinished) -m found', WAS_ROUTED_ACL);

/** For the `global` section. */
export function globalLines(context: RoutingContext, ports: readonly number[]): string[] {
  return [...luaGlobalLines(context), ...ports.map((port) => readTableLine(context, port))];
}

/** The rules that serve requests without Lua, by the phase that they are in. */
type NativeTier = Record<
  'inspect' | 'usualExit' | 'transform' | 'fallback' | 'notFound' | 'respond',
  readonly string[]
>;

function nativeTier(context: RelayContext, frontend: Frontend): NativeTier {
  const client = clientOf(context, frontend, READS_CLIENT_ACL);
  const policies = policyLines(context, client);
  return {
    inspect: [
      '# route',
      ...routeLines(context, frontend),
      '# choose',
      ...CHOOSE_LINES,
      '# admit',
      ...readRecordLines(context),
      ...client.lines,
      ...policies.admit,
    ],
    usualExit: policies.usualExit,
    transform: policies.transform,
    fallback: [...policies.fallback, COUNT_UNLISTED_MATCH],
    notFound: [
      `${trackRoute()} if ${NO_LINK}`,
      `http-request return status 404 content-type text/plain string "${NOT_FOUND_TEXT}\\n" if ${NO_LINK}`,
    ],
    respond: policies.respond,
  };
}

const NO_NATIVE_TIER: NativeTier = {
  inspect: [],
  usualExit: [],
  transform: [AWAIT_LUA, ALLOW_ROUTED],
  fallback: [],
  notFound: [],
  respond: [],
};

/** These rules may end each of the frontend's lists of rules early: put none after them. */
export function frontendLines(context: RelayContext, frontend: Frontend): string[] {
  const { settings } = context;
  const native = frontend.luaOnly ? NO_NATIVE_TIER : nativeTier(context, frontend);
  const log = logLines(context, frontend);
  return [
    ...log.format,
    ...STATE_ACLS,
    ...REQUEST_ACLS,
    ...peerAcls(settings),
    ...(frontend.first?.inspect ?? []),
    ...native.inspect,
    ...(frontend.first?.request ?? []),
    '# sanitise',
    KEEP_SENT_HEADERS,
    ...COUNT_PASS_LINES,
    ...log.early,
    ...forwardedHeaderLines(settings, frontend),
    '# count',
    START_SAMPLE,
    `${trackRoute(ROUTE_OF_LINK)} if ${WAS_ROUTED}`,
    ...log.request,
    '# transform',
    ...native.usualExit,
    ...log.traced,
    ...native.transform,
    '# requests that native rules have not admitted',
    ...log.fallback,
    ...native.fallback,
    DROP_HTTP_OFFER,
    ...normaliseLines(settings),
    ...native.notFound,
    ...luaRequestLines(frontend, log.routed),
    '# respond',
    ...log.response,
    // Before the policies, which may remove it.
    'http-response add-header server holdfast unless { res.fhdr(server) -m found }',
    responseExit(native.respond),
    ...log.awaitedResponse,
    END_SAMPLE,
    ...native.respond,
    ...LUA_RESPONSE_LINES,
  ];
}

/** The last rules of a frontend, which also see HAProxy's own answers. They are the same on every port. */
export function afterResponseLines(context: RelayContext, unless200: readonly string[]): string[] {
  const log = afterResponseLogLines(context);
  return [
    ...log.all,
    '# count',
    ...COUNT_USUAL_LINES,
    ...CLIENT_LEFT_LINES,
    ...TIME_LINES,
    ...unless200,
    ...log.reasons,
    ...COUNT_OTHER_LINES,
  ];
}

/** These end the backend's `http-request` rules for the usual request, unless one of `others` holds. */
export function backendLines(...others: string[]): string[] {
  return [
    `http-request allow unless ${[HAS_TIMEOUT, HAS_CONNECTION_HEADER, ...others].join(' || ')}`,
    ...BACKEND_TIMEOUT_LINES,
    ...UPGRADE_LINES,
    // Every HTTP/2 request gets this far, since it needs a budget.
    PLAIN_GRPC_SCHEME,
  ];
}
