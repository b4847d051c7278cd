import type {
  V1Container,
  V1PodTemplateSpec,
  V1Probe,
  V1ResourceRequirements,
  V1TopologySpreadConstraint,
} from '@kubernetes/client-node';
import type { ProvisioningOptions } from '../options.ts';
import { labelsOf, selectorOf, type Blueprint } from './blueprint.ts';
import { ADMIN_PORT, HEALTH_PORT } from './naming.ts';

export const PROXY_CONTAINER = 'proxy';

const STATE_DIR = '/var/lib/holdfast';
const CREDENTIALS_DIR = '/etc/holdfast/admin';
/** Long enough for nodes to stop sending new connections. */
const SHUTDOWN_DELAY_S = 5;
const DRAIN_TIMEOUT_S = 30;
/** Fits the agent and HAProxy with 5,000 routes; see docs/performance.md. */
const REQUESTS = { cpu: '100m', memory: '320Mi' };

/** On a pod, annotations of these domains choose AppArmor profiles and extra networks. */
const PLATFORM_ANNOTATION =
  /^([^/]*\.)?(kubernetes\.io|k8s\.io|cncf\.io|multus-cni\.io|projectcalico\.org)\//;

/**
 * The seconds of each stage of a pod's end. In its own delay an agent is not Ready, and kube-proxy
 * soon sends such a pod nothing. So most of a long delay is spent before the agent is told to stop.
 */
function ending({
  rollout,
}: Blueprint['deployment']): Record<'preStop' | 'delay' | 'drain', number> {
  const { shutdownDelay = SHUTDOWN_DELAY_S * 1000, drainTimeout = DRAIN_TIMEOUT_S * 1000 } =
    rollout;
  const whole = Math.ceil(shutdownDelay / 1000);
  const delay = Math.min(whole, SHUTDOWN_DELAY_S);
  return { preStop: whole - delay, delay, drain: Math.ceil(drainTimeout / 1000) };
}

/** The autoscaler's target is a share of the CPU request, which by default is the limit. */
export function lacksCpuRequest({ resources, scale }: Blueprint['deployment']): boolean {
  if (scale.type !== 'cpu' || !resources) return false;
  return !resources.limits?.cpu && !resources.requests?.cpu;
}

function resourcesOf(deployment: Blueprint['deployment']): V1ResourceRequirements {
  const { resources = { requests: REQUESTS } } = deployment;
  if (!lacksCpuRequest(deployment)) return resources;
  return { ...resources, requests: { ...resources.requests, cpu: REQUESTS.cpu } };
}

function container(
  { deployment, ports, home }: Blueprint,
  options: ProvisioningOptions,
): V1Container {
  const { preStop, delay, drain } = ending(deployment);
  const probe = (path: string, periodSeconds: number, failureThreshold: number): V1Probe => ({
    periodSeconds,
    failureThreshold,
    httpGet: { path, port: 'metrics' },
    timeoutSeconds: 2,
  });
  return {
    name: PROXY_CONTAINER,
    image: deployment.image ?? options.image,
    imagePullPolicy: options.pullPolicy,
    command: ['/usr/local/bin/holdfast-proxy-pod'],
    args: [
      'proxy',
      `--state-dir=${STATE_DIR}`,
      `--admin=:${ADMIN_PORT}`,
      `--admin-tls-dir=${CREDENTIALS_DIR}`,
      `--listen=:${HEALTH_PORT}`,
      `--shutdown-delay=${delay}s`,
      `--drain-timeout=${drain}s`,
      ...(deployment.threads ? [`--threads=${deployment.threads}`] : []),
    ],
    // Not a flag, which a proxy of release 0.1 would refuse.
    env: [{ name: 'HOLDFAST_SERVICE_HOST', value: home.name }],
    lifecycle: preStop > 0 ? { preStop: { sleep: { seconds: preStop } } } : undefined,
    // Listeners are named only when they must be, so that a new one needs no new pod.
    ports: [
      { name: 'admin', containerPort: ADMIN_PORT },
      { name: 'metrics', containerPort: HEALTH_PORT },
      ...(deployment.hostPorts
        ? ports.map(({ port, protocol }) => ({ containerPort: port, hostPort: port, protocol }))
        : []),
    ],
    resources: resourcesOf(deployment),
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
  const { preStop, delay, drain } = ending(deployment);
  const spread = deployment.scale.type === 'each-node' ? undefined : [spreadOverNodes(blueprint)];
  return {
    metadata: {
      labels: labelsOf(blueprint, deployment.podLabels),
      annotations: {
        ...Object.fromEntries(requested.filter(([name]) => !PLATFORM_ANNOTATION.test(name))),
        // The cluster autoscaler otherwise keeps every node that has a pod with an emptyDir.
        'cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes': 'state',
        ...deployment.podAnnotations,
      },
    },
    spec: {
      topologySpreadConstraints: spread,
      ...deployment.scheduling,
      readinessGates: deployment.rollout.readinessGates?.map((conditionType) => ({
        conditionType,
      })),
      automountServiceAccountToken: false,
      // Else a Service named `holdfast-…` would set HOLDFAST_* variables, which are flags.
      enableServiceLinks: false,
      imagePullSecrets: options.pullSecrets.map((name) => ({ name })),
      terminationGracePeriodSeconds: preStop + delay + drain + 5,
      // It names no user or group. OpenShift assigns its own, and elsewhere the image's apply.
      securityContext: {
        runAsNonRoot: true,
        seccompProfile: { type: 'RuntimeDefault' },
        // Binds port 80 with no capability. The `restricted` Pod Security level allows it.
        sysctls: [{ name: 'net.ipv4.ip_unprivileged_port_start', value: '0' }],
      },
      containers: [container(blueprint, options)],
      volumes: [
        { name: 'state', emptyDir: {} },
        { name: 'admin', secret: { secretName: home.name, defaultMode: 0o444 } },
      ],
    },
  };
}
