export type ErrorClass =
  /** The API server itself said that there is no such thing. No other class ever means that. */
  | 'absent'
  /** Refused, reset, DNS, TLS, or silence. */
  | 'network'
  /** A 5xx, a failed aggregated API, or an answer that is not the API server's. */
  | 'unavailable'
  | 'throttled'
  | 'unauthorised'
  | 'forbidden'
  /** The object changed, or exists already. */
  | 'conflict'
  /** The resource version or continue token is out of the server's reach: list again. */
  | 'expired'
  /** The request itself was refused, and would be again. */
  | 'invalid';

export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly retryAfterMs: number | undefined;

  constructor(
    readonly errorClass: ErrorClass,
    message: string,
    options: { readonly cause?: unknown; readonly retryAfterMs?: number } = {},
  ) {
    super(message, options);
    this.retryAfterMs = options.retryAfterMs;
  }

  /** Whether the same request may succeed later with nobody doing anything about it. */
  get transient(): boolean {
    return ['network', 'unavailable', 'throttled'].includes(this.errorClass);
  }
}

/** The resource version is one that the cluster has not reached. */
export class FutureVersionError extends ApiError {}

/** Whether this is an `ApiError`, and of one of the classes if any are given. */
export function isApiError(error: unknown, ...classes: readonly ErrorClass[]): error is ApiError {
  return error instanceof ApiError && (classes.length === 0 || classes.includes(error.errorClass));
}

/** The body with which the API server explains a failure. */
export interface Status {
  readonly kind: 'Status';
  readonly code: number;
  readonly reason?: string;
  readonly message?: string;
  readonly details?: {
    readonly retryAfterSeconds?: number;
    readonly causes?: readonly { readonly reason?: string }[];
  };
}

/** A mistaken Retry-After must not put a controller to sleep for hours. */
const LONGEST_RETRY_AFTER_MS = 60_000;

function isFutureVersion(status: Status | undefined): boolean {
  return !!status?.details?.causes?.some(({ reason }) => reason === 'ResourceVersionTooLarge');
}

function classify(code: number, status: Status | undefined): ErrorClass {
  if (code === 401) return 'unauthorised';
  if (code === 403) return 'forbidden';
  if (code === 429) return 'throttled';
  // A sidecar or load balancer can answer anything, a bare 404 included. That proves nothing.
  if (status === undefined) return 'unavailable';
  if (code === 404) return status.reason === 'NotFound' ? 'absent' : 'unavailable';
  if (code === 409) return 'conflict';
  if (code === 410) return 'expired';
  if (isFutureVersion(status)) return 'expired';
  return code >= 400 && code < 500 ? 'invalid' : 'unavailable';
}

function readStatus(body: string): Status | undefined {
  try {
    const status = JSON.parse(body) as Partial<Status> | null;
    return status?.kind === 'Status' ? (status as Status) : undefined;
  } catch {
    return undefined;
  }
}

/** Reads either form of the header: seconds, or a date. */
function retryAfterMs(header: string, now: Date): number | undefined {
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now.getTime();
  return Number.isNaN(ms) ? undefined : Math.min(Math.max(ms, 0), LONGEST_RETRY_AFTER_MS);
}

export function responseError(
  request: string,
  response: { readonly code: number; readonly body: string; readonly retryAfter?: string },
  now: Date,
): ApiError {
  const status = readStatus(response.body);
  const text = status?.message ?? summarise(response.body);
  const retryAfter = response.retryAfter ?? String(status?.details?.retryAfterSeconds);
  const Failure = isFutureVersion(status) ? FutureVersionError : ApiError;
  return new Failure(classify(response.code, status), `${request}: ${response.code} ${text}`, {
    retryAfterMs: retryAfterMs(retryAfter, now),
  });
}

/** One short line. Of a health report, which lists every check, only those that failed. */
function summarise(body: string): string {
  const failedChecks = body.match(/^\[-\].*$/gm);
  return (failedChecks?.join(', ') ?? body).replace(/\s+/g, ' ').trim().slice(0, 200);
}

export function networkError(request: string, cause: unknown): ApiError {
  // Failing to connect to each address of a name gives an AggregateError, which has only a code.
  const { message, code } = cause as NodeJS.ErrnoException;
  return new ApiError('network', `${request}: ${message || String(code)}`, { cause });
}

/** A success that is not one: a proxy's login page, say, or a body cut short. */
export function foreignAnswer(request: string): ApiError {
  return new ApiError('unavailable', `${request}: the answer is not a Kubernetes API server's`);
}
