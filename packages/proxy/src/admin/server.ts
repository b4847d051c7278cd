import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { attachAdminApi, type AdminApiOptions } from './api.ts';
import { MutualTls } from './mutual-tls.ts';
import { listenPrivately } from './unix-socket.ts';

/** There is no way to ask for TCP without mutual TLS. An empty host means every interface. */
export type AdminEndpoint =
  | { readonly type: 'unix'; readonly path: string }
  | { readonly type: 'tcp'; readonly host: string; readonly port: number; readonly tlsDir: string };

/** A manager's connection may rest for long; TCP keep-alives find one whose peer is gone. */
const KEEP_ALIVE_PROBE_MS = 60_000;

async function listen(
  endpoint: AdminEndpoint,
  options: AdminApiOptions,
  signal: AbortSignal,
): Promise<Server> {
  if (endpoint.type === 'unix') {
    const server = createServer({ keepAliveTimeout: 0 });
    await attachAdminApi(server, options);
    await listenPrivately(server, endpoint.path);
    return server;
  }
  const tls = new MutualTls(endpoint.tlsDir, options.logger, options.registry);
  const { server } = tls;
  server.keepAliveTimeout = 0;
  server.on('secureConnection', (socket) => socket.setKeepAlive(true, KEEP_ALIVE_PROBE_MS));
  await tls.refresh();
  await attachAdminApi(server, options);
  await once(server.listen({ port: endpoint.port, host: endpoint.host || undefined }), 'listening');
  void tls.run(signal);
  return server;
}

/** Serves the admin API until disposed. */
export async function serveAdmin(
  endpoint: AdminEndpoint,
  options: AdminApiOptions,
): Promise<Disposable> {
  const closed = new AbortController();
  const address =
    endpoint.type === 'unix' ? `unix:${endpoint.path}` : `${endpoint.host}:${endpoint.port}`;
  const server = await listen(endpoint, options, closed.signal).catch((cause: unknown) => {
    throw new Error(`cannot serve the admin API on ${address}`, { cause });
  });
  options.logger.info('Serving the admin API', { address });
  return {
    [Symbol.dispose]() {
      closed.abort();
      server.close().closeAllConnections();
    },
  };
}
