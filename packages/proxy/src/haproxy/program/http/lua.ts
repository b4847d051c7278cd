// The Lua tier takes every request that native rules have found no backend for.
import { headerSenders } from '@holdfast/config';
import { GENERATION_VARIABLE } from '../../names.ts';
import { POLICIES } from '../../policies/index.ts';
import { VERSION_KEY } from '../../routing/chains.ts';
import { authorityId } from '../../routing/ids.ts';
import { ASK_LUA, LINK_FIELDS, LUA_LINK } from '../../routing/link-format.ts';
import { MAP_NAMES } from '../../routing/maps.ts';
import { END_OF_PATH, KEY_BYTES, REGEX_KEY } from '../../routing/path-keys.ts';
import { rangeBounds } from '../../routing/ranges.ts';
import { PASS_HEADERS } from '../loops.ts';
import { PORT_VARIABLE, quotable, type Frontend, type RoutingContext } from './context.ts';
import { NO_ROUTE, trackRoute } from './count.ts';
import { DETOUR_BACKEND, RELAY_HEADER } from './relay.ts';
import { HOST_NAME } from './sanitise.ts';
import { CLIENT_TIMEOUT_LINES } from './timeouts.ts';

export const NOT_FOUND_TEXT = '404 Not Found';

/** All that Lua and TypeScript must agree on. lua/constants.lua reads them from the environment. */
function constants(context: RoutingContext): [name: string, value: string | number][] {
  const { settings } = context;
  return [
    ...Object.entries({
      NOT_FOUND_TEXT,
      PORT_VARIABLE,
      ASK_LUA,
      LUA_LINK,
      REGEX_KEY,
      KEY_BYTES,
      END_OF_PATH,
      VERSION_KEY,
      DETOUR_BACKEND,
      RELAY_HEADER,
      GENERATION_VARIABLE,
      PASS_HEADERS: PASS_HEADERS.join(),
      LINK_FIELDS: LINK_FIELDS.join(),
      POLICIES: [...new Set(POLICIES.map(({ name }) => name))].join(),
      RELAY_SOCKET: context.relaySocket,
      HELPER_SOCKET: context.helperSocket,
      // In brackets, since HAProxy takes no empty value.
      TRUSTED_PROXIES: `[${rangeBounds(headerSenders(settings)).join()}]`,
      CLIENT_ADDRESS_HEADER: settings.clientAddressHeader.toLowerCase(),
      KEEP_PATHS: Number(settings.keepPaths),
      MERGE_SLASHES: Number(settings.mergeSlashes),
      REFUSE_AMBIGUOUS_SLASHES: Number(settings.refuseAmbiguousSlashes),
      FALL_THROUGH: Number(settings.fallThrough),
      BUFFER_BYTES: settings.headerBufferBytes,
    }),
    ...MAP_NAMES.map((name): [string, string] => [
      `MAP_${name.toUpperCase()}`,
      context.mapPath(name),
    ]),
    ...POLICIES.flatMap(({ support }) => Object.entries(support?.constants ?? {})),
  ];
}

export function luaGlobalLines(context: RoutingContext): string[] {
  const luaDir = quotable(context.luaDir);
  return [
    'expose-experimental-directives',
    ...constants(context).map(
      ([name, value]) => `setenv HAPROXY_${name} '${quotable(String(value))}'`,
    ),
    // Being interrupted can crash HAProxy 2.6, so a long search pauses by itself (Exchange:spend).
    `tune.lua.forced-yield ${2 ** 31 - 1}`,
    `lua-prepend-path '${luaDir}/?.lua'`,
    `lua-prepend-path '${luaDir}/lua/?.lua'`,
    // The first is for the state that threads share, which exists though nothing runs in it.
    `lua-load '${luaDir}/lua/no_inventory.lua'`,
    `lua-load-per-thread '${luaDir}/lua/no_inventory.lua'`,
    `lua-load-per-thread '${luaDir}/lua/main.lua'`,
  ];
}

/** `routed` are rules for once Lua has set `txn.route`. */
export function luaRequestLines(
  { port, sni, authority }: Frontend,
  routed: readonly string[],
): string[] {
  const connection = [port, sni ? 'https' : 'http', authority ? authorityId(authority) : 'none'];
  return [
    `http-request set-var(txn.host) ${HOST_NAME}`,
    'http-request set-var(txn.key) var(txn.normalised_key)',
    `http-request lua.route ${connection.join(' ')}`,
    trackRoute(`var(txn.route,${NO_ROUTE})`),
    ...routed,
    ...POLICIES.flatMap(({ support }) => support?.resume ?? []),
    // Lua keeps its answer until now, so that the request has been tied to its route's counters.
    'http-request lua.answer if { var(txn.has_reply) -m found }',
    'http-request lua.hang_up if { var(txn.has_socket) -m found }',
    // HAProxy carries on after an error in Lua, which names a backend only as its last act.
    'http-request deny deny_status 500 unless has_backend',
    ...CLIENT_TIMEOUT_LINES,
  ];
}

export const LUA_RESPONSE_LINES = [
  'http-response lua.finish if unfinished',
  'http-response deny deny_status 500 if unfinished',
];
