// The TCPRoutes, TLSRoutes and UDPRoutes of a port. A config has only a listener's backends, so the
// routes are found from the objects.
import { ANY_HOST, type Backend, type Listener, type Source } from '@holdfast/config';
import { objectRank, type ObjectRef, type RawObject } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import { refOf } from '../survey/classes.ts';
import type { Survey } from '../survey/survey.ts';
import { parentsOf, type Parent } from '../survey/unserved.ts';
import { coversHost } from './claims.ts';
import { describeHost } from './matches.ts';

export type StreamListener = Extract<Listener, { streams: unknown }>;

const KINDS = { tcp: 'TCPRoute', tls: 'TLSRoute', udp: 'UDPRoute' } as const;

interface StreamRoute extends RawObject {
  readonly spec?: {
    readonly parentRefs?: readonly { readonly name: string; readonly port?: number }[];
    readonly hostnames?: readonly string[];
    readonly rules?: readonly {
      readonly backendRefs?: readonly { readonly name: string; readonly weight?: number }[];
    }[];
  };
}

interface WithListeners extends RawObject {
  readonly spec?: {
    readonly listeners?: readonly { readonly name: string; readonly port: number }[];
  };
}

/** The parents that name this port, or none. */
function parentsFor(route: StreamRoute, port: number): Parent[] {
  const ofOtherPorts = (route.spec?.parentRefs ?? []).flatMap((parent, index) =>
    (parent.port ?? port) === port ? [] : `spec.parentRefs[${index}]`,
  );
  return parentsOf(route).filter(({ field }) => !ofOtherPorts.includes(field));
}

/** Whether a TCPRoute or a UDPRoute asks for a port. In doubt, as with a misspelt parent, it does. */
export function asksForPort({ objects }: Survey, route: RawObject, port: number): boolean {
  return parentsFor(route, port).some(({ ref, sectionName }) => {
    const parent: WithListeners | undefined = objects[ref.kind].find(
      (one) => describeRef(refOf(ref.kind, one)) === describeRef(ref),
    );
    const named = (parent?.spec?.listeners ?? []).filter(
      ({ name }) => name === (sectionName ?? name),
    );
    return named.length === 0 || named.some((listener) => listener.port === port);
  });
}

function isAttached(survey: Survey, route: StreamRoute, listener: StreamListener): boolean {
  const { section, ...owner } = listener.source;
  const problems = survey.translator.problems(refOf(KINDS[listener.protocol], route));
  return parentsFor(route, listener.port).some(
    ({ ref, field, sectionName = section }) =>
      describeRef(ref) === describeRef(owner) &&
      sectionName === section &&
      !problems.some((problem) => problem.field === field),
  );
}

/** The routes with the listener's very hostname, and then those that cover it. */
function forHost(routes: readonly StreamRoute[], { hostname }: Listener): readonly StreamRoute[] {
  const host = describeHost(hostname);
  const exact = routes.filter(({ spec }) => spec?.hostnames?.includes(host));
  const covering = routes.filter(
    ({ spec: { hostnames = [] } = {} }) =>
      hostnames.length === 0 ||
      (hostname !== ANY_HOST && hostnames.some((one) => coversHost('TLSRoute', one, host))),
  );
  return [...new Set([...exact, ...covering])];
}

function hasBackends({ spec }: StreamRoute, services: readonly (Source | undefined)[]): boolean {
  const written = (spec?.rules ?? [])
    .flatMap(({ backendRefs = [] }) => backendRefs)
    .filter(({ weight }) => weight !== 0);
  return (
    written.length === services.length &&
    written.every(({ name }, index) => name === (services[index]?.name ?? name))
  );
}

/** The route that has the listener, and then those that have lost it. Empty if none has it. */
export function routesOfListener(
  survey: Survey,
  backends: ReadonlyMap<string, Backend>,
  listener: StreamListener,
): ObjectRef[] {
  const kind = KINDS[listener.protocol];
  const attached = survey.objects[kind]
    .filter((route) => isAttached(survey, route, listener))
    .sort((a, b) => (objectRank(kind, a.metadata) < objectRank(kind, b.metadata) ? -1 : 1));
  const contenders = forHost(attached, listener);
  // A route that names no listener may be refused by this one and taken by another, with no problem.
  const services = listener.streams.map(({ backend = '' }) => backends.get(backend)?.source);
  const winner = contenders.find((route) => hasBackends(route, services));
  if (!winner) return [];
  return [...new Set([winner, ...contenders])].map((route) => refOf(kind, route));
}
