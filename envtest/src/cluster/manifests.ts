import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { eventually } from '../eventually.ts';
import { inRepository } from '../repository.ts';
import { ApiError, type Api } from './api.ts';
import { pluralOf, type KubeObject } from './kinds.ts';

const GROUP = 'gateway.networking.k8s.io';
const ESTABLISHED_WITHIN_MS = 10_000;

export interface GatewayApiOptions {
  /** Such as `HTTPRoute`. By default, every kind of the channel. */
  readonly kinds?: readonly string[];
  readonly channel?: 'standard' | 'experimental';
}

/** The objects in a YAML file, or in all those of a folder. */
export function readManifests(path: string): KubeObject[] {
  if (statSync(path).isDirectory()) {
    const files = readdirSync(path).filter((file) => file.endsWith('.yaml'));
    return files.flatMap((file) => readManifests(join(path, file)));
  }
  return parseAllDocuments(readFileSync(path, 'utf8')).map((yaml) => yaml.toJS() as KubeObject);
}

async function established(api: Api, crd: string): Promise<void> {
  const overdueAt = performance.now() + ESTABLISHED_WITHIN_MS;
  await eventually(async () => {
    // An API server that was killed half way through takes the CRD up again only when it changes.
    if (performance.now() > overdueAt)
      await api.patch(crd, {
        metadata: { annotations: { 'envtest/touched': String(Date.now()) } },
      });
    const { status } = await api.get<{ status: { conditions: Record<string, string>[] } }>(crd);
    return status.conditions.some((c) => c.type === 'Established' && c.status === 'True');
  });
}

function gatewayCrds({ kinds, channel = 'standard' }: GatewayApiOptions): Map<string, string> {
  const folder = inRepository(`.tools/gateway-api/config/crd/${channel}`);
  const plurals =
    kinds?.map(pluralOf) ??
    readdirSync(folder).flatMap((file) => /\.k8s\.io_([a-z]+)\.yaml$/.exec(file)?.[1] ?? []);
  return new Map(
    plurals.map((plural) => [
      `CustomResourceDefinition/${plural}.${GROUP}`,
      join(folder, `${GROUP}_${plural}.yaml`),
    ]),
  );
}

/** Resolves once the CRDs are Established. */
export async function installGatewayApi(api: Api, options: GatewayApiOptions = {}): Promise<void> {
  const crds = gatewayCrds(options);
  for (const [crd, file] of crds) await api.applyText(crd, readFileSync(file, 'utf8'));
  for (const crd of crds.keys()) await established(api, crd);
}

/** Resolves once the CRDs, and so their objects, are gone. */
export async function removeGatewayApi(api: Api, options: GatewayApiOptions = {}): Promise<void> {
  const crds = [...gatewayCrds(options).keys()];
  const isNotFound = (error: unknown): boolean => error instanceof ApiError && error.status === 404;
  await api.delete(crds);
  for (const crd of crds) await eventually(() => api.get(crd).then(() => false, isNotFound));
}

/** Installs the chart's CRDs, or those of a release, and resolves once they are Established. */
export async function installHoldfastCrds(
  api: Api,
  crds = readManifests(inRepository('charts/holdfast/crds')),
): Promise<void> {
  await api.apply(crds);
  for (const { kind, metadata } of crds) await established(api, `${kind}/${metadata.name}`);
}
