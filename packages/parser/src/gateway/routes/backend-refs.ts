import type { Problem, Subject } from '../../contract.ts';
import {
  expectsTls,
  httpProtocol,
  placed,
  quote,
  resolveServicePort,
  type BackendRef as ServiceBackend,
  type Refusal,
  type Resolved,
  type ServicePort,
} from '../../core/index.ts';
import type { Reader } from '../../engine/index.ts';
import type { BackendRef } from '../api.ts';
import { problemAt, type Field } from '../field.ts';
import { follow } from '../references.ts';
import { policyFor } from '../tls/backend-policies.ts';
import type { RouteObject } from './attachment.ts';

const WEB_SOCKET = ['kubernetes.io/ws', 'kubernetes.io/wss'];
const CLEARTEXT = ['kubernetes.io/ws', 'kubernetes.io/h2c'];

/** What a route sends to its backends: its clients' own TLS, or what the proxy has decrypted. */
export type Payload = 'passed-through' | 'decrypted';

/**
 * Why a port cannot take a route's traffic, going by its appProtocol (GEP-1911). Any name that is
 * not known here is taken to fit, and so is every port of a TCPRoute or a UDPRoute, whose bytes
 * could be anything.
 */
function protocolRefusal(
  kind: RouteObject['kind'],
  payload: Payload,
  port: ServicePort,
  hasTlsPolicy: () => boolean,
): Refusal | undefined {
  const { appProtocol = '' } = port;
  const unsupported = (clash: string, fix: string): Refusal => ({
    reason: 'UnsupportedProtocol',
    message: `the port has the appProtocol ${quote(appProtocol)}, ${clash}`,
    fix,
  });
  if (kind === 'TCPRoute' || kind === 'UDPRoute') return undefined;
  if (kind === 'GRPCRoute' && WEB_SOCKET.includes(appProtocol)) {
    const fix = 'Use a port with appProtocol kubernetes.io/h2c, or with none.';
    return unsupported('which is WebSocket, not HTTP/2', fix);
  }
  if (payload === 'decrypted' && expectsTls(port) && !hasTlsPolicy()) {
    const fix = 'Add a BackendTLSPolicy for the Service, or correct the appProtocol.';
    return unsupported('but without a BackendTLSPolicy it would be sent plain text', fix);
  }
  // A policy shows that the port speaks TLS after all: h2c is also how HTTP/2 over TLS is asked for.
  if (payload === 'passed-through' && CLEARTEXT.includes(appProtocol) && !hasTlsPolicy()) {
    const fix = "Set the listener's tls.mode to Terminate, or use a port that speaks TLS.";
    return unsupported('which is plain text, but the listener passes TLS through', fix);
  }
  return undefined;
}

function resolve(
  read: Reader,
  route: RouteObject,
  ref: BackendRef,
  payload: Payload,
): Resolved<ServiceBackend> {
  const service = follow(read, route, ref, { kinds: ['Service'], otherwise: 'InvalidKind' });
  if (service.refusal) return service;
  const { namespace, name } = service.value;
  const { value: port, refusal } = resolveServicePort(read, {
    namespace,
    name,
    port: ref.port ?? 0,
    ...(route.kind === 'UDPRoute' && { protocol: 'udp' }),
  });
  if (refusal) return { refusal: { ...refusal, reason: 'BackendNotFound' } };
  const protocols = {
    HTTPRoute: httpProtocol(port),
    GRPCRoute: 'http2',
    TLSRoute: 'tcp',
    TCPRoute: 'tcp',
    UDPRoute: 'udp',
  } as const;
  const value = { namespace, name, port: port.port, protocol: protocols[route.kind] };
  const unfit = protocolRefusal(route.kind, payload, port, () => !!policyFor(read, value));
  return unfit ? { refusal: unfit } : { value };
}

export interface UsedBackend {
  readonly ref: ServiceBackend;
  readonly field: string;
  /** Its weight is zero. */
  readonly idle: boolean;
}

/** Resolves the backendRefs of one route, and remembers what came of each. */
export class BackendRefs {
  readonly used: UsedBackend[] = [];
  readonly unresolved: Problem[] = [];

  constructor(
    private readonly read: Reader,
    private readonly route: RouteObject,
  ) {}

  /** A reference may be resolved once for each payload, and is then still listed once. */
  resolve(
    ref: BackendRef,
    { path: field }: Field,
    payload: Payload,
    subject?: Subject,
  ): ServiceBackend | undefined {
    const { value, refusal } = resolve(this.read, this.route, ref, payload);
    const isNew = (list: readonly { field: string }[]): boolean => list.at(-1)?.field !== field;
    if (refusal && isNew(this.unresolved))
      this.unresolved.push({
        ...problemAt(field, refusal),
        ...(subject && placed({ field, subject }, refusal.subject)),
      });
    if (value && isNew(this.used)) this.used.push({ ref: value, field, idle: ref.weight === 0 });
    return value;
  }
}
