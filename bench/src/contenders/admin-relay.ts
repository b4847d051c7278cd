import { once } from 'node:events';
import * as http from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import * as env from '@holdfast/envtest';

export interface Push {
  readonly chunks: Buffer[];
  /** By `performance.now()`. The proxy answers once the change is live. */
  answeredAt?: number;
}

export interface AdminRelay {
  /** For the manager to use in place of the proxy's own address. */
  readonly admin: string;
  readonly pushes: Push[];
}

export function entriesIn({ chunks }: Push): number {
  return (JSON.parse(Buffer.concat(chunks).toString()) as { changes: unknown[] }).changes.length;
}

/** Carries a manager's calls to a proxy. It keeps pushes unparsed, so as to add little to their time. */
export async function startAdminRelay(proxy: env.Proxy): Promise<AdminRelay> {
  const socketPath = proxy.admin.replace('unix:', '');
  const pushes: Push[] = [];
  const server = http.createServer({ keepAliveTimeout: 0 }, (request, response) => {
    const { method, url: path, headers } = request;
    const call: Push = { chunks: [] };
    if (path === '/v1/config') pushes.push(call);
    response.on('close', () => (call.answeredAt = performance.now()));
    const onward = http.request({ socketPath, method, path, headers, agent: false }, (answer) => {
      pipeline(
        answer,
        response.writeHead(answer.statusCode ?? 502, answer.headers),
        () => undefined,
      );
    });
    onward.on('error', () => response.destroy());
    request.on('data', (chunk: Buffer) => call.chunks.push(chunk)).pipe(onward);
  });
  const path = join(env.scratchDirectory('relay'), 'admin.sock');
  env.onCleanUp(() => server.close().closeAllConnections());
  await once(server.listen(path), 'listening');
  return { admin: `unix:${path}`, pushes };
}
