// For following a cluster outside a manager.
export type { CacheContext } from '../context.ts';
export { runTogether, TaskGroup } from '../task-group.ts';
export { CrdWatch } from './crd-watch.ts';
export { KindCache, type KindSink } from './kind-cache.ts';
