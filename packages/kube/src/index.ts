export { Backoff, jitter } from './backoff.ts';
export { ApiClient, type ClientOptions, type ObjectList, type Selection } from './client.ts';
export { CRDS, Discovery, type Availability } from './discovery.ts';
export { Elector, type Term } from './elector.ts';
export { systemClock, type Clock, type RequestOutcome, type Verb } from './environment.ts';
export { ApiError, isApiError } from './errors.ts';
export { EventRecorder, EVENTS, type EventSubject, type Occurrence } from './events.ts';
export { contextNames, KubeconfigError, loadKubeconfig, type ClusterAccess } from './kubeconfig.ts';
export { LeadershipLostError, LEASES, type Lease } from './lease.ts';
export { isNamespaceDeleted } from './namespaces.ts';
export { describePermission, missingPermissions, type Permission } from './permissions.ts';
export { forwardPort, PODS } from './port-forward.ts';
export type { ReflectorOptions, ReflectorStatus, Sink, SyncMode } from './reflection.ts';
export { Reflector } from './reflector.ts';
export {
  apiVersionOf,
  fingerprint,
  qualifiedName,
  versionOnly,
  withoutBookkeeping,
  type KubeObject,
  type ObjectKey,
  type ObjectMeta,
  type Resource,
} from './resource.ts';
export { RestoreDetector } from './restore-detector.ts';
export {
  childController,
  /** @public Release 0.1 exports it. */
  Doorbell,
  firstOf,
  Notifier,
  onAbort,
  sleep,
  unlessAborted,
  untilAborted,
} from './waiting.ts';
