import { jitter } from './backoff.ts';
import { Connections, type HttpRequest } from './connections.ts';
import type { Environment, RequestOutcome, Verb } from './environment.ts';
import { ApiError, isApiError, networkError, responseError } from './errors.ts';
import type { ClusterAccess } from './kubeconfig.ts';
import { RateLimit, type RequestLimits } from './rate-limit.ts';
import { childController, sleep } from './waiting.ts';

export interface TransportOptions extends Environment {
  readonly userAgent: string;
  /** For reads, and again for writes, so that neither queues behind the other. */
  readonly limits?: RequestLimits;
  /** A connection older than this is not used again, which also spreads us over API servers. */
  readonly connectionLifetimeMs?: number;
}

export interface CallOptions {
  /** How long the server may stay silent before the request fails as a `network` error. */
  readonly timeoutMs?: number;
  /** Skips the rate limit. For the Lease, whose renewal must never wait its turn. */
  readonly urgent?: boolean;
}

export interface ApiRequest extends CallOptions {
  readonly verb: Verb;
  readonly path: string;
  readonly query?: Readonly<Record<string, string | number | boolean | undefined>>;
  readonly accept?: string;
  readonly contentType?: string;
  readonly body?: unknown;
}

const WRITE_LIMITS: RequestLimits = { perSecond: 300, burst: 600, concurrent: 32 };
/** A start reads each referenced Secret, and nothing is served until it has. */
const READ_LIMITS: RequestLimits = { ...WRITE_LIMITS, burst: 5_000 };
const DEFAULT_TIMEOUT_MS = 15_000;
/** The API server's own limit on anything but a watch. It ends a body that only trickles. */
const LONGEST_BODY_MS = 60_000;
/** A server that asks for more patience than this is left to the caller's own backoff. */
const THROTTLING = { retries: 2, longestWaitMs: 5_000 };

/** Made once: with no reason given, each abort would capture a stack trace. */
const EXCHANGE_OVER = new Error('the exchange is over');

const METHODS: Readonly<Record<Verb, string>> = {
  get: 'GET',
  list: 'GET',
  watch: 'GET',
  create: 'POST',
  update: 'PUT',
  patch: 'PATCH',
  delete: 'DELETE',
};

export function describeRequest({ verb, path }: ApiRequest): string {
  return `${verb} ${path}`;
}

async function readAll(chunks: AsyncIterable<string>): Promise<string> {
  let text = '';
  for await (const chunk of chunks) text += chunk;
  return text;
}

/** Requests that always end: with an answer, an `ApiError`, or the reason of their signal. */
export class Transport {
  private readonly connections: Connections;
  private readonly reads: RateLimit;
  private readonly writes: RateLimit;

  constructor(
    access: ClusterAccess,
    private readonly options: TransportOptions,
  ) {
    const { clock, limits, connectionLifetimeMs = 300_000 } = options;
    this.connections = new Connections(access, clock, connectionLifetimeMs);
    this.reads = new RateLimit(clock, limits ?? READ_LIMITS);
    this.writes = new RateLimit(clock, limits ?? WRITE_LIMITS);
  }

  text(request: ApiRequest, signal: AbortSignal): Promise<string> {
    return this.withRetries(request, signal, async () => readAll(await this.open(request, signal)));
  }

  /** Resolves once the server has accepted the request. The caller must read the body. */
  async stream(request: ApiRequest, signal: AbortSignal): Promise<AsyncIterable<string>> {
    return this.withRetries(request, signal, () => this.open(request, signal));
  }

  close(): void {
    this.connections.close();
  }

