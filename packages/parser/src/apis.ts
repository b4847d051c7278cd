import { coreApi } from './core/index.ts';
import { fleetConfigApi } from './fleet-config/index.ts';
import { gatewayApi } from './gateway/index.ts';
import { ingressApi } from './ingress/index.ts';
import { nginxDialect } from './ingress/nginx/index.ts';
import type { Api } from './translation/index.ts';

/** All that the parser translates. */
export const APIS: readonly Api[] = [coreApi, fleetConfigApi, ingressApi(nginxDialect), gatewayApi];
