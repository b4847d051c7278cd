// What the agent and the UDP relay say to each other: lines of JSON on a Unix socket, and one report
// for each request, in order. The relay outlives an agent, so the next agent can connect to it.
import type { Share, UdpTarget } from '../haproxy/wanted/udp-listeners.ts';

/** Raise it with any change to these types, imported ones included. An agent replaces a relay that has another. */
export const PROTOCOL_VERSION = 2;

export const RELAY_SOCKET = 'relay.sock';

export type { Share, UdpTarget };

export interface Limits {
  readonly maxFlows: number;
  readonly idleMs: number;
}

export interface TargetUpdate {
  readonly backend: string;
  readonly target: UdpTarget;
  /** Its agent has never resolved the backend, so the addresses that an earlier one found are better. */
  readonly isProvisional: boolean;
}

export interface Update {
  readonly type: 'update';
  readonly limits: Limits;
  /** Every port to bind. Any other is closed. */
  readonly ports: readonly number[];
  /** Those that are new or have changed. Each is sent once, however many shares name its backend. */
  readonly targets: readonly TargetUpdate[];
  /** For those of the ports that are new, or whose shares or targets have changed. */
  readonly shares: readonly (readonly [port: number, shares: readonly Share[]])[];
}

/** A drain lasts until the next update. */
export type Request = Update | { readonly type: 'report' | 'drain' };

export const DROP_REASONS = [
  'no_endpoint',
  'flow_limit',
  'loop',
  'bad_source',
  'draining',
  'send_failed',
] as const;
export type DropReason = (typeof DROP_REASONS)[number];

/** Since the port was first asked for. */
export interface Counts {
  flows: number;
  toBackend: number;
  toClient: number;
  readonly dropped: Record<DropReason, number>;
}

export interface PortReport {
  readonly port: number;
  /** The code of the error, while the port cannot be bound. */
  readonly bindError: string | undefined;
  readonly openFlows: number;
  readonly counts: Counts;
}

export interface Report {
  readonly version: number;
  readonly ports: readonly PortReport[];
}
