import type { FastifyRequest } from 'fastify';
import type { Registry } from 'prom-client';
import { createHttpServer } from './http-server.ts';

export interface ListenAddress {
  readonly host: string;
  readonly port: number;
}

/** Gives the reason why a probe fails, or undefined when it passes. */
export type Probe = () => string | undefined;

/** Answers a GET with JSON. */
export type Page = (query: unknown) => object | Promise<object>;

export interface HealthServerOptions {
  readonly listen: ListenAddress;
  readonly registry: Registry;
  /** By path, such as `/readyz`. */
  readonly probes: Readonly<Record<string, Probe>>;
  /** By path. Only for this machine or pod, and so for whoever may port-forward to it. */
  readonly loopbackPages?: Readonly<Record<string, Page>>;
}

const LOOPBACK = /^(?:(?:::ffff:)?127(?:\.\d+){3}|\[?::1\]?|localhost)$/;

/** A mesh sidecar may dial from loopback, and a web page may point its own name at it. */
function isOverLoopback({ socket, hostname }: FastifyRequest): boolean {
  return [socket.localAddress, socket.remoteAddress, hostname].every((end) =>
    LOOPBACK.test(end ?? ''),
  );
}

/** Serves `/metrics`, and each probe as 200 or as 503 with its reason, until disposed. */
export async function serveHealth(options: HealthServerOptions): Promise<AsyncDisposable> {
  const { listen, registry, probes, loopbackPages = {} } = options;
  const server = createHttpServer({ forceCloseConnections: true, requestTimeout: 10_000 });
  for (const [path, probe] of Object.entries(probes)) {
    server.get(path, (_, reply) => {
      const failure = probe();
      return reply.code(failure === undefined ? 200 : 503).send(`${failure ?? 'ok'}\n`);
    });
  }
  for (const [path, page] of Object.entries(loopbackPages)) {
    server.get(path, (request, reply) =>
      isOverLoopback(request) ? page(request.query) : reply.code(403).send('for loopback only\n'),
    );
  }
  server.get('/metrics', async (_, reply) =>
    reply.type(registry.contentType).send(await registry.metrics()),
  );
  await server.listen({ ...listen });
  return server;
}
