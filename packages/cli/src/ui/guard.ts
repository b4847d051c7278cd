// The view has no login: it shows what the user's kubeconfig may read, to whoever reaches the port.
// So no other web page in the user's browser may read it, frame it, or run anything in it.
import type { IncomingMessage } from 'node:http';

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'font', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // With no policy allowed, the browser refuses every way of turning a string into markup.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ');

export const SECURITY_HEADERS = {
  'content-security-policy': CONTENT_SECURITY_POLICY,
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
} as const;

export interface Refusal {
  readonly status: number;
  readonly why: string;
}

export function refusalOf({ method, headers, socket }: IncomingMessage): Refusal | undefined {
  // A page elsewhere can point its own name at 127.0.0.1, and then only the Host gives it away.
  const own = ['127.0.0.1', 'localhost'].map(
    (name) => new URL(`http://${name}:${socket.localPort ?? 0}`).host,
  );
  const host = headers.host?.toLowerCase() ?? '';
  if (!own.includes(host)) return { status: 403, why: `The Host must be ${own.join(' or ')}.` };

  // A link in a chat or a ticket may lead here, but another site may not fetch or embed anything.
  const isForeign = ['cross-site', 'same-site'].includes(headers['sec-fetch-site'] ?? '');
  const isEmbedded = isForeign && headers['sec-fetch-dest'] !== 'document';
  if (isEmbedded || (headers.origin ?? `http://${host}`) !== `http://${host}`)
    return { status: 403, why: 'Requests from other sites are refused.' };

  if (method !== 'GET' && method !== 'HEAD') return { status: 405, why: 'The view is read-only.' };
  return undefined;
}
