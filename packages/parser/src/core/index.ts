import { backendPolicies } from '../backend-policy/spec.ts';
import type { Api } from '../translation/index.ts';
import { endpointSlices } from './endpoint-slices.ts';
import { configMaps, secrets } from './secrets.ts';
import { services } from './services.ts';

export * from './backends.ts';
export * from './certificates.ts';
export * from './covering-paths.ts';
export { firstEndpoints } from './endpoints.ts';
export * from './pem.ts';
export * from './previous-certificates.ts';
export * from './rank.ts';
export * from './refusal.ts';
export * from './regex.ts';
export * from './secrets.ts';
export * from './services.ts';
export * from './sharing.ts';

/** The kinds that routes of any API refer to. */
export const coreApi: Api = {
  resources: [services, endpointSlices, secrets, configMaps, backendPolicies],
  translators: [],
};
