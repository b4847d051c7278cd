import * as env from '@holdfast/envtest';
import { Cluster, type ClusterOptions, type Objects, type TestObject } from './cluster.ts';

export const FLEET = 'ingress/holdfast';
export const web = env.serviceFor('web', { address: '10.0.0.1', port: 8080 });

/** A cluster that has our IngressClass, and the Service `web` with one endpoint. */
export function ingressCluster(objects: Objects[] = [], options?: ClusterOptions) {
  return new Cluster([env.ingressClass(), web, ...objects], options);
}

export function createdIn<T extends TestObject>(year: number, object: T): T {
  const creationTimestamp = `${year}-01-01T00:00:00Z`;
  return { ...object, metadata: { ...object.metadata, creationTimestamp } };
}

export function routesOf(cluster: Cluster, fleet = FLEET) {
  return [...cluster.fleet(fleet).config.table('routes').values()];
}

/** The certificates of a host's own listener. Undefined if it has none. */
export function certificatesFor(cluster: Cluster, host: string) {
  const listener = cluster.fleet().config.table('listeners').get(`443/${host}`);
  return listener?.protocol === 'https' ? listener.termination.certificates : undefined;
}

export function reasonsOf(cluster: Cluster, object: TestObject) {
  return cluster.problems(object).map(({ reason }) => reason);
}
