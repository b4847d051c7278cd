import type { Api } from '../translation/index.ts';
import { FLEET_PREFIX, ingressClasses, ingressFleets } from './classes.ts';
import { ingresses } from './ingresses.ts';
import { adoptionProblems } from './nginx/adoption.ts';
import { ingressRoutes } from './routes.ts';
import { ingressFleetSettings } from './settings.ts';
import { ingressStatus } from './status.ts';
import { ingressTls } from './tls.ts';

export const ingressApi: Api = {
  resources: [ingressClasses, ingresses],
  translators: [
    ingressFleets,
    adoptionProblems,
    ...ingressFleetSettings,
    ingressRoutes,
    ingressTls,
    ingressStatus,
  ],
  fleets: { prefix: FLEET_PREFIX, kinds: ['IngressClass', 'Ingress', 'Service', 'EndpointSlice'] },
};
