import {
  ApiClient,
  Discovery,
  KubeconfigError,
  loadKubeconfig,
  systemClock,
  type ClusterAccess,
  type Resource,
} from '@holdfast/kube';
import { KINDS, resourceOf } from '@holdfast/manager/kinds';
import type { Kind } from '@holdfast/parser';
import { describeError } from '@holdfast/telemetry/describe-error';
import { EXIT, ExitError } from './exit.ts';
import { VERSION } from './version.ts';

const ignore = (): void => undefined;

/** The cluster of a kubeconfig's context. */
export class Cluster implements Disposable {
  readonly access: ClusterAccess;
  readonly client: ApiClient;

  constructor({ kubeconfig, context }: { kubeconfig?: string; context?: string }) {
    try {
      this.access = loadKubeconfig(kubeconfig, process.env, context);
    } catch (cause) {
      throw cause instanceof KubeconfigError
        ? new ExitError(EXIT.usage, describeError(cause))
        : cause;
    }
    this.client = new ApiClient(this.access, {
      clock: systemClock,
      // A command reports the errors that reach it, and has no log.
      logger: { debug: ignore, info: ignore, warn: ignore },
      userAgent: `holdfast-cli/${VERSION}`,
    });
  }

  /** The kind in a version that is served. Undefined if its CRD is not installed. */
  async served(kind: Kind, signal: AbortSignal): Promise<Resource | undefined> {
    const info = KINDS[kind];
    if (info.source !== 'custom') return resourceOf(kind);
    const found = await new Discovery(this.client).lookUp(info, signal);
    if (found.state === 'absent') return undefined;
    const version = info.versions.find((ours) => found.versions.includes(ours));
    if (version) return resourceOf(kind, version);
    throw new Error(`the CRD of ${kind} serves none of ${info.versions.join(', ')}; upgrade it`);
  }

  [Symbol.dispose](): void {
    this.client.close();
  }
}