  private async withRetries<T>(
    request: ApiRequest,
    signal: AbortSignal,
    attempt: () => Promise<T>,
  ): Promise<T> {
    const limit = METHODS[request.verb] === 'GET' ? this.reads : this.writes;
    const measured = (): Promise<T> => this.measure(request, attempt);
    for (let retries = 0; ; retries++) {
      try {
        return await (request.urgent ? measured() : limit.run(signal, measured));
      } catch (error) {
        if (isApiError(error, 'unauthorised') && retries === 0) {
          this.connections.forgetCredentials();
          continue;
        }
        if (!isApiError(error, 'throttled') || retries >= THROTTLING.retries) throw error;
        const wait = error.retryAfterMs ?? 1000;
        // The Lease has its own retries, and counts its time from the start of each.
        if (wait > THROTTLING.longestWaitMs || request.urgent) throw error;
        await sleep(this.options.clock, wait + jitter(50, 1), signal);
      }
    }
  }

  private async measure<T>(request: ApiRequest, attempt: () => Promise<T>): Promise<T> {
    const startedAt = this.options.clock.now();
    try {
      const result = await attempt();
      this.report(request, 'ok', startedAt);
      return result;
    } catch (error) {
      if (isApiError(error)) this.report(request, error.errorClass, startedAt);
      throw error;
    }
  }

  private report({ verb }: ApiRequest, result: RequestOutcome['result'], startedAt: number): void {
    this.options.onRequest?.({ verb, result, durationMs: this.options.clock.now() - startedAt });
  }

  private async open(request: ApiRequest, signal: AbortSignal): Promise<AsyncIterable<string>> {
    const exchange = this.exchange(request, signal);
    await exchange.next();
    return exchange;
  }

  /** Yields an empty string once the head has said success, and then the body. */
  private async *exchange(request: ApiRequest, caller: AbortSignal): AsyncGenerator<string> {
    const { clock } = this.options;
    const { timeoutMs = DEFAULT_TIMEOUT_MS } = request;
    const name = describeRequest(request);
    const attempt = childController(caller);
    const giveUpAfter = (ms: number): (() => void) =>
      clock.after(ms, () => {
        this.connections.dropIdle();
        attempt.abort(new ApiError('network', `${name}: no answer in ${Math.round(ms)} ms`));
      });
    const startedAt = clock.now();
    let cancelTimeout = giveUpAfter(timeoutMs);
    let accepted = false;
    try {
      const response = await this.connections.send(this.encode(request), attempt.signal);
      const body = response.setEncoding('utf8') as AsyncIterable<string>;
      const code = response.statusCode ?? 0;
      if (code < 200 || code >= 300) {
        const retryAfter = response.headers['retry-after'];
        throw responseError(name, { code, retryAfter, body: await readAll(body) }, clock.date());
      }
      accepted = true;
      yield '';
      for await (const chunk of body) {
        if (request.verb === 'watch' || clock.now() - startedAt < LONGEST_BODY_MS) {
          cancelTimeout();
          cancelTimeout = giveUpAfter(timeoutMs);
        }
        yield chunk;
        attempt.signal.throwIfAborted();
      }
    } catch (cause) {
      caller.throwIfAborted();
      const error: unknown = attempt.signal.reason ?? cause;
      if (accepted && request.verb === 'watch') this.report(request, 'network', startedAt);
      throw isApiError(error) ? error : networkError(name, error);
    } finally {
      cancelTimeout();
      attempt.abort(EXCHANGE_OVER);
    }
  }

  private encode(request: ApiRequest): HttpRequest {
    const query = new URLSearchParams();
    for (const [name, value] of Object.entries(request.query ?? {}))
      if (value !== undefined) query.set(name, String(value));
    const body = request.body === undefined ? undefined : JSON.stringify(request.body);
    return {
      method: METHODS[request.verb],
      path: query.size > 0 ? `${request.path}?${query.toString()}` : request.path,
      headers: {
        'User-Agent': this.options.userAgent,
        Accept: request.accept ?? 'application/json',
        ...(body !== undefined && {
          'Content-Type': request.contentType ?? 'application/json',
          'Content-Length': String(Buffer.byteLength(body)),
        }),
      },
      body,
    };
  }
}
