export { ManagerFailure, type FailureKind } from './failure.ts';
export { runManager } from './manager.ts';
/** @public Release 0.1 exports it here. */
export { controllerNames } from './options.ts';
export type { ManagerOptions } from './options.ts';
