// Deletes the fleet of each Gateway of the release's class. The Gateways themselves stay.
/* global AbortSignal, console, fetch, process */
import { readFileSync } from 'node:fs';

const { INSTANCE, GATEWAY_CLASS, NAMESPACES } = process.env;
const TOKEN = readFileSync('/var/run/secrets/kubernetes.io/serviceaccount/token', 'utf8');
// A fleet is found by its Deployment, so that goes last: a retry then finds what is left.
const PARTS = {
  services: 'api/v1',
  poddisruptionbudgets: 'apis/policy/v1',
  secrets: 'api/v1',
  deployments: 'apis/apps/v1',
};

/** The items that a call on a collection returns: none if the cluster lacks that kind. */
async function call(method, path) {
  const response = await fetch(`https://kubernetes.default.svc/${path}`, {
    method,
    headers: { authorization: `Bearer ${TOKEN}` },
    signal: AbortSignal.timeout(30_000),
  });
  if (response.status === 404) return [];
  if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
  return (await response.json()).items;
}

async function removeFleet({ namespace, name }) {
  const query = `labelSelector=holdfast.dev/instance=${INSTANCE},holdfast.dev/fleet=${name}`;
  for (const [plural, group] of Object.entries(PARTS)) {
    await call('DELETE', `${group}/namespaces/${namespace}/${plural}?${query}`);
  }
  console.log(`Removed the fleet ${namespace}/${name}`);
}

for (const namespace of NAMESPACES.split(',')) {
  const scope = namespace && `namespaces/${namespace}/`;
  const gateways = await call('GET', `apis/gateway.networking.k8s.io/v1/${scope}gateways`);
  const ours = gateways.filter(({ spec }) => spec.gatewayClassName === GATEWAY_CLASS);
  const owners = new Set(ours.map(({ metadata }) => metadata.uid));
  const query = `labelSelector=holdfast.dev/instance=${INSTANCE}`;
  for (const { metadata } of await call('GET', `apis/apps/v1/${scope}deployments?${query}`)) {
    if (metadata.ownerReferences?.some(({ uid }) => owners.has(uid))) await removeFleet(metadata);
  }
}
