// With no cluster there are no pods, so a Service's endpoints have to come from elsewhere.
import { createSocket, type Socket } from 'node:dgram';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { servicesWithSlices, type Objects } from '@holdfast/model';
import type { RawObject } from '@holdfast/parser';
import type { ServeFlags } from '../commands/subcommand.ts';
import { EXIT, ExitError } from '../exit.ts';

/** Each takes a port and a file descriptor. */
const MAX_ECHO_SERVICES = 500;

interface Address {
  readonly host: string;
  readonly port: number;
}

interface Service extends RawObject {
  readonly spec?: {
    readonly ports?: readonly { readonly name?: string; readonly protocol?: string }[];
  };
}

const keyOf = ({ metadata: { namespace = '', name } }: Service): string => `${namespace}/${name}`;

/** Sends every port of the Service to one address, but its UDP ports to `udpPort`. */
function sliceFor(
  { metadata: { namespace, name }, spec }: Service,
  { host, port }: Address,
  udpPort = port,
): RawObject {
  const slice = {
    metadata: {
      namespace,
      name: `${name} at ${host} ${port}`,
      labels: { 'kubernetes.io/service-name': name },
    },
    addressType: isIPv6(host) ? 'IPv6' : 'IPv4',
    ports: spec?.ports?.map(({ name, protocol }) => ({
      name,
      protocol,
      port: protocol === 'UDP' ? udpPort : port,
    })),
    endpoints: [{ addresses: [host] }],
  };
  return slice;
}

async function startEcho(service: string): Promise<Server> {
  const server = createServer(({ method, url: path, headers }, response) => {
    response.setHeader('content-type', 'application/json');
    response.end(`${JSON.stringify({ service, method, path, headers }, null, 2)}\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

async function startUdpEcho(service: string): Promise<Socket> {
  const socket = createSocket('udp4', (datagram, { address, port }) => {
    socket.send(`${JSON.stringify({ service, datagram: String(datagram) })}\n`, port, address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  return socket;
}

/** Makes EndpointSlices for `--endpoint` and `--echo`. */
export class LocalEndpoints implements Disposable {
  private readonly echoes = new Map<string, Server>();
  private readonly udpEchoes = new Map<string, Socket>();

  constructor(private readonly flags: Pick<ServeFlags, 'endpoint' | 'echo' | 'namespace'>) {}

  async addTo(objects: Objects): Promise<void> {
    for (const given of this.flags.endpoint) {
      const key = `${given.namespace ?? this.flags.namespace ?? 'default'}/${given.name}`;
      const service = objects.Service.find((one) => keyOf(one) === key);
      if (!service)
        throw new ExitError(EXIT.usage, `--endpoint: Service ${key} is not in the input`);
      objects.EndpointSlice.push(sliceFor(service, given));
    }
    if (!this.flags.echo) return;
    const withSlices = servicesWithSlices(objects);
    const bare = objects.Service.filter((service) => !withSlices.has(keyOf(service)));
    if (bare.length > MAX_ECHO_SERVICES)
      throw new ExitError(
        EXIT.usage,
        `--echo answers for ${MAX_ECHO_SERVICES} Services at most, not ${bare.length}`,
      );
    for (const service of bare) {
      const server = this.echoes.get(keyOf(service)) ?? (await startEcho(keyOf(service)));
      this.echoes.set(keyOf(service), server);
      const { address: host, port } = server.address() as AddressInfo;
      objects.EndpointSlice.push(
        sliceFor(service, { host, port }, await this.udpEchoPort(service)),
      );
    }
  }

  private async udpEchoPort(service: Service): Promise<number | undefined> {
    if (!service.spec?.ports?.some(({ protocol }) => protocol === 'UDP')) return undefined;
    const socket = this.udpEchoes.get(keyOf(service)) ?? (await startUdpEcho(keyOf(service)));
    this.udpEchoes.set(keyOf(service), socket);
    return socket.address().port;
  }

  [Symbol.dispose](): void {
    for (const server of this.echoes.values()) server.close().closeAllConnections();
    for (const socket of this.udpEchoes.values()) socket.close();
  }
}
