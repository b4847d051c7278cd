// What policies/login/policy.lua and the helper say to each other. Both a query and an answer are
// `name=value` pairs joined by `&`, with each value percent-encoded.

export interface Query {
  /**
   * `token` and `session` judge a credential. The others are the steps of a browser's login: it is
   * sent to the issuer, comes back with a code, and in the end logs out.
   */
  readonly action: string;
  readonly token: string;
  /** The login's own, as in a Cookie header. A logout also has the names of all others. */
  readonly cookies: string;
  /** The scheme and Host that the client used. */
  readonly origin: string;
  /** The request's path and query. */
  readonly target: string;
  /** Those that the route's rate limits count by. */
  readonly claims: readonly string[];
}

type Pairs = readonly (readonly [name: string, value: string])[];

export interface Answer {
  /** The client's answer, or `ADMITTED`. */
  readonly status: number;
  /** Of the request if it is admitted, where an empty one only removes. Otherwise of the answer. */
  readonly headers?: Pairs;
  /** For Set-Cookie, whoever answers. */
  readonly cookies?: readonly string[];
  readonly claims?: Pairs;
  readonly body?: string;
  /** Until this second HAProxy may admit the same credential without asking. */
  readonly expires?: number;
}

export const ADMITTED = 0;

export function readQuery(line: string): Query {
  const fields = new URLSearchParams(line);
  const text = (name: keyof Query): string => fields.get(name) ?? '';
  return {
    action: text('action'),
    token: text('token'),
    cookies: text('cookies'),
    origin: text('origin'),
    target: text('target'),
    claims: JSON.parse(text('claims')) as string[],
  };
}

/** Only what would end a field or the line, so that a claim in any script takes no more room than in its header. */
function escaped(text: string): string {
  return text.replace(/[%&\p{Cc}]/gu, encodeURIComponent);
}

function encode({ headers = [], cookies = [], claims = [], ...rest }: Answer): string {
  const fields = [
    ...Object.entries<string | number | undefined>(rest),
    ...headers.map((pair) => ['header', pair.join('\n')]),
    ...cookies.map((cookie) => ['cookie', `\n${cookie}`]),
    ...claims.map((pair) => ['claim', pair.join('\n')]),
  ];
  return fields
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${escaped(String(value))}`)
    .join('&');
}

/** Less than one of HAProxy's buffers, since Lua's sockets stall on more. */
export const MAX_ANSWER_LENGTH = 15_000;

/** Of one that is too long, a refreshed session is kept. Lua adds what its status lacks. */
export function writeAnswer(answer: Answer): string {
  const whole = encode(answer);
  if (Buffer.byteLength(whole) <= MAX_ANSWER_LENGTH) return whole;
  const { cookies = [] } = answer;
  return encode({ status: cookies.length > 0 ? 307 : 431, cookies });
}

export function plainText(status: number, text: string): Answer {
  return { status, headers: [['content-type', 'text/plain; charset=utf-8']], body: `${text}\n` };
}
