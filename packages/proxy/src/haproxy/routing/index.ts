// Turns routes and policies into the maps that program/http reads. docs/internals/routing.md explains them.
export type { Ramp, SteeredServers } from './endpoints.ts';
export { backendId, hashId } from './ids.ts';
export type { ListedNames } from './listed-names.ts';
export { copyOfEntry } from './listeners.ts';
export { MAP_NAMES, type MapEdit } from './maps.ts';
export { pooledBackendId } from './pool-terms.ts';
export { Routing, type PoolUse } from './routing.ts';
