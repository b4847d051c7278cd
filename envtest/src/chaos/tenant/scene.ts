import * as http2 from 'node:http2';
import * as net from 'node:net';
import { ApiError, type Api } from '../../cluster/api.ts';
import { collectionPath, type KubeObject } from '../../cluster/kinds.ts';
import type { Proxy } from '../../product/proxy.ts';
import type { Random } from '../random.ts';
import type { World } from '../world.ts';

/** The label of objects that last for one act. */
const PASSING = 'storm.test/passing';
const PASSING_KINDS = ['Ingress', 'HTTPRoute', 'EndpointSlice'];
const ADDRESSES = 16;
const ignore = (): void => undefined;

/** The start of an HTTP/1.1 request, up to its body. */
export function head(
  host: string,
  path = '/',
  headers: readonly string[] = [],
  method = 'GET',
): string {
  return [`${method} ${path} HTTP/1.1`, `host: ${host}`, ...headers, '', ''].join('\r\n');
}

/** Deletes what acts have written, including any that a restore of etcd has brought back. */
export async function sweep(world: World, namespace: string): Promise<void> {
  for (const kind of PASSING_KINDS) {
    const path = `${collectionPath(kind, namespace)}?labelSelector=${PASSING}`;
    await world.ask("delete the tenant's objects", (api) => api.send('DELETE', path));
  }
}

/** Server-side apply would cost the API server several times as much for objects this large. */
async function createOrReplace(api: Api, object: KubeObject): Promise<void> {
  await api.create(object).catch((error: unknown) => {
    if (error instanceof ApiError && error.status === 409) return api.patch(object, object);
    throw error;
  });
}

/** One performance of an act. Its clients care for no answer, and all leave when it ends. */
export class Scene {
  /** The proxy of the Ingress fleet, and one of either fleet. */
  readonly ingressProxy: Proxy;
  readonly anyProxy: Proxy;
  readonly #connections: net.Socket[] = [];
  readonly #sessions: http2.ClientHttp2Session[] = [];

  constructor(
    private readonly world: World,
    readonly random: Random,
    private readonly lengthMs: number,
  ) {
    this.ingressProxy = world.ingressProxy.pod.process;
    this.anyProxy = random.pick(world.proxies).pod.process;
  }

  async write(objects: readonly KubeObject[]): Promise<void> {
    for (const object of objects) {
      const labels = { ...object.metadata.labels, [PASSING]: 'true' };
      const labelled = { ...object, metadata: { ...object.metadata, labels } };
      await this.world.ask("take the tenant's object", (api) => createOrReplace(api, labelled));
      this.world.run.count('objects that the tenant wrote');
    }
  }

  /** Opens a connection, sends these bytes, and discards what comes back. */
  send(proxy: Proxy, bytes: string, port = 80): net.Socket {
    const socket = this.#connect(proxy.port(port)).resume();
    socket.write(bytes);
    return socket;
  }

  /** Gives a function that opens a stream on one HTTP/2 connection, unless that has been lost. */
  http2(proxy: Proxy, host: string): (path: string) => http2.ClientHttp2Stream | undefined {
    const createConnection = (): net.Socket => this.#connect(proxy.port());
    const session = http2.connect(`http://${host}`, { createConnection }).on('error', ignore);
    this.#sessions.push(session);
    return (path) =>
      session.closed || session.destroyed
        ? undefined
        : session.request({ ':authority': host, ':path': path }).on('error', ignore);
  }

  /** Takes so many steps, spread over the length of an act. */
  async spread(steps: number, step: (n: number) => unknown): Promise<void> {
    for (let n = 0; n < steps; n++) {
      await step(n);
      await this.world.run.sleep(this.lengthMs / steps);
    }
  }

  /** Leaves things as they are for the length of an act. */
  linger(): Promise<void> {
    return this.world.run.sleep(this.lengthMs);
  }

  end(): void {
    for (const connection of [...this.#sessions, ...this.#connections]) connection.destroy();
  }

  /** From addresses that no bystander has, since a proxy has a budget for each address. */
  #connect(port: number): net.Socket {
    const localAddress = `127.0.1.${1 + (this.#connections.length % ADDRESSES)}`;
    const socket = net.connect({ host: '127.0.0.1', port, localAddress }).on('error', ignore);
    this.#connections.push(socket);
    this.world.run.count('connections that the tenant opened');
    return socket;
  }
}
