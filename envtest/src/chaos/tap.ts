import { once } from 'node:events';
import * as http from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { ADMIN_PATHS } from '@holdfast/config';
import { onCleanUp, scratchDirectory } from '../clean-up.ts';
import type { Proxy } from '../product/proxy.ts';
import type { Fence } from './fence.ts';
import type { Run } from './run.ts';

export interface AdminAnswer {
  readonly status: number;
  readonly body: string;
}

/** One call of a proxy's admin API: a POST if it has a body. */
export async function askAdmin(proxy: Proxy, path: string, body = ''): Promise<AdminAnswer> {
  const socketPath = proxy.admin.replace('unix:', '');
  const post = body && { method: 'POST', headers: { 'content-type': 'application/json' } };
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    http
      .request({ socketPath, path, agent: false, ...post }, resolve)
      .on('error', reject)
      .end(body);
  });
  return { status: response.statusCode ?? 0, body: await text(response) };
}

/** Carries one manager's calls to one proxy, and shows each claim and push to that proxy's fence. */
export class Tap {
  readonly #path = join(scratchDirectory('tap'), 'admin.sock');
  readonly admin = `unix:${this.#path}`;
  /** The identity in the manager's latest claim. */
  holder: string | undefined;
  /** Decides when a push arrives, as a slow network does: even after its sender has died. */
  detain: ((deliver: () => Promise<AdminAnswer>) => Promise<AdminAnswer>) | undefined;
  /** Sees the body of each push as it is sent. */
  onPush: ((body: string) => void) | undefined;

  constructor(
    private readonly run: Run,
    private readonly proxy: Proxy,
    readonly fence: Fence,
  ) {}

  async listen(): Promise<this> {
    const server = http.createServer({ keepAliveTimeout: 0 }, (request, response) => {
      this.#carry(request).then(
        ({ status, body }) => response.writeHead(status).end(body),
        () => response.destroy(),
      );
    });
    onCleanUp(() => server.close().closeAllConnections());
    await once(server.listen(this.#path), 'listening');
    return this;
  }

  async #carry(request: http.IncomingMessage): Promise<AdminAnswer> {
    const { url: path = '' } = request;
    const body = await text(request);
    if (request.method === 'GET') return askAdmin(this.proxy, path);

    const write = path === ADMIN_PATHS.session ? 'claim' : 'push';
    if (write === 'claim') this.holder = (JSON.parse(body) as { holder: string }).holder;
    else this.onPush?.(body);
    const { holder } = this;
    const deliver = async (): Promise<AdminAnswer> => {
      const judge = this.fence.witness(write, holder);
      const answer = await askAdmin(this.proxy, path, body);
      judge(answer.status).catch((error: unknown) => this.run.fail(error));
      return answer;
    };
    return write === 'push' && this.detain ? this.detain(deliver) : deliver();
  }
}
