// How many connections one worker takes, and how large their buffers are. program/budgets.ts shares them out.
import type { Settings } from '@holdfast/config';

/** Container runtimes allow up to a billion, and HAProxy sizes its tables by what it may open. */
const MAX_DESCRIPTORS = 311_296;
/** For listeners, the runtime socket, health checks and HAProxy's own use. */
const RESERVED_DESCRIPTORS = 1024;
/** What a connection takes beside its two buffers: TLS state, the stream, and the kernel's sockets. */
const CONNECTION_OVERHEAD_BYTES = 32 * 1024;
/** QUIC's state is all in HAProxy, and includes 64 KiB for packets. An idle connection takes 116 KiB. */
const QUIC_OVERHEAD_BYTES = 128 * 1024;

/** A port that is full leaves the other ports this part more. */
const OTHER_PORTS_PART = 1 / 16;
/**
 * And this part more is kept for the relay. A request may need one of its connections to be answered,
 * so a worker that was full of clients would wait for itself. It is twice what a namespace is assured of.
 */
const RELAY_PART = 1 / 8;

/** What the machine or the container gives a proxy. */
export interface Resources {
  readonly threads: number;
  /** Replaces the number that follows from `memoryBytes`. */
  readonly maxConnections?: number | undefined;
  readonly memoryBytes?: number | undefined;
  /** How many files a process may open. */
  readonly descriptors?: number | undefined;
}

/** What HAProxy keeps free for the headers that rules add, such as a token, when a body fills a buffer. */
const RESERVE_BYTES = 8192;
/** This much of the reserve is counted as a part of `headerBufferBytes`. */
const INCLUDED_BYTES = 1024;
/** HAProxy's default of 101 is fewer than some applications send. */
const MAX_HEADERS = 256;

function bufferBytes({ headerBufferBytes }: Settings): number {
  return headerBufferBytes - INCLUDED_BYTES + RESERVE_BYTES;
}

/** A larger buffer slows every request, since HAProxy copies it whole to be able to retry. */
export function bufferLines(settings: Settings): string[] {
  return [
    `tune.bufsize ${bufferBytes(settings)}`,
    `tune.maxrewrite ${RESERVE_BYTES}`,
    `tune.http.maxhdr ${MAX_HEADERS}`,
  ];
}

function usableDescriptors({ descriptors = Infinity }: Resources): number {
  const all = Math.min(descriptors, MAX_DESCRIPTORS);
  return all - Math.min(RESERVED_DESCRIPTORS, all / 4);
}

/** Connections get half of the memory. The rest is for the agent, the config and old workers. */
export function maxConnections(resources: Resources, settings: Settings): number {
  const { memoryBytes = Infinity } = resources;
  // Clients choose their transport, so with HTTP/3 every connection may be of the larger kind.
  const overhead = settings.http3 ? QUIC_OVERHEAD_BYTES : CONNECTION_OVERHEAD_BYTES;
  const fitting = memoryBytes / 2 / (2 * bufferBytes(settings) + overhead);
  const wanted = resources.maxConnections ?? fitting;
  return Math.floor(
    Math.min(wanted, usableDescriptors(resources) / 2 / (1 + OTHER_PORTS_PART + RELAY_PART)),
  );
}

/** The connections of all frontends together, but for the relay's. */
export function mostClients(connections: number): number {
  return connections + Math.floor(connections * OTHER_PORTS_PART);
}

/** Each UDP flow takes one of the host's ephemeral ports, of which Linux has about 28,000. */
const MAX_UDP_FLOWS = 16_384;

export function maxUdpFlows(resources: Resources, settings: Settings): number {
  return Math.min(maxConnections(resources, settings), MAX_UDP_FLOWS);
}

/** For the `global` section. */
export function capacityLines(resources: Resources, settings: Settings): string[] {
  const ofOnePort = maxConnections(resources, settings);
  const pairs = Math.floor(usableDescriptors(resources) / 2);
  const usual = mostClients(ofOnePort) + Math.floor(ofOnePort * RELAY_PART);
  // Calls that wait for mute servers must not use up the relay's part, so each client has room for
  // one besides, if descriptors allow. The budgets keep most of that room empty.
  const connections = Math.min(usual + ofOnePort, pairs);
  return [
    `nbthread ${resources.threads}`,
    `maxconn ${connections}`,
    // HAProxy allows itself two descriptors for each connection and each pipe, and stops pooling idle
    // backend connections when a fifth of them are in use. No pipe is ever opened: these are room
    // for that pool, and for the backend connections of HTTP/2 clients' streams.
    `maxpipes ${Math.min(pairs, 5 * usual) - connections}`,
    // With very many ports the reserve may not do. That is no reason to refuse to start.
    'no strict-limits',
  ];
}
