// The rules that make a request fit to route: a valid Host, one form of its path, honest headers.
import { AMBIGUOUS_SLASH, VALID_HOST, type Settings } from '@holdfast/config';
import type { Frontend } from './context.ts';
import { END_OF_PATH, KEY_BYTES } from './path-keys.ts';

/** A config line holds at most 64 words. */
const RANGES_PER_LINE = 32;

const SET_PATH_KEY = `http-request set-var(txn.key) path,bytes(0,${KEY_BYTES}),hex,concat(${END_OF_PATH})`;

export const READ_REQUEST = [
  `http-request deny deny_status 400 unless { req.fhdr(host) -m reg '${VALID_HOST.source}' }`,
  'http-request set-var(txn.host) req.fhdr(host),lower,field(1,:),rtrim(.)',
  SET_PATH_KEY,
];

/** Holds for the paths that normalising would leave as they are, which is nearly all. */
export const PLAIN_PATH = String.raw`{ path -m reg '^(?!.*/[./])/[!"$&-~]*$' }`;

/** Does what `normalisePath` does. The normalisers would touch the query, so it is set aside. */
export function normalisePathLines(settings: Settings): string[] {
  const refuse = 'http-request deny deny_status 400 if odd_path';
  const change = (action: string): string => `http-request ${action} if odd_path`;
  return [
    'acl odd_path var(txn.odd_path) -m found',
    `http-request set-var(txn.odd_path) int(1) unless ${PLAIN_PATH}`,
    `${refuse} !{ path -m reg '^/[!"$-~]*$' }`,
    change('set-var(txn.query) pathq,regsub(^[^?]*,)'),
    change('set-pathq %[path]'),
    change('normalize-uri percent-decode-unreserved strict'),
    ...(settings.refuseAmbiguousSlashes
      ? [`${refuse} { path -m reg -i '${AMBIGUOUS_SLASH.source}' }`]
      : []),
    ...(settings.mergeSlashes ? [change('normalize-uri path-merge-slashes')] : []),
    change('normalize-uri path-strip-dot'),
    change('normalize-uri path-strip-dotdot full'),
    change('set-var(txn.path) path'),
    // Escapes are compared in upper case, but forwarded as they came.
    // Without `strict`, HAProxy 2.6 runs another normaliser when the rule has a condition.
    change('normalize-uri percent-to-uppercase strict'),
    `${SET_PATH_KEY} if odd_path`,
    change('set-pathq %[var(txn.path)]%[var(txn.query)]'),
  ];
}

export function forwardedHeaderLines(
  { trustedProxies }: Settings,
  { port, sni }: Frontend,
): string[] {
  const forged = ['x-forwarded- -m beg', 'forwarded', 'x-real-ip', 'x-request-id'];
  const told = Object.entries({
    'x-forwarded-for': '%[src]',
    'x-forwarded-proto': sni ? 'https' : 'http',
    'x-forwarded-host': '%[req.fhdr(host)]',
    'x-forwarded-port': String(port),
    'x-request-id': '%[uuid]',
  });
  if (trustedProxies.length === 0)
    return [
      ...forged.map((name) => `http-request del-header ${name}`),
      ...told.map(([name, value]) => `http-request add-header ${name} ${value}`),
    ];

  const lines: string[] = [];
  for (let start = 0; start < trustedProxies.length; start += RANGES_PER_LINE)
    lines.push(`acl trusted src ${trustedProxies.slice(start, start + RANGES_PER_LINE).join(' ')}`);
  const hops = 'req.fhdr_cnt(x-forwarded-for)';
  return [
    ...lines,
    ...forged.map((name) => `http-request del-header ${name} unless trusted`),
    // Read by lua/original.lua, which must not take the port that is added below for the proxy's.
    'http-request set-var(txn.told_port) req.hdr(x-forwarded-port,-1)',
    `http-request replace-header x-forwarded-for .+ '\\0, %[src]' if { ${hops} eq 1 }`,
    `http-request add-header x-forwarded-for %[src] if { ${hops} gt 1 }`,
    ...told.map(
      ([name, value]) =>
        `http-request add-header ${name} ${value} if { req.fhdr_cnt(${name}) eq 0 }`,
    ),
  ];
}
