// The fleet settings that follow from ingress-nginx's behaviour and from its ConfigMap.
import { DEFAULT_SETTINGS, type SettingsEntry } from '@holdfast/config';
import type { FleetId } from '../../contract.ts';
import type { Reader } from '../../engine/index.ts';
import { objectKey } from '../../translation/index.ts';
import type { DefaultTrust } from '../streams.ts';
import { adoptionOf, isAnyone, SENDERS_KEY, type Adoption } from './adoption.ts';
import { MAX_HEADER_BUFFER, type Globals } from './table/globals.ts';

const ANYONE = ['0.0.0.0/0', '::/0'];
/** The part of `headerBufferBytes` that a message's own headers cannot use. */
const OVERHEAD_BYTES = 1024;
/** About all that HAProxy can count. */
const LONGEST_TIMEOUT_MS = 596 * 3_600_000;

/** Address ranges mean what they did only if the client's address is found in the same way. */
function clientAddress({ globals, unknownTrustKeys }: Adoption): SettingsEntry {
  const isUnknown = unknownTrustKeys.includes(SENDERS_KEY);
  const senders = isUnknown ? undefined : (globals[SENDERS_KEY] ?? ANYONE);
  const proxyProtocol = globals['use-proxy-protocol'];
  if (proxyProtocol && !globals['use-forwarded-headers']) {
    const isNarrow = senders && !isAnyone(senders);
    return {
      proxyProtocol: true,
      ...(isNarrow && { trustedProxies: senders, forwardedHeaders: false }),
    };
  }
  if (!globals['use-forwarded-headers'] && !globals['enable-real-ip']) return {};
  const header = globals['forwarded-for-header']?.toLowerCase();
  const isOther = header !== undefined && header !== DEFAULT_SETTINGS.clientAddressHeader;
  return {
    ...(senders && { trustedProxies: senders }),
    ...(proxyProtocol && { proxyProtocol }),
    ...(isOther && { clientAddressHeader: header }),
  };
}

function headerBuffer(globals: Globals): SettingsEntry {
  const request = globals['large-client-header-buffers'];
  const wanted = Math.max(
    globals['proxy-buffer-size'] ?? 0,
    request ? request + OVERHEAD_BYTES : 0,
  );
  const isLarger = wanted > DEFAULT_SETTINGS.headerBufferBytes;
  return isLarger ? { headerBufferBytes: Math.min(wanted, MAX_HEADER_BUFFER) } : {};
}

function tls({ 'ssl-protocols': versions = [], 'ssl-ciphers': ciphers }: Globals): SettingsEntry {
  const [minVersion = 'TLSv1.2', maxVersion = 'TLSv1.3'] = [versions[0], versions.at(-1)];
  const given = {
    ...(minVersion !== 'TLSv1.2' && { minVersion }),
    ...(maxVersion !== 'TLSv1.3' && { maxVersion }),
    ...(ciphers && { ciphers }),
  };
  return Object.keys(given).length > 0 ? { tls: given } : {};
}

/** ingress-nginx logs by default, which costs half the throughput here. So it takes a key that is about the log. */
function accessLog(globals: Globals): SettingsEntry {
  const switches = [globals['disable-access-log'], globals['disable-http-access-log']];
  const isWanted =
    !switches.includes(true) && (switches.includes(false) || globals['log-format-upstream']);
  return isWanted ? { accessLog: true } : {};
}

/** How long ingress-nginx lets a connection of its `tcp-services` be silent, in milliseconds. */
export function streamTimeout(globals: Globals): number {
  return globals['proxy-stream-timeout'] ?? 600_000;
}

function timeouts({ options }: Reader, globals: Globals): SettingsEntry {
  if (!options.adoptNginx?.tcpServices) return {};
  return { timeouts: { tunnel: Math.min(streamTimeout(globals), LONGEST_TIMEOUT_MS) } };
}

export function adoptedSettings(read: Reader, fleet: FleetId): SettingsEntry | undefined {
  const adoption = adoptionOf(read, fleet);
  if (!adoption) return undefined;
  const { globals } = adoption;
  return {
    keepPaths: true,
    keepRequestId: true,
    fallThrough: false,
    ...clientAddress(adoption),
    ...headerBuffer(globals),
    ...tls(globals),
    ...accessLog(globals),
    ...timeouts(read, globals),
  };
}

export function defaultTrust(read: Reader, fleet: FleetId): DefaultTrust {
  const adoption = adoptionOf(read, fleet);
  const ref = read.options.adoptNginx?.configMap;
  if (!adoption || !ref) return { state: 'anyone' };
  const name = `ConfigMap ${objectKey(ref)}`;
  const keys = adoption.unknownTrustKeys;
  if (keys.length > 0) {
    return {
      state: 'unknown',
      origin: keys.length === 1 ? `${name} data[${keys.join()}]` : name,
      hidesProxyProtocol: keys.includes('use-proxy-protocol'),
    };
  }
  return adoption.namesSenders
    ? { state: 'named', origin: `${name} data[${SENDERS_KEY}]` }
    : { state: 'anyone' };
}
