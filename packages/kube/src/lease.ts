import type { ApiClient } from './client.ts';
import { isApiError } from './errors.ts';
import type { KubeObject, ObjectKey, Resource } from './resource.ts';
import type { CallOptions } from './transport.ts';

export const LEASES: Resource = {
  group: 'coordination.k8s.io',
  version: 'v1',
  kind: 'Lease',
  plural: 'leases',
};

/** Only a release sets it, and any other write takes it off. */
const NOTE_ANNOTATION = 'holdfast.dev/parting-note';

export interface Lease extends KubeObject {
  readonly spec?: {
    readonly holderIdentity?: string;
    readonly leaseDurationSeconds?: number;
    readonly acquireTime?: string;
    readonly renewTime?: string;
    readonly leaseTransitions?: number;
  };
}

export interface LeaseOptions {
  readonly namespace: string;
  readonly name: string;
  /** Unique to this process. */
  readonly identity: string;
  /** How long others wait, from the last change they saw, before they take over. */
  readonly leaseDurationMs: number;
  /** How long a leader leads on, from the start of its last successful renewal. */
  readonly renewDeadlineMs: number;
  readonly retryPeriodMs: number;
}

export class LeadershipLostError extends Error {
  override readonly name = 'LeadershipLostError';
}

function withNote({ metadata, ...lease }: Lease, note: string | undefined): Lease {
  const { [NOTE_ANNOTATION]: _old, ...others } = metadata.annotations ?? {};
  const annotations = note === undefined ? others : { ...others, [NOTE_ANNOTATION]: note };
  return { ...lease, metadata: { ...metadata, annotations } };
}

/** One process's reads and writes of a Lease, in the record that client-go keeps. */
export class LeaseLock {
  /** Whether the Lease may name us: a write whose answer was lost may still have been stored. */
  private written = false;
  private lease: Lease | undefined;
  /** The last record seen, which outlives a deleted Lease, and when it last changed. */
  private seen: { readonly spec: Lease['spec']; readonly at: number } | undefined;
  /** Whether any read has found the Lease held, or changed since the read before. */
  contested = false;
  /** The note on the Lease that we took, if that had been released. */
  foundNote: string | undefined;
  /** How often we have set out to create the Lease, having found none. */
  creations = 0;
  private firstVersion: string | undefined;
  private readonly key: ObjectKey;
  private readonly call: CallOptions;

  constructor(
    private readonly client: ApiClient,
    private readonly options: LeaseOptions,
  ) {
    this.key = { namespace: options.namespace, name: options.name };
    // Leaves time for a second attempt, so that one stalled request is not a loss.
    this.call = { urgent: true, timeoutMs: (options.renewDeadlineMs - options.retryPeriodMs) / 2 };
  }

  get name(): string {
    return `${this.options.namespace}/${this.options.name}`;
  }

  get holder(): string | undefined {
    return this.seen?.spec?.holderIdentity || undefined;
  }

  /** How long another holder may still lead, by our clock alone: its timestamps mean nothing here. */
  heldForMs(): number {
    if (!this.seen || !this.holder || this.holder === this.options.identity) return 0;
    const seconds = this.seen.spec?.leaseDurationSeconds;
    const duration = seconds ? seconds * 1000 : this.options.leaseDurationMs;
    return Math.max(0, this.seen.at + duration - this.client.clock.now());
  }

  /** Takes the Lease if it is free, and says whether it did. */
  async tryAcquire(signal: AbortSignal): Promise<boolean> {
    await this.read(signal);
    if (this.heldForMs() > 0) return false;
    this.foundNote = this.holder ? undefined : this.lease?.metadata.annotations?.[NOTE_ANNOTATION];
    await this.claim(signal);
    return true;
  }

  async renew(signal: AbortSignal): Promise<void> {
    try {
      await this.claim(signal);
    } catch (error) {
      if (!isApiError(error, 'conflict', 'absent')) throw error;
      await this.read(signal);
      if (this.holder !== this.options.identity) {
        const fate = this.holder ? `is now held by ${this.holder}` : 'was cleared by someone else';
        throw new LeadershipLostError(`the Lease ${this.name} ${fate}`);
      }
      await this.claim(signal);
    }
  }

  /** Frees the Lease if it is ours, and says whether it was. */
  async release(signal: AbortSignal, note?: string): Promise<boolean> {
    while (this.written) {
      await this.read(signal);
      if (!this.lease || this.holder !== this.options.identity) break;
      const now = this.timestamp();
      const freed = { holderIdentity: '', leaseDurationSeconds: 1, acquireTime: now };
      try {
        await this.write({ ...this.lease.spec, ...freed, renewTime: now }, signal, note);
        return true;
      } catch (error) {
        // A renewal that we gave up on may have landed in between.
        if (!isApiError(error, 'conflict')) throw error;
      }
    }
    return false;
  }

  private claim(signal: AbortSignal): Promise<void> {
    const { identity, leaseDurationMs } = this.options;
    const now = this.timestamp();
    const before = this.lease?.spec;
    const renewal = {
      holderIdentity: identity,
      leaseDurationSeconds: Math.ceil(leaseDurationMs / 1000),
      renewTime: now,
    };
    if (before?.holderIdentity === identity) return this.write({ ...before, ...renewal }, signal);
    const leaseTransitions = this.lease ? (before?.leaseTransitions ?? 0) + 1 : 0;
    return this.write({ ...before, ...renewal, acquireTime: now, leaseTransitions }, signal);
  }

  async read(signal: AbortSignal): Promise<void> {
    const lease = await this.client.get<Lease>(LEASES, this.key, signal, this.call);
    const version = lease?.metadata.resourceVersion ?? 'absent';
    this.firstVersion ??= version;
    this.contested ||= Boolean(lease?.spec?.holderIdentity) || version !== this.firstVersion;
    this.observe(lease);
  }

  private async write(spec: Lease['spec'], signal: AbortSignal, note?: string): Promise<void> {
    this.written = true;
    if (!this.lease) this.creations++;
    // The update carries the uid, without which the API server would re-create a deleted Lease.
    const stored = this.lease
      ? await this.client.update(LEASES, { ...withNote(this.lease, note), spec }, signal, this.call)
      : await this.client.create(LEASES, { metadata: this.key, spec }, signal, this.call);
    this.observe(stored);
  }

  private observe(lease: Lease | undefined): void {
    // Deleting a Lease does not stop its holder, who may have renewed it a moment before.
    if (JSON.stringify(lease?.spec) !== JSON.stringify(this.lease?.spec))
      this.seen = { spec: (lease ?? this.lease)?.spec, at: this.client.clock.now() };
    this.lease = lease;
  }

  /** The API server insists on microseconds. */
  private timestamp(): string {
    return this.client.clock.date().toISOString().replace('Z', '000Z');
  }
}
