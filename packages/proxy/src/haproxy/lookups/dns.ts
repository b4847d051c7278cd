import { lookup } from 'node:dns/promises';
import { BlockList, isIPv4 } from 'node:net';
import { hasCode } from '../../system.ts';
import type { Answers } from '../wanted/questions.ts';

/** The system's resolver blocks a thread, and libuv gives it half of its pool. */
export const RESOLVER_THREADS = Math.ceil((Number(process.env.UV_THREADPOOL_SIZE) || 4) / 2);

/** Unspecified, loopback and link-local: the proxy's own pod, and a cloud's metadata. */
const LOCAL_ADDRESSES = new BlockList();
LOCAL_ADDRESSES.addSubnet('0.0.0.0', 8);
LOCAL_ADDRESSES.addSubnet('127.0.0.0', 8);
LOCAL_ADDRESSES.addSubnet('169.254.0.0', 16);
LOCAL_ADDRESSES.addSubnet('::', 127, 'ipv6');
LOCAL_ADDRESSES.addSubnet('fe80::', 10, 'ipv6');

/**
 * Those of a name's addresses that may be used. They are its IPv4 addresses or, with none, its IPv6
 * addresses: many clusters cannot route those.
 */
export function usableAddresses(all: readonly string[]): Answers['addresses'] {
  const allowed = all.filter((one) => !LOCAL_ADDRESSES.check(one, isIPv4(one) ? 'ipv4' : 'ipv6'));
  if (allowed.length === 0 && all.length > 0) return 'local';
  const ipv4 = allowed.filter((one) => isIPv4(one));
  return (ipv4.length > 0 ? ipv4 : allowed).sort();
}

export async function addressesOf(name: string): Promise<string[]> {
  try {
    return (await lookup(name, { all: true })).map(({ address }) => address);
  } catch (error) {
    if (hasCode(error, 'ENOTFOUND')) return [];
    throw error;
  }
}
