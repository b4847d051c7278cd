import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { askAdmin } from '../../src/chaos/tap.ts';
import * as env from '../../src/index.ts';

const NEWER_FIELDS = ['cluster', 'origin', 'refusedList', 'unsaved', 'draining', 'features'];

function withoutNewerFields(json: string) {
  if (json === '') return json;
  const fields = Object.entries(JSON.parse(json)).filter(([name]) => !NEWER_FIELDS.includes(name));
  return JSON.stringify(Object.fromEntries(fields));
}

/** An admin address at which the proxy knows only what release 0.1 did of the protocol. */
export async function withOldProtocol(proxy: env.Proxy) {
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
      .then((body) => askAdmin(proxy, request.url!, withoutNewerFields(body)))
      .then(async ({ status, body }) => {
        if (request.url === '/v1/config') await relay.afterPush?.();
        if (relay.busy && request.url === '/v1/state')
          body = JSON.stringify({ ...JSON.parse(body), hash: null });
        response.writeHead(status).end(withoutNewerFields(body));
      })
      .catch(() => response.destroy());
  });
  env.onCleanUp(() => server.close().closeAllConnections());
  await once(server.listen(path), 'listening');
  return relay;
}
