export { ManagerFailure, type FailureKind } from './failure.ts';
export { runManager } from './manager.ts';
export { controllerNames, type ManagerOptions } from './options.ts';
