import { fleetConfigTranslators } from '../fleet-config/index.ts';
import { FLEET_PREFIX, hasFleet, ingressClasses } from './classes.ts';
import { adoptedSettings } from './nginx/adoption.ts';

export const ingressFleetSettings = fleetConfigTranslators(
  ingressClasses,
  ({ owner }) => owner.name,
  (ingressClass, read) => {
    if (!hasFleet(read, ingressClass)) return undefined;
    const id = FLEET_PREFIX + ingressClass.owner.name;
    const parameters = { of: 'IngressClass', classRef: ingressClass.parameters } as const;
    return { id, parameters, defaults: adoptedSettings(read, id) };
  },
);
