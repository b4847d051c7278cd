import { translateFleetConfigs } from '../fleet-config/index.ts';
import { objectKey } from '../translation/index.ts';
import { parametersOf } from './admission.ts';
import { gatewayFleet, ourGateways } from './listeners/parents.ts';
import { gateways } from './resources.ts';

export const gatewaySettings = translateFleetConfigs(gateways, objectKey, (gateway, read) => {
  const key = objectKey(gateway);
  return (
    read.get(ourGateways, key) && { id: gatewayFleet(key), parameters: parametersOf(read, gateway) }
  );
});
