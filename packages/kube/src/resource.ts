/** One version of one kind of object. */
export interface Resource {
  /** Empty for the core group. */
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  readonly plural: string;
}

export interface ObjectKey {
  /** Left out for a cluster-scoped kind. */
  readonly namespace?: string;
  readonly name: string;
}

export interface ObjectMeta extends ObjectKey {
  readonly uid?: string;
  readonly resourceVersion?: string;
  readonly generation?: number;
  readonly creationTimestamp?: string;
  readonly deletionTimestamp?: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
}

/** An object as the API server's JSON has it. */
export interface KubeObject {
  readonly apiVersion?: string;
  readonly kind?: string;
  readonly metadata: ObjectMeta;
}

export function apiVersionOf({ group, version }: Resource): string {
  return group === '' ? version : `${group}/${version}`;
}

/** As kubectl and RBAC name it, and as its CRD is named: `ingresses.networking.k8s.io`. */
export function qualifiedName({ group, plural }: Pick<Resource, 'group' | 'plural'>): string {
  return group === '' ? plural : `${plural}.${group}`;
}

export function pathOf(resource: Resource, { namespace, name }: Partial<ObjectKey>): string {
  return [
    resource.group === '' ? '/api' : '/apis',
    apiVersionOf(resource),
    ...(namespace === undefined ? [] : ['namespaces', encodeURIComponent(namespace)]),
    resource.plural,
    ...(name === undefined ? [] : [encodeURIComponent(name)]),
  ].join('/');
}

/** A load balancer on the way may refuse a far longer one, which would look like an outage. */
const LONGEST_NAME = 253;

/** Names come from other people's objects, and some would address another path, or none. */
export function isAddressable({ namespace, name }: ObjectKey): boolean {
  return [namespace, name].every(
    (part) => part === undefined || (part.length <= LONGEST_NAME && !/^\.{0,2}$|[/%]/.test(part)),
  );
}

type WrittenMeta = ObjectMeta & { readonly managedFields?: readonly { readonly time?: string }[] };

function lastWritten({ managedFields = [] }: WrittenMeta): string {
  return managedFields.reduce((latest, { time = '' }) => (time > latest ? time : latest), '');
}

/**
 * Differs between two versions of an object. The resource version alone would not: after an etcd
 * restore, the same number can be given to another write.
 */
export function fingerprint({ metadata }: KubeObject): string {
  return [metadata.uid, metadata.resourceVersion, lastWritten(metadata)].join(' ');
}

/** Keeps an object's key, and what `fingerprint` reads. */
export function versionOnly(object: KubeObject): KubeObject {
  const { namespace, name, uid, resourceVersion } = object.metadata;
  const managedFields = [{ time: lastWritten(object.metadata) }];
  const metadata: WrittenMeta = { namespace, name, uid, resourceVersion, managedFields };
  return { metadata };
}

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/**
 * Drops `managedFields` and kubectl's copy of the object. They outweigh most objects, and the copy
 * of a Secret holds its data.
 */
export function withoutBookkeeping<T extends KubeObject>(object: T): T {
  const { managedFields, ...metadata } = object.metadata as ObjectMeta & { managedFields?: never };
  if (metadata.annotations?.[LAST_APPLIED] === undefined) return { ...object, metadata };
  const { [LAST_APPLIED]: copy, ...annotations } = metadata.annotations;
  return { ...object, metadata: { ...metadata, annotations } };
}
