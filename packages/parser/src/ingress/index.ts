import type { Api } from '../translation/index.ts';
import { FLEET_PREFIX, ingressClasses, ingressFleets } from './classes.ts';
import type { Dialect } from './dialect.ts';
import { ingresses } from './ingresses.ts';
import { ingressRoutes } from './routes.ts';
import { ingressFleetSettings } from './settings.ts';
import { ingressStatus } from './status.ts';
import { ingressTls, reservedHostListeners } from './tls.ts';

export function ingressApi(dialect: Dialect): Api {
  return {
    resources: [ingressClasses, ingresses],
    translators: [
      ingressFleets,
      ...dialect.translators,
      ...ingressFleetSettings(dialect),
      ingressRoutes(dialect),
      ingressTls(dialect),
      reservedHostListeners(dialect),
      ingressStatus,
    ],
    fleets: {
      prefix: FLEET_PREFIX,
      kinds: ['IngressClass', 'Ingress', 'Service', 'EndpointSlice'],
    },
  };
}
