// The config lines that route HTTP. They depend on the settings and the port, never on a route.
import { LOG_CAPTURES, logFormatLines } from './access-log.ts';
import { ASK_LUA } from './chains.ts';
import { mapArgument, quotable, type Frontend, type RoutingContext } from './context.ts';
import { authorityId } from './ids.ts';
import { LIMIT_LINES, LIMITED } from './limits.ts';
import { MAP_NAMES, type MapName } from './maps.ts';
import { rangeBounds } from './ranges.ts';
import {
  forwardedHeaderLines,
  normalisePathLines,
  PLAIN_PATH,
  READ_REQUEST,
} from './request-rules.ts';
import { BACKEND_TIMEOUT_LINES, CLIENT_TIMEOUT_LINES, HAS_TIMEOUT } from './timeouts.ts';
import { DROP_HTTP_OFFER, HAS_CONNECTION_HEADER, UPGRADE_LINES } from './upgrades.ts';

/** Rules cannot loop, so wildcards for hosts with more labels than this are left to Lua. */
const UNROLLED_LABELS = 8;

export function globalLines(context: RoutingContext): string[] {
  const luaDir = quotable(context.luaDir);
  return [
    'expose-experimental-directives',
    ...MAP_NAMES.map(
      (name) => `setenv HAPROXY_MAP_${name.toUpperCase()} '${quotable(context.mapPath(name))}'`,
    ),
    `setenv HAPROXY_RELAY_SOCKET '${quotable(context.relaySocket)}'`,
    `setenv HAPROXY_PASSWORD_SOCKET '${quotable(context.passwordSocket)}'`,
    `setenv HAPROXY_TRUSTED_PROXIES '[${rangeBounds(context.settings.trustedProxies).join()}]'`,
    `setenv HAPROXY_BUFFER_BYTES ${context.settings.headerBufferBytes}`,
    // Being interrupted can crash HAProxy 2.6, so a long search pauses by itself (Exchange:spend).
    `tune.lua.forced-yield ${2 ** 31 - 1}`,
    `lua-prepend-path '${luaDir}/?.lua'`,
    // The first is for the state that threads share, which exists though nothing runs in it.
    `lua-load '${luaDir}/no_inventory.lua'`,
    `lua-load-per-thread '${luaDir}/no_inventory.lua'`,
    `lua-load-per-thread '${luaDir}/main.lua'`,
  ];
}

/** Samples that give the `hostKey` of each pattern that the host fits, the most specific first. */
function hostKeys(scope: (stars: string) => string): [exact: string, ...wildcards: string[]] {
  const from = (label: number): string => `var(txn.host),field(${label},.,0)`;
  return [
    `var(txn.host),${scope('')}`,
    `${from(2)},${scope('*')}`,
    ...Array.from(
      { length: UNROLLED_LABELS - 1 },
      (_, index) => `${from(index + 2)},${scope('**')}`,
    ),
    `str(),${scope('**')}`,
  ];
}

/**
 * A plain path on an exact host finds its link, and leaves, within the first few rules. Other
 * requests go on to be normalised, and to try each listener and wildcard.
 */
function lookupLines(context: RoutingContext, { port, sni, authority }: Frontend): string[] {
  const map = (name: MapName): string => mapArgument(context, name);
  const setTable = (key: string): string =>
    `http-request set-var(txn.table) '${key},map_str(${map('listeners')})`;
  const setLink = (key: string): string =>
    `http-request set-var(txn.link) '${key},map_str(${map('sites')}),concat(,txn.key),map_beg(${map('paths')})'`;
  const askLua = `http-request set-var(txn.link) str(${ASK_LUA})`;
  const siteKeys = hostKeys((stars) => `concat(/${stars}/,txn.table)`);
  const connection = [port, sni ? 'https' : 'http', authority ? authorityId(authority) : 'none'];
  const followLink = [
    ...(context.settings.accessLog
      ? ['http-request set-var(txn.route) var(txn.link),field(2,:)']
      : []),
    'http-request set-var(txn.backend,ifnotempty) var(txn.link),field(1,:) if !needs_lua',
    'http-request allow if has_backend',
    `http-request lua.route ${connection.join(' ')} if has_link !${LIMITED}`,
    ...CLIENT_TIMEOUT_LINES,
    'http-request allow if has_backend',
    // HAProxy carries on after an error in Lua, which names a backend only as its last act.
    `http-request deny deny_status 500 if has_link !${LIMITED}`,
  ];
  return [
    'acl has_table var(txn.table) -m found',
    'acl has_link var(txn.link) -m found',
    'acl has_backend var(txn.backend) -m found',
    `acl needs_lua var(txn.link) -m beg : ${ASK_LUA}`,
    `${setTable(`str(${port})`)}'`,
    `${setLink(siteKeys[0])} if ${PLAIN_PATH}`,
    ...followLink,

    ...normalisePathLines(context.settings),
    `${askLua} if !has_link { var(txn.host),field(${UNROLLED_LABELS + 1},.) -m len gt 0 }`,
    ...(sni ? [`${askLua} if !has_table !{ ${sni},lower,strcmp(txn.host) eq 0 }`] : []),
    ...hostKeys((stars) => `concat(/${stars}/${port})`).map(
      (key) => `${setTable(key)},field(1,/)' if !has_table !has_link`,
    ),
    ...siteKeys.map((key) => `${setLink(key)} if !has_link`),
    ...followLink,
    `http-request return status 404 content-type text/plain string "404 Not Found\\n" unless ${LIMITED}`,
    ...LIMIT_LINES,
    ...CLIENT_TIMEOUT_LINES,
  ];
}

/** These rules may end the frontend's `http-request` rules early: put none after them. */
export function frontendLines(context: RoutingContext, frontend: Frontend): string[] {
  const { settings } = context;
  return [
    ...forwardedHeaderLines(settings, frontend),
    ...(settings.accessLog
      ? [
          ...logFormatLines(context, frontend),
          ...LOG_CAPTURES,
          'http-request set-var(txn.path) path',
        ]
      : []),
    ...READ_REQUEST,
    DROP_HTTP_OFFER,
    ...lookupLines(context, frontend),
    'acl unfinished var(txn.unfinished) -m found',
    'http-response lua.finish if unfinished',
    'http-response deny deny_status 500 if unfinished',
  ];
}

/** These rules may end the backend's `http-request` rules early: put none after them. */
export function backendLines(): string[] {
  return [
    `http-request allow unless ${HAS_TIMEOUT} || ${HAS_CONNECTION_HEADER}`,
    ...BACKEND_TIMEOUT_LINES,
    ...UPGRADE_LINES,
  ];
}
