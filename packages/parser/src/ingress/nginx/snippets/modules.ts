// nginx hands a request to its backend with one module, and ignores the directives of the other.
import type { Directive } from './directives.ts';

export type Module = 'proxy' | 'grpc';

/** ingress-nginx writes `grpc_pass` for these values of `backend-protocol`, and else `proxy_pass`. */
export function moduleFor(backendProtocol = ''): Module {
  return /^grpcs?$/i.test(backendProtocol.trim()) ? 'grpc' : 'proxy';
}

/**
 * `proxy_ssl_*` is not among them: like the annotations of that name it also holds for GRPCS here,
 * so that a backend which someone meant to verify does not go unverified.
 */
const OF_ONE_MODULE =
  /^(?:proxy|grpc)_(?:(?:set|hide)_header|(?:connect|read|send)_timeout|next_upstream\w*|redirect|cookie_\w+)$/;

/** Undefined for a directive that holds whatever the backend's protocol. */
export function moduleOf({ name }: Directive): Module | undefined {
  if (!OF_ONE_MODULE.test(name)) return undefined;
  return name.startsWith('grpc_') ? 'grpc' : 'proxy';
}
