import { Strangers, type ListenAddress } from '@holdfast/telemetry';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer, type Server } from 'node:https';
import type { KeyPair } from '../provisioning/validity.ts';
import { aborted } from '../task-group.ts';

/** A review holds two versions of the object, each with kubectl's copy and its managed fields. */
const MAX_BODY_BYTES = 2 * 2 ** 20;
const MAX_CONNECTIONS = 1024;
const REQUEST_TIMEOUT_MS = 10_000;
/** Longer than the API server keeps an idle connection, so that it never writes to a closed one. */
const KEEP_ALIVE_MS = 120_000;

/** Takes a request's body. Undefined means that it is not an AdmissionReview. */
type Answer = (body: string) => Promise<object | undefined>;

/** Comparing digests takes a time that tells nothing of the path. */
const digestOf = (path: string): string => hash('sha256', path);

/** Undefined if it is too large. It is then read to its end all the same, but not kept. */
async function readBody(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  return bytes <= MAX_BODY_BYTES ? Buffer.concat(chunks).toString() : undefined;
}

/** The webhook's HTTPS server. The API server admits the object on any status but 200. */
export class WebhookServer {
  private readonly server: Server;
  private readonly strangers: Strangers;
  private pathDigest: string | undefined;

  constructor(private readonly answer: Answer) {
    const timeouts = {
      handshakeTimeout: REQUEST_TIMEOUT_MS,
      requestTimeout: REQUEST_TIMEOUT_MS,
      keepAliveTimeout: KEEP_ALIVE_MS,
    };
    this.server = createServer(timeouts, (request, response) => {
      // It fails only if the caller has gone.
      this.serve(request, response).catch(() => response.destroy());
    });
    this.server.maxConnections = MAX_CONNECTIONS;
    this.strangers = new Strangers(this.server, MAX_CONNECTIONS / 2);
  }

  /** Until the first call, handshakes fail. Open connections keep their certificate. */
  present(certificate: KeyPair, path: string): void {
    this.server.setSecureContext(certificate);
    this.pathDigest = digestOf(path);
  }

  async run({ host, port }: ListenAddress, signal: AbortSignal): Promise<void> {
    await once(this.server.listen({ host: host || undefined, port }), 'listening');
    await aborted(signal);
    this.server.close();
    this.server.closeAllConnections();
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ''] = (request.url ?? '').split('?');
    if (request.method !== 'POST' || digestOf(path) !== this.pathDigest) {
      response.writeHead(404, { connection: 'close' }).end();
      return;
    }
    this.strangers.admit(request.socket);
    const body = await readBody(request);
    const answer = body === undefined ? undefined : await this.answer(body);
    if (answer)
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
    else response.writeHead(body === undefined ? 413 : 400).end();
  }
}
