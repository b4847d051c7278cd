import { lookup } from 'node:dns/promises';
import { isIPv4 } from 'node:net';
import { hasCode } from '../../system.ts';

/** A name's IPv4 addresses or, with none, its IPv6 addresses: many clusters cannot route those. */
export async function addressesOf(name: string): Promise<string[]> {
  try {
    const all = (await lookup(name, { all: true })).map(({ address }) => address).sort();
    return all.some((address) => isIPv4(address)) ? all.filter((one) => isIPv4(one)) : all;
  } catch (error) {
    if (hasCode(error, 'ENOTFOUND')) return [];
    throw error;
  }
}
