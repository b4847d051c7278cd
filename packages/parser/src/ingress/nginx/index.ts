import { isAdopted } from '../classes.ts';
import type { Dialect } from '../dialect.ts';
import { adoptedSettings, defaultTrust } from './adopted-settings.ts';
import { adoptedClasses } from './adopted-class.ts';
import { annotationsOf } from './annotations.ts';
import { aliasesFor, effectsOn, isAnnotatedHost } from './hosts.ts';
import { tlsListener } from './listener.ts';
import { mayOutrankItsEqual } from './precedence.ts';
import { addAnnotatedRoutes } from './routes.ts';
import { addAdoptedStreams } from './streams/config-maps.ts';

/** The annotations of ingress-nginx, and the defaults of a class that is adopted from it. */
export const nginxDialect: Dialect = {
  affects: (read, fleet, { annotations, routes }) =>
    annotations !== undefined ||
    isAdopted(read, fleet) ||
    routes.some((route) => isAnnotatedHost(read, route.host) || mayOutrankItsEqual(route)),
  aliases: aliasesFor,
  addRoutes: addAnnotatedRoutes,
  passesTlsThrough: (ingress) => annotationsOf(ingress).values['ssl-passthrough'] === true,
  isPassedThrough: (read, { fleet, host }) =>
    effectsOn(read, fleet, host).passthrough !== undefined,
  tlsListener,
  defaultSettings: adoptedSettings,
  defaultTrust,
  addStreams: addAdoptedStreams,
  translators: [adoptedClasses],
};
