import type { SettingsEntry, Tracing } from '@holdfast/config';
import { DEFAULT_DEPLOYMENT, type FleetDeployment } from './deployment.ts';
import type { FleetSpec } from './spec.ts';

/** Leaves out what is undefined, so that the same spec gives the same value however it was built. */
function defined<T extends object>(fields: T): T {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;
}

/** Field by field, and one level down in the groups. A list is replaced whole. */
export function overlay(base: FleetSpec, top: FleetSpec): FleetSpec {
  return {
    ...base,
    ...(top.replicas !== undefined && { autoscaled: false }),
    ...top,
    scheduling: { ...base.scheduling, ...top.scheduling },
    timeouts: { ...base.timeouts, ...top.timeouts },
    ejection: { ...base.ejection, ...top.ejection },
    service: {
      ...base.service,
      ...top.service,
      annotations: { ...base.service?.annotations, ...top.service?.annotations },
    },
  };
}

function toTracing(given: NonNullable<FleetSpec['tracing']>): Tracing {
  const { endpoint, sampleRatio = 0.01, serviceName = 'holdfast' } = given;
  const url = new URL(endpoint);
  if (url.pathname === '/') url.pathname = '/v1/traces';
  return { url: url.href, sampleRatio, serviceName };
}

/** All but the default certificate, which has to be fetched first. */
export function toSettings(spec: FleetSpec): SettingsEntry {
  const { timeouts = {} } = spec;
  return defined({
    trustedProxies: spec.trustedProxies,
    proxyProtocol: spec.proxyProtocol,
    forwardedHeaders: spec.forwardedHeaders,
    clientAddressHeader: spec.clientAddressHeader,
    tls: spec.tls,
    timeouts: Object.keys(timeouts).length > 0 ? timeouts : undefined,
    headerBufferBytes: spec.headerBufferBytes,
    mergeSlashes: spec.mergeSlashes,
    refuseAmbiguousSlashes: spec.refuseAmbiguousSlashes,
    ejection: spec.ejection?.enabled === undefined ? undefined : spec.ejection,
    accessLog: spec.accessLog,
    accessLogOptions: spec.accessLogOptions,
    tracing: spec.tracing && toTracing(spec.tracing),
  });
}

/** A Gateway may choose a type of Service that has no use for some of its class's fields. */
function toService({ service = {} }: FleetSpec): FleetDeployment['service'] {
  const { type = DEFAULT_DEPLOYMENT.service.type, annotations = {}, nodePorts = [] } = service;
  if (type === 'ClusterIP') return { type, annotations, nodePorts: [] };
  const { externalTrafficPolicy, loadBalancerClass, loadBalancerSourceRanges } = service;
  const balancer = type === 'LoadBalancer' && { loadBalancerClass, loadBalancerSourceRanges };
  return defined({ type, annotations, nodePorts, externalTrafficPolicy, ...balancer });
}

export function toDeployment(spec: FleetSpec): FleetDeployment {
  return defined({
    replicas: spec.autoscaled ? 'autoscaled' : (spec.replicas ?? DEFAULT_DEPLOYMENT.replicas),
    image: spec.image,
    resources: spec.resources,
    scheduling: spec.scheduling ?? {},
    podAnnotations: spec.podAnnotations ?? {},
    hostPorts: spec.hostPorts ?? false,
    service: toService(spec),
  });
}
