import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { inRepository } from '../repository.ts';
import { startBackend } from '../traffic/backends.ts';
import type { Api } from './api.ts';
import { readManifests } from './manifests.ts';
import { endpointSlice } from './objects.ts';

/** The fleet of the Gateway in examples/gateway.yaml. */
export const EXAMPLE_GATEWAY_FLEET = 'gateway/default/edge';

/** Applies a file of examples/. No kubelet runs, so an echo backend stands in for each Service's pods. */
export async function applyExample(api: Api, file: string): Promise<void> {
  const objects = readManifests(inRepository(`examples/${file}`));
  await api.apply(objects);
  for (const { metadata } of objects.filter(({ kind }) => kind === 'Service')) {
    await api.apply(endpointSlice(metadata.name, await startBackend(metadata.name)));
  }
}

export const PLATFORMS = ['aws', 'gke-and-aks', 'bare-metal', 'openshift'] as const;

export interface PlatformValues {
  readonly ingressClass: { readonly fleet: Record<string, unknown> };
}

/** Each set of chart values in a guide. */
export function guideValues(guide: string): PlatformValues[] {
  const page = readFileSync(inRepository(`docs/guides/${guide}.md`), 'utf8');
  return [...page.matchAll(/```yaml\n(.*?)```/gs)].map(
    ([, text = '']) => parse(text) as PlatformValues,
  );
}

export function platformValues(platform: (typeof PLATFORMS)[number]): PlatformValues[] {
  return guideValues(`run-on-${platform}`);
}
