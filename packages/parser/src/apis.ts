import { backendPolicyStatus } from './backend-policy/status.ts';
import { coreApi } from './core/index.ts';
import { fleetConfigApi } from './fleet-config/index.ts';
import { gatewayApi } from './gateway/index.ts';
import { ingressApi } from './ingress/index.ts';
import { nginxDialect } from './ingress/nginx/index.ts';
import { routePolicies } from './route-policy/spec.ts';
import { routePolicyStatus } from './route-policy/status.ts';
import type { Api } from './translation/index.ts';

/** BackendPolicies are among the core's resources, since every backend reads them. */
const policyApi: Api = {
  resources: [routePolicies],
  translators: [routePolicyStatus(nginxDialect), backendPolicyStatus],
  fleets: { prefix: '', kinds: ['RoutePolicy', 'BackendPolicy'] },
};

/** All that the parser translates. */
export const APIS: readonly Api[] = [
  coreApi,
  fleetConfigApi,
  ingressApi(nginxDialect),
  gatewayApi,
  policyApi,
];
