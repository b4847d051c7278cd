import type { Listener, TcpBasedListener } from '@holdfast/config';
import { digest, pemPath, type Binding } from '../names.ts';

export type Termination = Extract<Listener, { protocol: 'https' }>['termination'];

/**
 * One way in through a port, shared by the listeners that need the same of HAProxy's `bind`. Client
 * validation is part of that: set per certificate instead, it would hang on HAProxy's choice of
 * certificate, which a client can sway, and a TLS session could be resumed past it.
 */
export interface Entrance {
  readonly name: string;
  readonly port: number;
  readonly kind: 'http' | 'https' | 'tcp' | 'passthrough' | 'terminate';
  readonly validation: Termination['clientValidation'];
  /** The most labels that follow `**.` in its listeners' hostnames. Each length costs a lookup. */
  readonly suffixLabels: number;
  /** Whether clients send a PROXY header, in place of the fleet's setting. */
  readonly proxyProtocol: boolean | undefined;
}

/** A port that HAProxy listens on. Several entrances share one only if all of them speak TLS. */
export interface Port {
  readonly bound: number;
  readonly entrances: readonly [Entrance, ...Entrance[]];
  /** The entrance that also takes QUIC, on the UDP port of the same number. */
  readonly quic?: Entrance | undefined;
}

export function bindingsOf({ bound, quic }: Port): Binding[] {
  return quic ? [`tcp/${bound}`, `udp/${bound}`] : [`tcp/${bound}`];
}

const USUAL_SUFFIX_LABELS = 8;
const MOST_SUFFIX_LABELS = 127;

export function terminationOf(listener: Listener): Termination | undefined {
  return 'termination' in listener ? listener.termination : undefined;
}

export function entranceOf(listener: TcpBasedListener): Entrance {
  const { port, protocol, hostname } = listener;
  const termination = terminationOf(listener);
  const validation = termination?.clientValidation;
  const kind = protocol !== 'tls' ? protocol : termination ? 'terminate' : 'passthrough';
  const deep =
    (protocol === 'https' || protocol === 'tls') &&
    hostname.startsWith('**.') &&
    hostname.split('.').length - 1 > USUAL_SUFFIX_LABELS;
  const proxyProtocol = protocol === 'tcp' ? listener.proxyProtocol : undefined;
  const name = [
    kind,
    port,
    ...(validation ? [validation.mode, digest(validation.authority)] : []),
    ...(deep ? ['deep'] : []),
    ...(proxyProtocol === undefined ? [] : [proxyProtocol ? 'proxied' : 'direct']),
  ].join('_');
  const suffixLabels = deep ? MOST_SUFFIX_LABELS : USUAL_SUFFIX_LABELS;
  return { name, port, kind, validation, suffixLabels, proxyProtocol };
}

export function terminatesTls({ kind }: Entrance): boolean {
  return kind === 'https' || kind === 'terminate';
}

export function tlsEntrances(ports: readonly Port[]): Entrance[] {
  return ports.flatMap(({ entrances }) => entrances.filter(terminatesTls));
}

/** What a `bind` names cannot be swapped at run time, so it keeps its path and is refilled. */
export function defaultCertificatePath({ name }: Entrance): string {
  return pemPath(`${name}.default`);
}

export function clientAuthorityPath({ name }: Entrance): string {
  return pemPath(`${name}.clients`);
}

/** As the listeners name them, whichever ports are bound. */
export function listenerPorts(ports: readonly Port[]): number[] {
  return ports.map(({ entrances }) => entrances[0].port);
}
