import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { Socket } from 'node:net';
import { createSecureContext, type SecureContext } from 'node:tls';
import { HttpProxyAgent, HttpsProxyAgent } from 'hpagent';
import { SocksProxyAgent } from 'socks-proxy-agent';
import type { Clock } from './environment.ts';
import { ApiError } from './errors.ts';
import type { ClusterAccess, Credentials } from './kubeconfig.ts';
import { onAbort, unlessAborted } from './waiting.ts';

export interface HttpRequest {
  readonly method: string;
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string | undefined;
}

/** Reading credentials may mean running a plugin, which is too slow to do for each request. */
const CREDENTIALS_KEPT_MS = 10_000;

const LONGEST_IDLE_MS = 30_000;

type Prepared = Credentials & { readonly secureContext: SecureContext };

/** Or each connection would parse the certificates anew, which costs more than its handshake. */
function prepare(credentials: Credentials): Prepared {
  const { ca, cert, key } = credentials;
  return { ...credentials, secureContext: createSecureContext({ ca, cert, key }) };
}

export function createAgent({ server, proxy }: ClusterAccess, idleMs: number): http.Agent {
  const options = { keepAlive: true, maxFreeSockets: 32, timeout: idleMs };
  const secure = server.protocol === 'https:';
  if (!proxy) return new (secure ? https : http).Agent(options);
  if (proxy.protocol === 'socks5:') {
    // As for kubectl, the proxy resolves the server's name.
    return new SocksProxyAgent(proxy.href.replace('socks5:', 'socks5h:'), options);
  }
  return new (secure ? HttpsProxyAgent : HttpProxyAgent)({ ...options, proxy });
}

/** Kept-alive, authenticated connections to one API server. */
export class Connections {
  private readonly agent: http.Agent;
  private cached: { readonly at: number; readonly credentials: Promise<Prepared> } | undefined;

  constructor(
    private readonly access: ClusterAccess,
    private readonly clock: Clock,
    lifetimeMs: number,
  ) {
    this.agent = createAgent(access, Math.min(lifetimeMs, LONGEST_IDLE_MS));
    const firstUsed = new WeakMap<Socket, number>();
    this.agent.prependListener('free', (socket: Socket) => {
      const since = firstUsed.get(socket) ?? clock.now();
      firstUsed.set(socket, since);
      if (clock.now() - since > lifetimeMs) socket.destroy();
    });
  }

  /** Resolves with the response's head. Aborting also ends a body that is still arriving. */
  async send(request: HttpRequest, signal: AbortSignal): Promise<IncomingMessage> {
    const credentials = await unlessAborted(this.credentials(), signal);
    const { server } = this.access;
    const options = {
      ...credentials,
      agent: this.agent,
      method: request.method,
      path: server.pathname.replace(/\/$/, '') + request.path,
      headers: { ...credentials.headers, ...request.headers },
    };
    const response = new Promise<IncomingMessage>((resolve, reject) => {
      const sent = (server.protocol === 'https:' ? https : http).request(server, options);
      let answer: IncomingMessage | undefined;
      // Once the body has been read, the connection may be carrying another request.
      const unlink = onAbort(signal, () => answer?.readableEnded || sent.destroy());
      sent.on('close', unlink);
      sent.on('response', (head) => {
        answer = head;
        resolve(head);
      });
      sent.on('error', (error: NodeJS.ErrnoException) => {
        // The server closed an idle connection just as we took it up.
        if (!answer && !signal.aborted && sent.reusedSocket && error.code === 'ECONNRESET') {
          this.dropIdle();
          resolve(this.send(request, signal));
        } else reject(error);
      });
      sent.end(request.body);
    });
    // A request that still waits for a proxy's tunnel does not notice its signal.
    return unlessAborted(response, signal);
  }

  /** When one connection has died unannounced, the idle ones beside it are likely dead too. */
  dropIdle(): void {
    for (const socket of Object.values(this.agent.freeSockets).flat()) socket?.destroy();
  }

  forgetCredentials(): void {
    this.cached = undefined;
  }

  close(): void {
    this.agent.destroy();
  }

  private credentials(): Promise<Prepared> {
    const now = this.clock.now();
    if (!this.cached || now - this.cached.at > CREDENTIALS_KEPT_MS) {
      const credentials = this.access
        .credentials()
        .then(prepare)
        .catch((cause: unknown) => {
          this.forgetCredentials();
          const message = `cannot get the credentials of ${this.access.source}`;
          throw new ApiError('unauthorised', `${message}: ${(cause as Error).message}`, { cause });
        });
      this.cached = { at: now, credentials };
    }
    return this.cached.credentials;
  }
}
