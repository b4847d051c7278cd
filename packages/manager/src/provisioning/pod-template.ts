import type {
  V1Container,
  V1PodTemplateSpec,
  V1Probe,
  V1TopologySpreadConstraint,
} from '@kubernetes/client-node';
import type { ProvisioningOptions } from '../options.ts';
import { labelsOf, selectorOf, type Blueprint } from './blueprint.ts';
import { ADMIN_PORT, HEALTH_PORT } from './naming.ts';

const USER = 65_532;
const STATE_DIR = '/var/lib/holdfast';
const CREDENTIALS_DIR = '/etc/holdfast/admin';
/** Long enough for nodes and load balancers to stop sending new connections. */
const SHUTDOWN_DELAY_S = 5;
const DRAIN_TIMEOUT_S = 30;

/** On a pod, annotations of these domains choose AppArmor profiles and extra networks. */
const PLATFORM_ANNOTATION = /^([^/]*\.)?(kubernetes\.io|k8s\.io|cncf\.io|projectcalico\.org)\//;

function container({ deployment, ports }: Blueprint, options: ProvisioningOptions): V1Container {
  const probe = (path: string, periodSeconds: number, failureThreshold: number): V1Probe => ({
    periodSeconds,
    failureThreshold,
    httpGet: { path, port: 'metrics' },
    timeoutSeconds: 2,
  });
  return {
    name: 'proxy',
    image: deployment.image ?? options.image,
    imagePullPolicy: options.pullPolicy,
    command: ['/usr/local/bin/holdfast-proxy-pod'],
    args: [
      'proxy',
      `--state-dir=${STATE_DIR}`,
      `--admin=:${ADMIN_PORT}`,
      `--admin-tls-dir=${CREDENTIALS_DIR}`,
      `--listen=:${HEALTH_PORT}`,
      `--shutdown-delay=${SHUTDOWN_DELAY_S}s`,
      `--drain-timeout=${DRAIN_TIMEOUT_S}s`,
    ],
    // Listeners are named only when they must be, so that a new one needs no new pod.
    ports: [
      { name: 'admin', containerPort: ADMIN_PORT },
      { name: 'metrics', containerPort: HEALTH_PORT },
      ...(deployment.hostPorts
        ? ports.map((port) => ({ containerPort: port, hostPort: port }))
        : []),
    ],
    resources: deployment.resources ?? { requests: { cpu: '50m', memory: '128Mi' } },
    // Both outlast a restart of the agent, through which HAProxy serves on.
    readinessProbe: probe('/readyz', 2, 10),
    livenessProbe: probe('/healthz', 10, 30),
    terminationMessagePolicy: 'FallbackToLogsOnError',
    securityContext: {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ['ALL'] },
    },
    volumeMounts: [
      { name: 'state', mountPath: STATE_DIR },
      { name: 'admin', mountPath: CREDENTIALS_DIR, readOnly: true },
    ],
  };
}

function spreadOverNodes(blueprint: Blueprint): V1TopologySpreadConstraint {
  return {
    maxSkew: 1,
    topologyKey: 'kubernetes.io/hostname',
    whenUnsatisfiable: 'ScheduleAnyway',
    labelSelector: { matchLabels: selectorOf(blueprint) },
  };
}

export function podTemplate(blueprint: Blueprint, options: ProvisioningOptions): V1PodTemplateSpec {
  const { deployment, infrastructure, home } = blueprint;
  const requested = Object.entries(infrastructure?.annotations ?? {});
  return {
    metadata: {
      labels: labelsOf(blueprint),
      annotations: {
        ...Object.fromEntries(requested.filter(([name]) => !PLATFORM_ANNOTATION.test(name))),
        ...deployment.podAnnotations,
      },
    },
    spec: {
      ...deployment.scheduling,
      topologySpreadConstraints: deployment.scheduling.topologySpreadConstraints ?? [
        spreadOverNodes(blueprint),
      ],
      automountServiceAccountToken: false,
      // Else a Service named `holdfast-…` would set HOLDFAST_* variables, which are flags.
      enableServiceLinks: false,
      imagePullSecrets: options.pullSecrets.map((name) => ({ name })),
      terminationGracePeriodSeconds: SHUTDOWN_DELAY_S + DRAIN_TIMEOUT_S + 5,
      securityContext: {
        runAsNonRoot: true,
        runAsUser: USER,
        runAsGroup: USER,
        fsGroup: USER,
        seccompProfile: { type: 'RuntimeDefault' },
        // Binds port 80 with no capability. The `restricted` Pod Security level allows it.
        sysctls: [{ name: 'net.ipv4.ip_unprivileged_port_start', value: '0' }],
      },
      containers: [container(blueprint, options)],
      volumes: [
        { name: 'state', emptyDir: {} },
        { name: 'admin', secret: { secretName: home.name, defaultMode: 0o440 } },
      ],
    },
  };
}
