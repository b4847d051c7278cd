import { parseDuration } from '@holdfast/config/duration';
import type { ManagerOptions } from '@holdfast/manager';
import type { FleetAddress, NginxAdoption, ParserOptions } from '@holdfast/parser';
import { InvalidArgumentError, type Option } from 'commander';
import { isIP } from 'node:net';
import {
  adminAddress,
  duration,
  flag,
  hostPort,
  listFlag,
  matching,
  oneOf,
  switchFlag,
  type LogFlags,
} from '../flags.ts';

const LABEL = '[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?';
const NAME = `${LABEL}(?:\\.${LABEL})*`;
/** Not the flag's default, since `check` and `explain` must know whether the flag was given. */
const NGINX_CONFIG = { namespace: 'ingress-nginx', name: 'ingress-nginx-controller' };
const PULL_POLICIES = ['Always', 'IfNotPresent', 'Never'] as const;

export interface ManagerFlags extends LogFlags {
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly namespace?: string;
  readonly watchNamespace: readonly string[];
  readonly instance: string;
  readonly listen: ManagerOptions['listen'];
  readonly proxy: ManagerOptions['handRunProxies'];
  readonly proxyTlsDir?: string;
  readonly publishAddress: readonly FleetAddress[];
  readonly proxyImage?: string;
  readonly proxyImagePullPolicy?: (typeof PULL_POLICIES)[number];
  readonly proxyImagePullSecret: readonly string[];
  readonly adminCertificateLifetime: number;
  readonly gatewayClass?: string;
  readonly gatewayClassOwner?: string;
  readonly gatewayClassParameters?: string;
  readonly defaultCertificate?: ManagerOptions['defaultCertificate'];
  readonly allowExternalName?: boolean;
  readonly adoptNginxClass?: string;
  readonly adoptNginxConfig?: NginxAdoption['configMap'];
  readonly adoptNginxTcpServices?: NginxAdoption['configMap'];
  readonly adoptNginxUdpServices?: NginxAdoption['configMap'];
  readonly adoptNginxStatus?: boolean;
  readonly adoptNginxStrictHosts?: boolean;
  readonly reserveHost: readonly { readonly host: string; readonly namespace: string }[];
  readonly requireReferenceGrants?: boolean;
  readonly webhookListen?: ManagerOptions['listen'];
  readonly webhookRefuse?: boolean;
  readonly startupTimeout: number;
  readonly requireCrd: readonly string[];
  readonly syncMode: ManagerOptions['syncMode'];
  readonly pollInterval: number;
  readonly leaderElect: boolean;
  readonly leaseDuration: number;
  readonly renewDeadline: number;
  readonly retryPeriod: number;
}

const label = matching(LABEL, 'Use lower-case letters, digits and dashes, 63 at most.');
const objectName = matching(NAME, 'Use lower-case letters, digits, dashes and dots.');
const crdName = matching(
  `${LABEL}\\.${NAME}`,
  'Use PLURAL.GROUP, such as httproutes.gateway.networking.k8s.io.',
);

function handRunProxy(text: string): ManagerOptions['handRunProxies'][number] {
  const [, fleet, address] =
    new RegExp(`^((?:ingress|gateway/${LABEL})/${NAME})=(.+)$`).exec(text) ?? [];
  if (fleet && address) return { fleet, address: adminAddress(address) };
  throw new InvalidArgumentError('Use ingress/CLASS=ADDRESS or gateway/NAMESPACE/NAME=ADDRESS.');
}

function fleetAddress(value: string): FleetAddress {
  if (isIP(value)) return { type: 'IPAddress', value };
  return { type: 'Hostname', value: matching(NAME, 'Use an IP address or a host name.')(value) };
}

function namespacedName(text: string): { namespace: string; name: string } {
  const [namespace = '', name = ''] = matching(
    `${LABEL}/${NAME}`,
    'Use NAMESPACE/NAME.',
  )(text).split('/');
  return { namespace, name };
}

/** Unlike other durations it sets no timer, so it may be longer than a timer can be. */
function lifetime(text: string): number {
  const value = parseDuration(text) ?? 0;
  if (value >= 10_000 && value <= 8_760 * 3_600_000) return value;
  throw new InvalidArgumentError('Use a duration from 10s to 8760h.');
}

function reservation(text: string): ManagerFlags['reserveHost'][number] {
  const [host = '', namespace = ''] = matching(
    `(?=[^=]{1,253}=)(?:\\*\\.)?${NAME}=${LABEL}`,
    'Use HOST=NAMESPACE or *.DOMAIN=NAMESPACE, in lower case, and repeat it for each namespace.',
  )(text).split('=');
  return { host, namespace };
}

export type TranslationFlags = Pick<
  ManagerFlags,
  | 'allowExternalName'
  | 'defaultCertificate'
  | 'reserveHost'
  | 'requireReferenceGrants'
  | 'adoptNginxClass'
  | 'adoptNginxConfig'
  | 'adoptNginxTcpServices'
  | 'adoptNginxUdpServices'
  | 'adoptNginxStatus'
  | 'adoptNginxStrictHosts'
>;

