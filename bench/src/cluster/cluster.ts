import { setTimeout as sleep } from 'node:timers/promises';
import * as env from '@holdfast/envtest';
import { Etcd } from './etcd.ts';

/** The API server holds each create for 2 s while a CRD is younger than this. */
const YOUNG_CRD_MILLISECONDS = 5000;

export interface Cluster {
  readonly controlPlane: env.ControlPlane;
  readonly etcd: Etcd;
}

/** By default it has every CRD of the Gateway API's standard channel. */
export async function startCluster(gatewayApi?: env.GatewayApiOptions): Promise<Cluster> {
  const controlPlane = await env.startControlPlane();
  await env.installGatewayApi(controlPlane.api, gatewayApi);
  await env.installHoldfastCrds(controlPlane.api);
  await sleep(YOUNG_CRD_MILLISECONDS);
  return { controlPlane, etcd: new Etcd(controlPlane.etcd.port) };
}
