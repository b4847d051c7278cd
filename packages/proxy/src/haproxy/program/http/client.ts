// Who sent a request, as lua/original.lua finds it. Native rules can tell that for a client that
// connects itself, or through one trusted proxy. A longer chain of proxies is left to Lua.
import { headerSenders, type Settings } from '@holdfast/config';
import { LEAVE_TO_LUA, type Client } from '../../policies/policy.ts';
import { addressKeyFormat } from '../../routing/ranges.ts';
import { trustedProxyTable } from '../../routing/trusted-proxies.ts';
import {
  mapArgument,
  portSample,
  portText,
  STOP,
  type Frontend,
  type ListenerPort,
  type RoutingContext,
} from './context.ts';

/** Writing an address out is slow, so that is done once for each connection. */
export const PEER = 'sess.peer';
const PEER_KEY = 'sess.peer_key';
export const TRUSTED_PEER = 'trusted_peer';

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
/** What HAProxy and Lua read alike. `ipmask` would take `::1.2.3.4` and `2002:102:304::` for IPv4. */
const ADDRESS = String.raw`^(?:(?:${OCTET}\.){3}${OCTET}|(?!2002)[2-9a-f][0-9a-f]{3}:[0-9a-f:]+)$`;

/** A sample that is found if the address with this key is one of the trusted proxies. */
function inTrusted(context: RoutingContext, key: string): string {
  const { id } = trustedProxyTable(headerSenders(context.settings));
  return `'str(${id}),concat(,${key}),map_beg(${mapArgument(context, 'values')})'`;
}

/** A balancer that ends TLS may forward to a plain port, and say so only by its PROXY header's port. */
function mayHaveEndedTls({ proxyProtocol }: Settings, { sni, port }: Frontend): boolean {
  return proxyProtocol && !sni && port !== 443;
}

/** The scheme and the port that the peer connected with, as log formats. */
export function peerOrigin(settings: Settings, frontend: Frontend): [scheme: string, port: string] {
  if (mayHaveEndedTls(settings, frontend)) return ['%[var(sess.scheme)]', '%[var(sess.port)]'];
  return [frontend.sni ? 'https' : 'http', portText(frontend.port)];
}

/** Once for each connection. HAProxy 2.6 would not run these from a `defaults` section. */
export function peerLines(context: RoutingContext, frontend: Frontend): string[] {
  const origin = (scheme: string, port: ListenerPort, condition = ''): string[] => [
    `tcp-request session set-var(sess.scheme) str(${scheme})${condition}`,
    `tcp-request session set-var(sess.port) ${portSample(port)}${condition}`,
  ];
  return [
    ...(mayHaveEndedTls(context.settings, frontend)
      ? [
          ...origin('http', frontend.port),
          ...origin('https', 443, ' if { fc_rcvd_proxy } { dst_port 443 }'),
        ]
      : []),
    `tcp-request session set-var-fmt(${PEER}) %[src]`,
    `tcp-request session set-var-fmt(${PEER_KEY}) ${addressKeyFormat('src')}`,
    ...(headerSenders(context.settings).length > 0
      ? [`tcp-request session set-var(sess.trusted) ${inTrusted(context, PEER_KEY)}`]
      : []),
  ];
}

export function peerAcls(settings: Settings): string[] {
  return headerSenders(settings).length > 0
    ? [`acl ${TRUSTED_PEER} var(sess.trusted) -m found`]
    : [];
}

/** `lines` find the client of each request for which `needed` holds. */
export function clientOf(
  context: RoutingContext,
  frontend: Frontend,
  needed: string,
): Client & { lines: string[] } {
  const [ownScheme] = peerOrigin(context.settings, frontend);
  const isFixed = !mayHaveEndedTls(context.settings, frontend);
  if (headerSenders(context.settings).length === 0) {
    return {
      mayBeForwarded: false,
      address: PEER,
      addressKey: PEER_KEY,
      scheme: ownScheme,
      over(scheme, make) {
        if (!isFixed) return make(` { var(sess.scheme) -m str ${scheme} }`);
        return scheme === ownScheme ? make('') : [];
      },
      lines: [],
    };
  }
  const [address, addressKey] = ['txn.client', 'txn.client_key'];
  const header = context.settings.clientAddressHeader;
  const set = (variable: string, sample: string, condition = ''): string =>
    `tcp-request content set-var(${variable}) ${sample} if ${needed} ${condition}`.trim();
  return {
    mayBeForwarded: true,
    address,
    addressKey,
    scheme: '%[var(txn.scheme)]',
    over: (scheme, make) => make(` { var(txn.scheme) -m str ${scheme} }`),
    lines: [
      `acl tells_twice req.fhdr(${header},2) -m found`,
      'acl tells_twice req.fhdr(x-forwarded-proto,2) -m found',
      `acl unclear var(${address}) -m reg '^(?!${ADDRESS})'`,
      "acl unclear var(txn.scheme) -m reg '^(?!https?$)'",
      `acl unclear ${inTrusted(context, addressKey)} -m found`,
      set(address, `var(${PEER})`),
      set(addressKey, `var(${PEER_KEY})`, `!${TRUSTED_PEER}`),
      set('txn.scheme', isFixed ? `str(${ownScheme})` : 'var(sess.scheme)'),
      set(address, `'req.fhdr(${header}),field(-1,","),ltrim(" ")'`, TRUSTED_PEER),
      set('txn.scheme', 'req.fhdr(x-forwarded-proto)', TRUSTED_PEER),
      `tcp-request content set-var-fmt(${addressKey}) ${addressKeyFormat(`var(${address}),ipmask(32,128)`)} if ${needed} ${TRUSTED_PEER}`,
      `${LEAVE_TO_LUA} if ${needed} ${TRUSTED_PEER} tells_twice || ${needed} ${TRUSTED_PEER} unclear`,
      `${STOP} unless has_backend`,
    ],
  };
}
