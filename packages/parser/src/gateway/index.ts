import type { Api } from '../translation/index.ts';
import { classTranslator } from './gateway-class.ts';
import { gatewayFleets, gatewayStatus } from './gateways.ts';
import { listenerSetSockets, listenerSetStatus } from './listener-sets.ts';
import { gatewayFleet } from './listeners/parents.ts';
import * as resources from './resources.ts';
import { routeTranslator } from './routes/translator.ts';
import { policyStatus } from './tls/policy-status.ts';
import { gatewaySettings } from './settings.ts';

export const gatewayApi: Api = {
  resources: Object.values(resources),
  translators: [
    classTranslator,
    gatewayFleets,
    ...gatewaySettings.translators,
    gatewayStatus,
    listenerSetSockets,
    listenerSetStatus,
    routeTranslator(resources.httpRoutes),
    routeTranslator(resources.grpcRoutes),
    routeTranslator(resources.tlsRoutes),
    routeTranslator(resources.tcpRoutes),
    routeTranslator(resources.udpRoutes),
    policyStatus,
  ],
  // TLSRoutes, TCPRoutes and UDPRoutes hold back only fleets with a listener for them, which reads them.
  fleets: {
    prefix: gatewayFleet(''),
    kinds: ['GatewayClass', 'Gateway', 'ListenerSet', 'HTTPRoute', 'GRPCRoute'],
  },
};
