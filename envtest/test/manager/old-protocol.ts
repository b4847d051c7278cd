import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { askAdmin } from '../../src/chaos/tap.ts';
import * as env from '../../src/index.ts';

const NEWER_FIELDS = ['cluster', 'origin', 'refusedList', 'unsaved', 'draining', 'features'];

/** An admin address at which the proxy knows only what release 0.1 did of the protocol. */
export function withOldProtocol(proxy: env.Proxy) {
  return startRelay(proxy, (message) =>
    Object.fromEntries(Object.entries(message).filter(([name]) => !NEWER_FIELDS.includes(name))),
  );
}

/** Another admin address for a proxy. Every request's and answer's body passes through `edit`. */
export async function startRelay(proxy: env.Proxy, edit) {
  const edited = (json: string) => json && JSON.stringify(edit(JSON.parse(json)));
  const path = `${env.scratchDirectory('relay')}/admin.sock`;
  const relay = {
    admin: `unix:${path}`,
    /** Runs once the proxy has taken a push, and before the manager hears of that. */
    afterPush: undefined as (() => Promise<unknown>) | undefined,
    /** The proxy's state has no hash, as while it applies a change or has lost its HAProxy. */
    busy: false,
  };
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    text(request)
      .then((body) => askAdmin(proxy, request.url!, edited(body)))
      .then(async ({ status, body }) => {
        if (request.url === '/v1/config') await relay.afterPush?.();
        if (relay.busy && request.url === '/v1/state')
          body = JSON.stringify({ ...JSON.parse(body), hash: null });
        response.writeHead(status).end(edited(body));
      })
      .catch(() => response.destroy());
  });
  env.onCleanUp(() => server.close().closeAllConnections());
  await once(server.listen(path), 'listening');
  return relay;
}
