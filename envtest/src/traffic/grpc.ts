// Real gRPC framing, trailers and deadlines. Messages are JSON, so that no .proto file is needed.
import { promisify } from 'node:util';
import type Grpc from '@grpc/grpc-js';
import { hostAndPort } from '../addresses.ts';
import { onCleanUp } from '../clean-up.ts';
import { place, type Endpoint, type Placement } from './backends.ts';

export interface GrpcEcho {
  readonly backend: string;
  readonly method: string;
  readonly message: string;
  readonly metadata: Record<string, unknown>;
}

export interface GrpcCall extends Partial<Endpoint> {
  readonly port: number;
  /** The authority, and the SNI. */
  readonly host?: string;
  readonly method?: string;
  readonly message?: string;
  readonly metadata?: Readonly<Record<string, string>>;
  /** Turns TLS on, and trusts this PEM. */
  readonly ca?: string;
}

const DEFAULT_METHOD = '/echo.Echo/Say';
const encode = (value: unknown): Buffer => Buffer.from(JSON.stringify(value));
const decode = (bytes: Buffer): unknown => JSON.parse(bytes.toString());

/** Loaded on use, since it is large and few tests need it. */
async function loadGrpc(): Promise<typeof Grpc> {
  return (await import('@grpc/grpc-js')).default;
}

/** In the order of their numbers in grpc.health.v1. */
const HEALTH = ['UNKNOWN', 'SERVING', 'NOT_SERVING'] as const;

export interface GrpcBackend extends Endpoint {
  /** What its health service says of each service. */
  readonly health: Map<string, (typeof HEALTH)[number]>;
}

/** Answers each of `methods` (`/package.Service/Method`) with a `GrpcEcho`. */
export async function startGrpcBackend(
  name: string,
  options: Placement & { readonly methods?: readonly string[] } = {},
): Promise<GrpcBackend> {
  const grpc = await loadGrpc();
  const { address, port } = place(options);
  const server = new grpc.Server();
  for (const method of options.methods ?? [DEFAULT_METHOD]) {
    const say: Grpc.handleUnaryCall<unknown, GrpcEcho> = ({ request, metadata }, reply) =>
      reply(null, { backend: name, method, message: String(request), metadata: metadata.getMap() });
    server.register(method, say, encode, decode, 'unary');
  }
  const health: GrpcBackend['health'] = new Map();
  const check: Grpc.handleUnaryCall<string, number> = ({ request }, reply) =>
    reply(null, HEALTH.indexOf(health.get(request) ?? 'UNKNOWN'));
  // Each message is its first field: one byte of tag, and then a number or a short string.
  server.register(
    '/grpc.health.v1.Health/Check',
    check,
    (status) => Buffer.of(8, status),
    (bytes) => bytes.subarray(2).toString(),
    'unary',
  );
  const bind = promisify(server.bindAsync.bind(server));
  await bind(hostAndPort(address, port), grpc.ServerCredentials.createInsecure());
  onCleanUp(() => server.forceShutdown());
  return { address, port, health };
}

/** Makes one call on a new channel. A failure rejects with an error that has gRPC's `code`. */
export async function callGrpc(call: GrpcCall): Promise<GrpcEcho> {
  const grpc = await loadGrpc();
  const {
    address = '127.0.0.1',
    port,
    host,
    method = DEFAULT_METHOD,
    message = 'hello',
    ca,
  } = call;
  const credentials = ca
    ? grpc.credentials.createSsl(Buffer.from(ca))
    : grpc.credentials.createInsecure();
  const client = new grpc.Client(hostAndPort(address, port), credentials, {
    'grpc.enable_http_proxy': 0,
    'grpc.enable_retries': 0,
    'grpc.use_local_subchannel_pool': 1,
    ...(host && { 'grpc.default_authority': host, 'grpc.ssl_target_name_override': host }),
  });
  const metadata = grpc.Metadata.fromHttp2Headers({ ...call.metadata });
  const limits = { deadline: Date.now() + 20_000 };
  try {
    return await new Promise((resolve, reject) => {
      client.makeUnaryRequest(method, encode, decode, message, metadata, limits, (error, echo) =>
        error ? reject(error) : resolve(echo as GrpcEcho),
      );
    });
  } finally {
    client.close();
  }
}