/** What the manager and the commands that run its parser make of the same flags. */
export function translationOptions(
  flags: TranslationFlags,
): Pick<ManagerOptions, keyof ParserOptions & Exclude<keyof ManagerOptions, 'namespace'>> {
  const { adoptNginxClass: className, adoptNginxConfig: configMap = NGINX_CONFIG } = flags;
  const { adoptNginxTcpServices: tcpServices, adoptNginxUdpServices: udpServices } = flags;
  const reservedHosts = new Map<string, string[]>();
  for (const { host, namespace } of flags.reserveHost)
    reservedHosts.set(host, [...(reservedHosts.get(host) ?? []), namespace]);
  const writeStatus = flags.adoptNginxStatus ?? false;
  const strictHosts = flags.adoptNginxStrictHosts;
  return {
    allowExternalName: flags.allowExternalName ?? false,
    defaultCertificate: flags.defaultCertificate,
    reservedHosts,
    requireReferenceGrants: flags.requireReferenceGrants,
    adoptNginx: className
      ? { className, configMap, tcpServices, udpServices, writeStatus, strictHosts }
      : undefined,
  };
}

export const MANAGER_FLAGS: readonly Option[] = [
  flag('--kubeconfig <file>', "else KUBECONFIG, the pod's service account, ~/.kube/config"),
  flag('--context <name>', 'of the kubeconfig, in place of its current one'),
  flag(
    '--namespace <name>',
    "for the Lease and Ingress fleets; else the context's or pod's",
    label,
  ),
  listFlag('--watch-namespace <name>', 'read only these namespaces, not all', label),
  flag('--instance <name>', "names an installation's Lease and controllers", label, 'holdfast'),
  flag(
    '--listen <host:port>',
    'serve /healthz, /readyz, /leaderz and /metrics here',
    hostPort,
    ':8080',
  ),
  listFlag(
    '--proxy <fleet=address>',
    'a proxy run by hand; its fleet is not provisioned',
    handRunProxy,
  ),
  flag('--proxy-tls-dir <dir>', 'ca.crt, tls.crt and tls.key for --proxy addresses on TCP'),
  listFlag('--publish-address <address>', 'status address of fleets run by hand', fleetAddress),
  flag('--proxy-image <image>', 'provision the other fleets with this image'),
  flag('--proxy-image-pull-policy <policy>', PULL_POLICIES.join(', '), oneOf(PULL_POLICIES)),
  listFlag('--proxy-image-pull-secret <name>', "a Secret in each fleet's namespace", objectName),
  flag(
    '--admin-certificate-lifetime <duration>',
    "of provisioned proxies' admin certificates, and the webhook's",
    lifetime,
    '2160h',
  ),
  flag('--gateway-class <name>', 'create this GatewayClass once its CRD is installed', objectName),
  flag('--gateway-class-owner <name>', 'the ClusterRole that owns that class'),
  flag('--gateway-class-parameters <name>', "that class's FleetConfig, in --namespace", objectName),
  flag(
    '--default-certificate <namespace/name>',
    'a TLS Secret for Ingress hosts with none',
    namespacedName,
  ),
  switchFlag('--allow-external-name', 'let routes use Services of type ExternalName'),
  listFlag(
    '--reserve-host <host=namespace>',
    "keep a host, or all under *.DOMAIN, for this namespace's Ingresses",
    reservation,
  ),
  switchFlag(
    '--require-reference-grants',
    'an auth-url needs a ReferenceGrant to name a Service of another namespace',
  ),
  flag('--adopt-nginx-class <name>', 'also serve this IngressClass of ingress-nginx', objectName),
  flag(
    '--adopt-nginx-config <namespace/name>',
    `that installation's ConfigMap; else ${NGINX_CONFIG.namespace}/${NGINX_CONFIG.name}`,
    namespacedName,
  ),
  flag(
    '--adopt-nginx-tcp-services <namespace/name>',
    'its ConfigMap of TCP services',
    namespacedName,
  ),
  flag(
    '--adopt-nginx-udp-services <namespace/name>',
    'its ConfigMap of UDP services',
    namespacedName,
  ),
  switchFlag('--adopt-nginx-status', "write our addresses to the adopted Ingresses' status"),
  switchFlag(
    '--adopt-nginx-strict-hosts',
    "in that class too, only a host's first namespace decides for the whole host",
  ),
  flag('--webhook-listen <host:port>', 'serve the validating admission webhook here', hostPort),
  switchFlag('--webhook-refuse', 'have it refuse an edit that would close a route'),
  flag('--startup-timeout <duration>', 'how long to wait at the start-up gate', duration, '60s'),
  listFlag('--require-crd <name>', 'do not start without this CRD', crdName),
  flag('--sync-mode <mode>', 'auto, watch or poll', oneOf(['auto', 'watch', 'poll']), 'auto'),
  flag('--poll-interval <duration>', 'between lists, when polling', duration, '5s'),
  switchFlag('--no-leader-elect', 'lead without a Lease; for a single manager only'),
  flag(
    '--lease-duration <duration>',
    'how long a standby waits for a silent leader',
    duration,
    '15s',
  ),
  flag(
    '--renew-deadline <duration>',
    'how long a leader tries to renew before it exits',
    duration,
    '10s',
  ),
  flag('--retry-period <duration>', 'between renewals, and between bids', duration, '2s'),
];
