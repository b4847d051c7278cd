import { fleetConfigTranslators } from '../fleet-config/index.ts';
import { FLEET_PREFIX, ingressClasses } from './classes.ts';

export const ingressFleetSettings = fleetConfigTranslators(
  ingressClasses,
  ({ owner }) => owner.name,
  ({ owner, controller, parameters: classRef }, read) =>
    controller === read.options.ingressController
      ? { id: FLEET_PREFIX + owner.name, parameters: { of: 'IngressClass', classRef } }
      : undefined,
);
