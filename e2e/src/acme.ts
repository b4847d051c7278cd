// cert-manager and Pebble, the test CA of Let's Encrypt, from what e2e/acme/build.sh makes.
import * as env from '@holdfast/envtest';
import { apply, createNamespace, kubectl, rolledOut, soon } from './cluster.ts';
import { restrictedPod } from './pods.ts';
import { run } from './run.ts';

const BUILT = env.inRepository('.tools/e2e/acme');
const ACME_PORT = 14_000;
const MANAGEMENT_PORT = 15_000;

export interface Acme {
  /** The fields of an issuer's `spec.acme` that point it at Pebble. */
  readonly directory: { readonly server: string; readonly caBundle: string };
  /** In PEM. Pebble makes a new one each time that it starts. */
  readonly root: string;
}

interface HostAlias {
  readonly ip: string;
  readonly hostnames: readonly string[];
}

/** Loads a program's image into the node, and returns its name. */
async function importImage(program: string): Promise<string> {
  const script = env.inRepository('e2e/images/import.sh');
  await run(['bash', '-c', '"$0" <"$1"', script, `${BUILT}/${program}.tar`]);
  return `localhost/acme/${program}:local`;
}

async function deploy(namespace: string, name: string, pod: object): Promise<void> {
  const labels = { app: name };
  const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } };
  await apply(env.object('Deployment', `${namespace}/${name}`, { spec }));
  await rolledOut(namespace, name);
}

async function startPebble(namespace: string, hostAliases: readonly HostAlias[]): Promise<Acme> {
  const { cert, key } = env.makeCertificate('pebble');
  const pebble = {
    listenAddress: `:${ACME_PORT}`,
    managementListenAddress: `:${MANAGEMENT_PORT}`,
    certificate: '/config/cert',
    privateKey: '/config/key',
    httpPort: 80,
    tlsPort: 443,
  };
  const ports = [
    { name: 'acme', port: ACME_PORT },
    { name: 'management', port: MANAGEMENT_PORT },
  ];
  await apply(
    env.secret(`${namespace}/pebble`, { cert, key, 'pebble.json': JSON.stringify({ pebble }) }),
    env.object('Service', `${namespace}/pebble`, { spec: { selector: { app: 'pebble' }, ports } }),
  );
  const container = {
    image: await importImage('pebble'),
    args: ['-config=/config/pebble.json'],
    // By default it pauses, refuses nonces and skips repeated validations, all at random.
    env: [
      { name: 'PEBBLE_VA_NOSLEEP', value: '1' },
      { name: 'PEBBLE_WFE_NONCEREJECT', value: '0' },
      { name: 'PEBBLE_AUTHZREUSE', value: '0' },
    ],
    volumeMounts: [{ name: 'config', mountPath: '/config' }],
    readinessProbe: { tcpSocket: { port: ACME_PORT }, periodSeconds: 1 },
  };
  const volumes = [{ name: 'config', secret: { secretName: 'pebble' } }];
  await deploy(namespace, 'pebble', restrictedPod(container, { hostAliases, volumes }));

  const service = `/api/v1/namespaces/${namespace}/services/https:pebble:management`;
  return {
    directory: { server: `https://pebble:${ACME_PORT}/dir`, caBundle: btoa(cert) },
    root: await soon(() => kubectl(`get --raw ${service}/proxy/roots/0`)),
  };
}

async function startCertManager(
  namespace: string,
  hostAliases: readonly HostAlias[],
): Promise<void> {
  const crds = `--filename=${BUILT}/crds/`;
  await kubectl(['apply', '--server-side', '--force-conflicts', crds]);
  await kubectl(['wait', '--for=condition=Established', crds]);
  await apply(
    env.object('ServiceAccount', `${namespace}/cert-manager`),
    env.object('ClusterRoleBinding', namespace, {
      roleRef: {
        apiGroup: 'rbac.authorization.k8s.io',
        kind: 'ClusterRole',
        name: 'cluster-admin',
      },
      subjects: [{ kind: 'ServiceAccount', namespace, name: 'cert-manager' }],
    }),
  );
  env.onCleanUp(() => kubectl(`delete clusterrolebinding ${namespace}`));
  // These go first, while the controller can still take its finalizer off a Challenge.
  env.onCleanUp(() => kubectl(['delete', '--timeout=60s', crds]));

  const [image, solver] = await Promise.all([importImage('controller'), importImage('acmesolver')]);
  const args = [
    `--cluster-resource-namespace=${namespace}`,
    `--acme-http01-solver-image=${solver}`,
  ];
  const fields = { hostAliases, serviceAccountName: 'cert-manager' };
  await deploy(namespace, 'cert-manager', restrictedPod({ image, args }, fields));
}

/**
 * Runs both until clean-up. It needs the Gateway API. `addresses` gives each host's address, which
 * Pebble's validation and cert-manager's self-check then find in /etc/hosts, and not by DNS.
 */
export async function startAcme(addresses: Readonly<Record<string, string>>): Promise<Acme> {
  const namespace = await createNamespace('acme');
  const hostAliases = [...new Set(Object.values(addresses))].map((ip) => ({
    ip,
    hostnames: Object.keys(addresses).filter((host) => addresses[host] === ip),
  }));
  const [acme] = await Promise.all([
    startPebble(namespace, hostAliases),
    startCertManager(namespace, hostAliases),
  ]);
  return acme;
}
