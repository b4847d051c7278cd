// The HTTP side of HAProxy: a fixed program, and the maps that it reads. docs/routing.md explains it.
export { backendId, hashId } from './ids.ts';
export { CLIENT_TABLE, CLIENT_TABLE_LINES } from './limits.ts';
export { MAP_NAMES, type MapEdit, type MapName } from './maps.ts';
export { poolTerms, type PoolTerms } from './pool-terms.ts';
export { backendLines, frontendLines, globalLines } from './program.ts';
export type { Probe } from './regex-checks.ts';
export { DETOUR_BACKEND, detourBackendLines, relayFrontendLines } from './relay.ts';
export { Routing } from './routing.ts';
export { NO_LIMIT_MS } from './timeouts.ts';
export { LUA_DIR, type Frontend, type RoutingContext } from './context.ts';
