// The HTTP side of HAProxy: a fixed program, and the maps that it reads. docs/routing.md explains it.
export { backendId } from './ids.ts';
export { MAP_NAMES, type MapEdit, type MapName } from './maps.ts';
export { backendLines, frontendLines, globalLines, mirrorFrontendLines } from './program.ts';
export type { Probe } from './regex-checks.ts';
export { Routing } from './routing.ts';
export { LUA_DIR, type Frontend, type RoutingContext } from './context.ts';
