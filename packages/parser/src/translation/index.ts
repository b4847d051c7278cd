export { tooLarge } from './budgets.ts';
export { compact } from './compact.ts';
export { fetchedResource } from './fetched-resource.ts';
export type { FleetPart, FleetWriter, Includer, Writer } from './output.ts';
export { objectKey, objectRef, resource, type Named, type Resource } from './resource.ts';
export {
  fleetPart,
  observations,
  translator,
  type Api,
  type MergeStatus,
  type ObjectTranslator,
} from './translator.ts';
export { MOST_ROOM, type Room } from './closing.ts';
export type { Size } from './usage.ts';
