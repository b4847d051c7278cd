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

const PUSHES_KEPT = 200;
const SLOWEST_NAMED = 3;

interface Push {
  readonly sentAt: number;
  readonly bytes: number;
  readonly hasListeners: boolean;
  answeredAt?: number;
}

/** Carries one manager's calls to one proxy, and shows each claim and push to that proxy's fence. */
export class Tap {
  readonly #path = join(scratchDirectory('tap'), 'admin.sock');
  readonly #pushes: Push[] = [];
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

  /** Says which pushes were under way between two times, for the report of a late change. */
  describePushes(from: number, to: number): string {
    const pushes = this.#pushes
      .filter(({ sentAt, answeredAt = to }) => sentAt <= to && answeredAt >= from)
      .map((push) => ({ ...push, ms: Math.round((push.answeredAt ?? to) - push.sentAt) }));
    const slowest = pushes
      .toSorted((a, b) => b.ms - a.ms)
      .slice(0, SLOWEST_NAMED)
      .map(
        ({ ms, bytes, hasListeners }) =>
          `${ms} ms for ${bytes} bytes${hasListeners ? ' with listeners' : ''}`,
      );
    const total = pushes.reduce((sum, { ms }) => sum + ms, 0);
    return `${pushes.length} pushes took ${total} ms meanwhile${slowest.length > 0 ? ': ' : ''}${slowest.join(', ')}`;
  }

  #note(body: string): Push {
    const push = {
      sentAt: performance.now(),
      bytes: body.length,
      hasListeners: body.includes('["listeners",'),
    };
    if (this.#pushes.push(push) > PUSHES_KEPT) this.#pushes.shift();
    return push;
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
      const push = write === 'push' ? this.#note(body) : undefined;
      const answer = await askAdmin(this.proxy, path, body).finally(() => {
        if (push) push.answeredAt = performance.now();
      });
      judge(answer.status).catch((error: unknown) => this.run.fail(error));
      return answer;
    };
    return write === 'push' && this.detain ? this.detain(deliver) : deliver();
  }
}
