// Who sent a request, as lua/original.lua finds it. Native rules can tell that for a client that
// connects itself, or through one trusted proxy. A longer chain of proxies is left to Lua.
import type { Settings } from '@holdfast/config';
import { LEAVE_TO_LUA, type Client } from '../../policies/policy.ts';
import { addressKeyFormat, addressPrefixes, IPV4_MAPPED_PREFIX } from '../../routing/ranges.ts';
import type { Frontend } from './context.ts';

/** A config line holds at most 64 words. */
const PREFIXES_PER_LINE = 32;

export const PEER = 'sess.peer';
const PEER_KEY = 'sess.peer_key';
export const TRUSTED_PEER = 'trusted_peer';

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
/** What HAProxy and Lua read alike. `ipmask` would take `::1.2.3.4` and `2002:102:304::` for IPv4. */
const ADDRESS = String.raw`^(?:(?:${OCTET}\.){3}${OCTET}|(?!2002)[2-9a-f][0-9a-f]{3}:[0-9a-f:]+)$`;

/** By prefixes, since HAProxy's own match would take 2002:a00:1:: for the IPv4 address 10.0.0.1. */
function trustedAcl(name: string, key: string, ranges: readonly string[]): string[] {
  const prefixes = ranges.flatMap(addressPrefixes);
  const mapped = prefixes.flatMap((prefix) =>
    prefix.startsWith('8/') ? IPV4_MAPPED_PREFIX + prefix.slice('8/'.length) : [],
  );
  const all = [...prefixes, ...mapped];
  return Array.from({ length: Math.ceil(all.length / PREFIXES_PER_LINE) }, (_, line) => {
    const some = all.slice(line * PREFIXES_PER_LINE, (line + 1) * PREFIXES_PER_LINE);
    return `acl ${name} var(${key}) -m beg ${some.join(' ')}`;
  });
}

/** Once for each connection. */
export function peerLines({ trustedProxies }: Settings): string[] {
  return [
    `tcp-request session set-var-fmt(${PEER}) %[src]`,
    `tcp-request session set-var-fmt(${PEER_KEY}) ${addressKeyFormat('src')}`,
    ...trustedAcl('trusts_peer', PEER_KEY, trustedProxies),
    ...(trustedProxies.length > 0
      ? [
          'tcp-request session set-var(sess.trusted) int(1) if trusts_peer',
          `acl ${TRUSTED_PEER} var(sess.trusted) -m found`,
        ]
      : []),
  ];
}

/** `lines` find the client of each request for which `needed` holds. */
export function clientOf(
  { trustedProxies }: Settings,
  { sni }: Frontend,
  needed: string,
): Client & { lines: string[] } {
  const ownScheme = sni ? 'https' : 'http';
  if (trustedProxies.length === 0) {
    return {
      mayBeForwarded: false,
      address: PEER,
      addressKey: PEER_KEY,
      scheme: ownScheme,
      over: (scheme, make) => (scheme === ownScheme ? make('') : []),
      lines: [],
    };
  }
  const [address, addressKey] = ['txn.client', 'txn.client_key'];
  const set = (variable: string, sample: string, condition = ''): string =>
    `tcp-request content set-var(${variable}) ${sample} if ${needed} ${condition}`.trim();
  return {
    mayBeForwarded: true,
    address,
    addressKey,
    scheme: '%[var(txn.scheme)]',
    over: (scheme, make) => make(` { var(txn.scheme) -m str ${scheme} }`),
    lines: [
      'acl tells_twice req.fhdr(x-forwarded-for,2) -m found',
      'acl tells_twice req.fhdr(x-forwarded-proto,2) -m found',
      `acl unclear var(${address}) -m reg '^(?!${ADDRESS})'`,
      "acl unclear var(txn.scheme) -m reg '^(?!https?$)'",
      ...trustedAcl('unclear', addressKey, trustedProxies),
      set(address, `var(${PEER})`),
      set(addressKey, `var(${PEER_KEY})`, `!${TRUSTED_PEER}`),
      set('txn.scheme', `str(${ownScheme})`),
      set(address, `'req.fhdr(x-forwarded-for),field(-1,","),ltrim(" ")'`, 'trusted_peer'),
      set('txn.scheme', 'req.fhdr(x-forwarded-proto)', 'trusted_peer'),
      `tcp-request content set-var-fmt(${addressKey}) ${addressKeyFormat(`var(${address}),ipmask(32,128)`)} if ${needed} trusted_peer`,
      `${LEAVE_TO_LUA} if ${needed} trusted_peer tells_twice || ${needed} trusted_peer unclear`,
    ],
  };
}
