import type { AdminAddress } from '@holdfast/config';
import type { ObjectKey, SyncMode } from '@holdfast/kube';
import type { FleetAddress, NginxAdoption, FleetId } from '@holdfast/parser';
import type { ListenAddress } from '@holdfast/telemetry';

export const DEFAULT_INSTANCE = 'holdfast';

export interface ElectionOptions {
  readonly leaseDurationMs: number;
  readonly renewDeadlineMs: number;
  readonly retryPeriodMs: number;
}

export interface ProvisioningOptions {
  readonly image: string;
  readonly pullPolicy: 'Always' | 'IfNotPresent' | 'Never' | undefined;
  readonly pullSecrets: readonly string[];
  readonly certificateLifetimeMs: number;
}

/** A GatewayClass to create whenever its CRD is installed. */
export interface GatewayClassOptions {
  readonly name: string;
  /** A ClusterRole whose deletion is to take the class with it. */
  readonly owner: string | undefined;
  /** A FleetConfig in the manager's namespace. */
  readonly parameters: string | undefined;
}

export interface WebhookOptions {
  readonly listen: ListenAddress;
  /** Refuse an edit that would close a route, and not only warn of it. */
  readonly refuse: boolean;
  readonly certificateLifetimeMs: number;
}

export interface ManagerOptions {
  readonly version: string;
  readonly instance: string;
  readonly namespace: string;
  /** Empty for all. */
  readonly watchNamespaces: readonly string[];
  readonly nodeName: string | undefined;
  readonly listen: ListenAddress;
  readonly startupTimeoutMs: number;
  readonly requiredCrds: readonly string[];
  readonly syncMode: SyncMode;
  readonly pollIntervalMs: number;
  /** Undefined to lead without a Lease. */
  readonly election: ElectionOptions | undefined;
  readonly handRunProxies: readonly { readonly fleet: FleetId; readonly address: AdminAddress }[];
  /** Holds `ca.crt`, `tls.crt` and `tls.key`, for hand-run proxies on TCP. */
  readonly proxyTlsDir: string | undefined;
  readonly publishAddresses: readonly FleetAddress[];
  /** Undefined to provision nothing. */
  readonly provisioning: ProvisioningOptions | undefined;
  readonly gatewayClass: GatewayClassOptions | undefined;
  /** Left out to serve no admission webhook. */
  readonly webhook?: WebhookOptions;
  /** Go on serving a deleted class while anything refers to it. */
  readonly keepClasses?: boolean;
  readonly allowExternalName: boolean;
  readonly adoptNginx?: NginxAdoption;
  readonly reservedHosts?: ReadonlyMap<string, readonly string[]>;
  readonly requireReferenceGrants?: boolean;
  readonly defaultCertificate: Required<ObjectKey> | undefined;
}

export function controllerNames(instance: string): {
  readonly ingressController: string;
  readonly gatewayController: string;
} {
  const prefix = instance === DEFAULT_INSTANCE ? '' : `${instance}-`;
  return {
    ingressController: `holdfast.dev/${prefix}ingress-controller`,
    gatewayController: `holdfast.dev/${prefix}gateway-controller`,
  };
}

export function leaseKey({ namespace, instance }: ManagerOptions): Required<ObjectKey> {
  return { namespace, name: `${instance}-leader` };
}

/** Whether `--proxy` names the fleet's proxies. The manager then neither makes nor upgrades them. */
export function isHandRun({ handRunProxies }: ManagerOptions, id: FleetId): boolean {
  return handRunProxies.some(({ fleet }) => fleet === id);
}
