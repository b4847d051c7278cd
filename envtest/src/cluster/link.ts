import type { IncomingHttpHeaders } from 'node:http';
import { createSecureServer, type Http2ServerRequest, type Http2ServerResponse } from 'node:http2';
import * as https from 'node:https';
import * as net from 'node:net';
import { Transform } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { createSecureContext } from 'node:tls';
import { freePort } from '../addresses.ts';
import { onCleanUp } from '../clean-up.ts';
import { listen, type Listening } from '../listening.ts';
import type { ControlPlane } from './control-plane.ts';

export interface SeenRequest {
  readonly method: string;
  /** Without the query. */
  readonly path: string;
  readonly query: URLSearchParams;
  readonly watch: boolean;
  readonly headers: IncomingHttpHeaders;
  readonly httpVersion: string;
  /** By `performance.now()`. */
  readonly time: number;
  /** Set once an answer has begun. */
  status?: number;
  /** The API server ended this watch, because its resource version is too old. */
  expired?: boolean;
}

/** Picks requests: a part of the path, a pattern for it, or any test. By default, all. */
export type Picker = string | RegExp | ((request: SeenRequest) => boolean);

/** Ends one fault. */
export type Undo = () => void;

interface Fault {
  readonly picker: Picker;
  /** Gives true if the request should still go on to the API server. */
  readonly strike?: (
    response: Http2ServerResponse,
    seen: SeenRequest,
  ) => boolean | Promise<boolean>;
  /** Gives what is passed on of each piece of an answer's body. Less than all ends the body. */
  readonly alter?: (piece: Buffer) => Buffer | Promise<Buffer>;
  readonly undo: Undo;
}

function picks(picker: Picker, request: SeenRequest): boolean {
  if (typeof picker === 'function') return picker(request);
  return typeof picker === 'string' ? request.path.includes(picker) : picker.test(request.path);
}

function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  const hopByHop = /^(:.*|host|connection|keep-alive|transfer-encoding|te|upgrade)$/;
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !hopByHop.test(name)));
}

/**
 * A faulty network between a client and the real API server, for HTTP/2 and HTTP/1.1.
 * A TCP relay makes the faults of a wire, and an HTTP proxy behind it those of a middlebox.
 */
export class Link {
  /** Every request so far. A test may empty it. */
  readonly requests: SeenRequest[] = [];
  readonly #faults = new Set<Fault>();
  readonly #watches = new Map<SeenRequest, () => void>();
  readonly #agent: https.Agent;
  readonly #silenced = new WeakSet<net.Socket>();
  #dropping = false;
  #garbling = false;
  #relay: Listening | undefined;

  private constructor(
    private readonly controlPlane: ControlPlane,
    readonly port: number,
  ) {
    const secureContext = createSecureContext({ ca: controlPlane.access.ca });
    this.#agent = new https.Agent({ keepAlive: true, secureContext });
  }

