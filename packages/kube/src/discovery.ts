import type { ApiClient } from './client.ts';
import { ApiError, foreignAnswer, isApiError } from './errors.ts';
import { fingerprint, qualifiedName, type KubeObject, type Resource } from './resource.ts';

export const CRDS: Resource = {
  group: 'apiextensions.k8s.io',
  version: 'v1',
  kind: 'CustomResourceDefinition',
  plural: 'customresourcedefinitions',
};

export type Availability =
  { readonly state: 'served'; readonly versions: readonly string[] } | { readonly state: 'absent' };

type CustomKind = Pick<Resource, 'group' | 'plural'>;

interface Crd extends KubeObject {
  readonly spec: { readonly versions: readonly { name: string; served: boolean }[] };
  readonly status?: { readonly conditions?: readonly { type: string; status: string }[] | null };
}

interface GroupList {
  readonly groups?: readonly { name: string; versions: readonly { version: string }[] }[];
}

interface ResourceList {
  readonly resources?: readonly { name: string }[];
}

const ABSENT: Availability = { state: 'absent' };

function availabilityOf({ metadata, spec, status }: Crd): Availability {
  // A CRD never stops being Established, so one that is not has never held an object.
  if (!status?.conditions?.some((one) => one.type === 'Established' && one.status === 'True'))
    return ABSENT;
  const versions = spec.versions.filter(({ served }) => served).map(({ name }) => name);
  if (versions.length > 0) return { state: 'served', versions };
  throw new ApiError('unavailable', `${metadata.name} is installed, but serves no version`);
}

/** Finds out whether custom resources are installed. When it cannot tell, it throws. */
export class Discovery {
  private readonly known = new Map<string, { version: string; availability: Availability }>();

  constructor(private readonly client: ApiClient) {}

  async lookUp(kind: CustomKind, signal: AbortSignal): Promise<Availability> {
    try {
      return await this.readCrd(qualifiedName(kind), signal);
    } catch (error) {
      if (isApiError(error, 'forbidden')) return this.readGroups(kind, signal);
      throw error;
    }
  }

  /** The CRD is the source, which the discovery documents follow with some delay. */
  private async readCrd(name: string, signal: AbortSignal): Promise<Availability> {
    // A schema can weigh a megabyte, so it is only fetched when the CRD has changed.
    const known = this.known.get(name);
    if (known) {
      const head = await this.client.get(CRDS, { name }, signal, { metadataOnly: true });
      if (head && known.version === fingerprint(head)) return known.availability;
    }

    const crd = await this.client.get<Crd>(CRDS, { name }, signal);
    if (!crd) return ABSENT;
    const availability = availabilityOf(crd);
    this.known.set(name, { version: fingerprint(crd), availability });
    return availability;
  }

  /** Absence is read from lists that leave the kind out, since a 404 here is anybody's. */
  private async readGroups(kind: CustomKind, signal: AbortSignal): Promise<Availability> {
    // An API server that is still starting has not added the custom groups yet.
    await this.client.checkReady(signal);
    const { groups }: GroupList = await this.client.json({ verb: 'get', path: '/apis' }, signal);
    if (!groups) throw foreignAnswer('get /apis');

    const versions: string[] = [];
    for (const { version } of groups.find(({ name }) => name === kind.group)?.versions ?? []) {
      const path = `/apis/${kind.group}/${version}`;
      const { resources }: ResourceList = await this.client.json({ verb: 'get', path }, signal);
      if (!resources) throw foreignAnswer(`get ${path}`);
      if (resources.some(({ name }) => name === kind.plural)) versions.push(version);
    }
    return versions.length > 0 ? { state: 'served', versions } : ABSENT;
  }
}
