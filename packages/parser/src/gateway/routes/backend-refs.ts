import type { Problem } from '../../contract.ts';
import {
  httpProtocol,
  refuse,
  resolveServicePort,
  type BackendRef as ServiceBackend,
  type Resolved,
} from '../../core/index.ts';
import type { Reader } from '../../engine/index.ts';
import type { BackendRef } from '../api.ts';
import { problemAt, type Field } from '../field.ts';
import { follow } from '../references.ts';
import type { RouteObject } from './attachment.ts';

const WEB_SOCKET = ['kubernetes.io/ws', 'kubernetes.io/wss'];

function resolve(
  read: Reader,
  route: RouteObject,
  ref: BackendRef,
): Resolved<ServiceBackend, string> {
  const service = follow(read, route, ref, { kinds: ['Service'], otherwise: 'InvalidKind' });
  if (service.refusal) return service;
  const { namespace, name } = service.value;
  const { value: port, refusal } = resolveServicePort(read, {
    namespace,
    name,
    port: ref.port ?? 0,
  });
  if (refusal) return { refusal: { ...refusal, reason: 'BackendNotFound' } };
  if (route.kind === 'GRPCRoute' && WEB_SOCKET.includes(port.appProtocol ?? '')) {
    return refuse(
      'UnsupportedProtocol',
      'the port speaks WebSocket, not HTTP/2',
      'Use a port with appProtocol kubernetes.io/h2c, or with none.',
    );
  }
  const protocols = {
    HTTPRoute: httpProtocol(port),
    GRPCRoute: 'http2',
    TLSRoute: 'tcp',
    TCPRoute: 'tcp',
  } as const;
  return { value: { namespace, name, port: port.port, protocol: protocols[route.kind] } };
}

export interface UsedBackend {
  readonly ref: ServiceBackend;
  readonly field: string;
}

/** Resolves the backendRefs of one route, and remembers what came of each. */
export class BackendRefs {
  readonly used: UsedBackend[] = [];
  readonly unresolved: Problem[] = [];

  constructor(
    private readonly read: Reader,
    private readonly route: RouteObject,
  ) {}

  resolve(ref: BackendRef, { path: field }: Field): ServiceBackend | undefined {
    const { value, refusal } = resolve(this.read, this.route, ref);
    if (refusal) this.unresolved.push(problemAt(field, refusal));
    else this.used.push({ ref: value, field });
    return value;
  }
}
