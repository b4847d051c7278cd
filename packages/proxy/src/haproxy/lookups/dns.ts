import { lookup } from 'node:dns/promises';
import { isIPv4 } from 'node:net';
import { isLocalAddress } from '@holdfast/config';
import { hasCode } from '../../system.ts';
import type { Answers } from '../wanted/open-lookups.ts';

/** The system's resolver blocks a thread, and libuv gives it half of its pool. */
export const RESOLVER_THREADS = Math.ceil((Number(process.env.UV_THREADPOOL_SIZE) || 4) / 2);

/**
 * Those of a name's addresses that may be used. They are its IPv4 addresses or, with none, its IPv6
 * addresses: many clusters cannot route those.
 */
export function usableAddresses(all: readonly string[]): Answers['addresses'] {
  const allowed = all.filter((one) => !isLocalAddress(one));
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