  static async start(controlPlane: ControlPlane): Promise<Link> {
    const link = new Link(controlPlane, await freePort());
    onCleanUp(() => link.#agent.destroy());
    const proxyPort = await freePort();
    const proxy = createSecureServer(
      { ...controlPlane.servingCertificate, allowHTTP1: true, noDelay: true },
      (request, response) => void link.#serve(request, response),
    );
    await listen(proxy, '127.0.0.1', proxyPort);
    const relay = net.createServer({ noDelay: true }, (client) => link.#carry(client, proxyPort));
    link.#relay = await listen(relay, '127.0.0.1', link.port);
    return link;
  }

  /** A kubeconfig that leads through this link, as the admin unless a token is given. */
  kubeconfig(token = this.controlPlane.access.token): string {
    return this.controlPlane.kubeconfig({ port: this.port, token });
  }

  /** The watches that are streaming now. */
  get watches(): SeenRequest[] {
    return [...this.#watches.keys()];
  }

  /** Cuts every connection and refuses new ones, until `heal`. */
  async refuse(): Promise<void> {
    await this.#relay?.stop();
  }

  /** Every connection that is open now, or is opened before `heal`, goes silent for good. */
  drop(): void {
    this.#dropping = true;
    for (const socket of this.#relay?.sockets ?? []) this.#silenced.add(socket);
  }

  /** Flips a bit in whatever the wire carries to the client, until `heal`. */
  garble(): void {
    this.#garbling = true;
  }

  /** Answers in plain text, as a sidecar would. A 429 carries `Retry-After`. */
  answer(status: number, picker: Picker = '', { retryAfter = 1 } = {}): Undo {
    const strike: Fault['strike'] = (response, seen) => {
      seen.status = status;
      if (status === 429) response.setHeader('retry-after', retryAfter);
      response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' });
      response.end(status === 404 ? '404 page not found\n' : 'injected fault\n');
      return false;
    };
    return this.#add({ picker, strike });
  }

  /** Resets each picked request: its stream over HTTP/2, its connection over HTTP/1.1. */
  reset(picker: Picker = ''): Undo {
    const strike: Fault['strike'] = (response) => {
      response.destroy(new Error('injected fault'));
      return false;
    };
    return this.#add({ picker, strike });
  }

  delay(milliseconds: number, picker: Picker = ''): Undo {
    return this.#add({ picker, strike: () => sleep(milliseconds, true, { ref: false }) });
  }

  /** Keeps picked requests waiting. When undone, those whose client still waits go through. */
  hold(picker: Picker = ''): Undo {
    let release: Undo | undefined;
    const released = new Promise<boolean>((resolve) => (release = () => resolve(true)));
    return this.#add({ picker, strike: () => released }, release);
  }

  /** Lets answers begin, and keeps their bodies waiting until undone: those of open watches too. */
  stall(picker: Picker = ''): Undo {
    let release: Undo | undefined;
    const released = new Promise<void>((resolve) => (release = resolve));
    return this.#add({ picker, alter: (piece) => released.then(() => piece) }, release);
  }

  /** Ends each body cleanly, half way through its next piece. */
  truncate(picker: Picker = ''): Undo {
    return this.#add({ picker, alter: (piece) => piece.subarray(0, piece.length / 2) });
  }

  /** Ends watches cleanly, as a load balancer's timeout does. */
  closeWatches(picker: Picker = ''): void {
    for (const [seen, close] of this.#watches) if (picks(picker, seen)) close();
  }

  /** Ends every fault. */
  async heal(): Promise<void> {
    for (const fault of this.#faults) fault.undo();
    this.#dropping = false;
    this.#garbling = false;
    await this.#relay?.start();
  }

  #add(effect: Omit<Fault, 'undo'>, onUndo?: Undo): Undo {
    const undo = (): void => {
      this.#faults.delete(fault);
      onUndo?.();
    };
    const fault = { ...effect, undo };
    this.#faults.add(fault);
    return undo;
  }

  #carry(client: net.Socket, port: number): void {
    if (this.#dropping) this.#silenced.add(client);
    const server = net.connect({ host: '127.0.0.1', port, noDelay: true });
    const audible = (): boolean => !this.#silenced.has(client);
    client.on('data', (bytes) => audible() && server.write(bytes));
    server.on('data', (bytes) => {
      if (this.#garbling) bytes.writeUInt8(bytes.readUInt8(bytes.length - 1) ^ 1, bytes.length - 1);
      if (audible()) client.write(bytes);
    });
    client.on('close', () => server.destroy());
    server.on('close', () => audible() && client.end()).on('error', () => server.destroy());
  }

  async #serve(request: Http2ServerRequest, response: Http2ServerResponse): Promise<void> {
    const { method, headers, httpVersion } = request;
    const { pathname: path, searchParams: query } = new URL(request.url, 'https://link');
    const watch = ['1', 'true'].includes(query.get('watch') ?? '');
    const seen = { method, path, query, watch, headers, httpVersion, time: performance.now() };
    this.requests.push(seen);
    const abandoned = new AbortController();
    response.on('close', () => abandoned.abort());
    for (const { picker, strike } of [...this.#faults]) {
      if (strike && picks(picker, seen) && !(await strike(response, seen))) return;
    }
    if (!abandoned.signal.aborted) this.#forward(request, response, seen);
  }

  #forward(request: Http2ServerRequest, response: Http2ServerResponse, seen: SeenRequest): void {
    const { port } = this.controlPlane.access;
    const fail = (error: Error): void => {
      if (!response.writableEnded) response.destroy(error);
    };
    const target = { host: '127.0.0.1', port, agent: this.#agent, path: request.url };
    const headers = endToEnd(request.headers);
    const upstream = https.request({ ...target, method: seen.method, headers }, (answer) => {
      seen.status = answer.statusCode ?? 502;
      // Without a length, nothing but its content shows that a body was cut short.
      const { 'content-length': _, ...rest } = answer.headers;
      response.writeHead(seen.status, endToEnd(rest));
      // Over HTTP/1.1 the headers would otherwise wait for a watch's first event.
      if (seen.watch) response.write('');
      const close = (): void => {
        body.unpipe();
        response.end();
      };
      const body = this.#bodyOf(seen);
      answer.on('error', fail).pipe(body).pipe(response);
      if (seen.watch) this.#watches.set(seen, close);
    });
    response.on('close', () => {
      this.#watches.delete(seen);
      upstream.destroy();
    });
    request.pipe(upstream.on('error', fail));
  }

  #bodyOf(seen: SeenRequest): Transform {
    const pass = async (piece: Buffer): Promise<Buffer> => {
      if (seen.watch && piece.includes('"code":410')) seen.expired = true;
      for (const { picker, alter } of [...this.#faults])
        if (alter && picks(picker, seen)) piece = await alter(piece);
      return piece;
    };
    return new Transform({
      transform(piece: Buffer, _, next) {
        void pass(piece).then((passed) => {
          this.push(passed);
          if (passed.length < piece.length) this.push(null);
          else next();
        });
      },
    });
  }
}

export function startLink(controlPlane: ControlPlane): Promise<Link> {
  return Link.start(controlPlane);
}
