// The cluster that with-cluster.sh provides, driven with the tools that an operator uses.
import { readdirSync } from 'node:fs';
import {
  eventually,
  inRepository,
  object,
  onCleanUp,
  type KubeObject,
  type Truthy,
} from '@holdfast/envtest';
import { run } from './run.ts';

const GATEWAY_CRDS = inRepository('.tools/gateway-api/config/crd/standard');

/** One of the variables that with-cluster.sh sets. Without them, no cluster is ever touched. */
export function setting(name: 'E2E_IMAGE' | 'E2E_NODE_EXEC' | 'KUBECONFIG'): string {
  const value = process.env[name];
  if (value && process.env.E2E_IMAGE) return value;
  throw new Error('These tests need a cluster: run them with `make e2e`.');
}

/** Words of one string are split at spaces; pass an array for a word that holds some. */
export function kubectl(words: string | readonly string[], input?: string): Promise<string> {
  const args = typeof words === 'string' ? words.split(' ') : words;
  return run(['kubectl', `--kubeconfig=${setting('KUBECONFIG')}`, ...args], { input });
}

/** Runs a command on the node itself. */
export function onNode(command: readonly string[], input?: string): Promise<string> {
  return run([...setting('E2E_NODE_EXEC').split(' '), ...command], { input });
}

/** The pods, the cluster's warnings and the last words of Holdfast's own pods. */
async function diagnosis(): Promise<string> {
  const script = `kubectl get pods -A; kubectl events -A --types Warning | tail -n 20
    kubectl get pods -A -l app.kubernetes.io/name=holdfast --no-headers | while read -r namespace pod _; do
      kubectl logs -n "$namespace" "$pod" --prefix --tail 15 2>&1 | cut -c -500
    done`;
  return run(['bash', '-c', script]).catch(String);
}

/** `eventually`, at a pace that suits a check which starts a process. */
export async function soon<T>(check: () => T | Promise<T>): Promise<Truthy<T>> {
  try {
    return await eventually(check, { timeout: 120_000, interval: 500 });
  } catch (error) {
    if (error instanceof Error) error.message += `\n${await diagnosis()}`;
    throw error;
  }
}

export async function apply(...objects: readonly (KubeObject | KubeObject[])[]): Promise<void> {
  const list = { apiVersion: 'v1', kind: 'List', items: objects.flat() };
  await kubectl('apply --server-side --force-conflicts -f -', JSON.stringify(list));
}

/** `get('deployment/web -n shop')`. */
export async function get<T = KubeObject>(what: string): Promise<T> {
  return JSON.parse(await kubectl(`get ${what} -o json`)) as T;
}

/** `list('pods -n shop -l app=web')`. */
export async function list<T = KubeObject>(what: string): Promise<T[]> {
  return (await get<{ items: T[] }>(what)).items;
}

export async function rolledOut(namespace: string, deployment: string): Promise<void> {
  await kubectl(`rollout status deployment/${deployment} -n ${namespace} --timeout 150s`);
}

/** A new namespace that enforces the restricted Pod Security level, and goes at clean-up. */
export async function createNamespace(prefix: string): Promise<string> {
  const name = `${prefix}-${crypto.randomUUID().slice(0, 4)}`;
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  await apply(object('Namespace', name, { metadata: { labels } }));
  onCleanUp(() => kubectl(`delete namespace ${name} --wait=false`));
  return name;
}

function gatewayCrdFlags(): string[] {
  return readdirSync(GATEWAY_CRDS)
    .filter((file) => /\.k8s\.io_[a-z]+\.yaml$/.test(file))
    .map((file) => `--filename=${GATEWAY_CRDS}/${file}`);
}

export async function installGatewayApi(): Promise<void> {
  await kubectl(['apply', '--server-side', '--force-conflicts', ...gatewayCrdFlags()]);
  await kubectl(['wait', '--for=condition=Established', ...gatewayCrdFlags()]);
}

/** Removes the Gateway API's CRDs and the chart's, as on a cluster that never had them. */
export async function removeCrds(): Promise<void> {
  const own = `--filename=${inRepository('charts/holdfast/crds')}`;
  await kubectl(['delete', '--ignore-not-found', own, ...gatewayCrdFlags()]);
}

/** Gives the image under test a second name on the node, and returns that name. */
export async function tagImage(tag: string): Promise<string> {
  const image = setting('E2E_IMAGE');
  const alias = image.replace(/[^:]+$/, tag);
  await onNode(['ctr', '--namespace=k8s.io', 'images', 'tag', '--force', image, alias]);
  return alias;
}

/** Drops a pod's packets to the API server, until the returned function is called. */
export async function cutOffFromApiServer(podIp: string): Promise<() => Promise<unknown>> {
  const table = 'table ip holdfast-cut';
  const chain = `type filter hook input priority -10; ip saddr ${podIp} tcp dport 6443 drop;`;
  await onNode(['nft', '-f', '-'], `${table} { chain input { ${chain} }; }\n`);
  // Declaring the table first makes deleting it twice harmless.
  const heal = (): Promise<unknown> => onNode(['nft', '-f', '-'], `${table}\ndelete ${table}\n`);
  onCleanUp(heal);
  return heal;
}
