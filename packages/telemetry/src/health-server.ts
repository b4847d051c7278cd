import fastify from 'fastify';
import type { Registry } from 'prom-client';

export interface ListenAddress {
  readonly host: string;
  readonly port: number;
}

/** Gives the reason why a probe fails, or undefined when it passes. */
export type Probe = () => string | undefined;

export interface HealthServerOptions {
  readonly listen: ListenAddress;
  readonly registry: Registry;
  /** By path, such as `/readyz`. */
  readonly probes: Readonly<Record<string, Probe>>;
}

/** Serves `/metrics`, and each probe as 200 or as 503 with its reason, until disposed. */
export async function serveHealth(options: HealthServerOptions): Promise<AsyncDisposable> {
  const { listen, registry, probes } = options;
  const server = fastify({ forceCloseConnections: true, requestTimeout: 10_000 });
  for (const [path, probe] of Object.entries(probes)) {
    server.get(path, (_, reply) => {
      const failure = probe();
      return reply.code(failure === undefined ? 200 : 503).send(`${failure ?? 'ok'}\n`);
    });
  }
  server.get('/metrics', async (_, reply) =>
    reply.type(registry.contentType).send(await registry.metrics()),
  );
  await server.listen({ ...listen });
  return server;
}
