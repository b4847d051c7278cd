// A server's address and options. They read the same in the config file and in `add server`.
import { isIPv4 } from 'node:net';
import type { Backend, Endpoint } from '@holdfast/config';
import { digest, rememberingLast } from '../names.ts';

/** The name that HAProxy sends and checks, or the name that it only checks. */
export interface NameCheck {
  readonly sni?: string | undefined;
  readonly verifyHost?: string | undefined;
}

export interface ServerTls extends NameCheck {
  /** Undefined when nothing is verified. */
  readonly authorityPath: string | undefined;
  readonly clientCertificatePath: string | undefined;
}

export interface ServerSpec {
  /** Its host is an IP address. */
  readonly endpoint: Endpoint;
  readonly protocol: Backend['protocol'];
  readonly tls: ServerTls | undefined;
  /** For an HTTP/2 endpoint that takes no extended CONNECT. */
  readonly webSocketsOverHttp1: boolean;
  readonly slowStartMs?: number | undefined;
  readonly proxyProtocol?: boolean | undefined;
}

function protocolOptions({ protocol, tls, proxyProtocol }: ServerSpec): string[] {
  if (protocol === 'tcp') return proxyProtocol ? ['send-proxy'] : [];
  // Spelled out because a server that is added at run time starts with no defaults at all.
  const pooling = 'pool-max-conn -1 pool-purge-delay 5s';
  if (protocol === 'http1') return [pooling];
  return [pooling, tls ? 'proto h2 alpn h2' : 'proto h2'];
}

function tlsOptions({
  authorityPath,
  clientCertificatePath,
  sni,
  verifyHost,
}: ServerTls): string[] {
  return [
    'ssl ssl-min-ver TLSv1.2',
    authorityPath ? `verify required ca-file ${authorityPath}` : 'verify none',
    clientCertificatePath && `crt ${clientCertificatePath}`,
    sni && `sni str(${sni})`,
    verifyHost && `verifyhost ${verifyHost}`,
  ].filter((option) => option !== undefined);
}

const optionsDigest = rememberingLast(digest);

/** The `HOST:PORT` in a server's name. */
export function addressOfServer(name: string): string {
  return name.slice(0, name.lastIndexOf('_'));
}

/** The IP address in a server's name. */
export function hostOfServer(name: string): string {
  return name.slice(0, name.lastIndexOf(':'));
}

export function endpointOfServer(name: string): Endpoint {
  const host = hostOfServer(name);
  return { host, port: Number(addressOfServer(name).slice(host.length + 1)) };
}

/** The name changes whenever the settings do. */
export function server(spec: ServerSpec): [name: string, settings: string] {
  const { endpoint, tls, webSocketsOverHttp1, slowStartMs } = spec;
  const options = [
    ...protocolOptions(spec),
    ...(tls ? tlsOptions(tls) : []),
    ...(webSocketsOverHttp1 ? ['ws h1'] : []),
    ...(slowStartMs ? [`weight 1 slowstart ${slowStartMs}ms`] : []),
  ].join(' ');
  const address = `${endpoint.host}:${endpoint.port}`;
  const family = isIPv4(endpoint.host) ? 'ipv4' : 'ipv6';
  // These are kept, and joining makes one string where a template would keep every piece.
  return [[address, optionsDigest(options)].join('_'), [`${family}@${address}`, options].join(' ')];
}
