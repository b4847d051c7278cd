import { lookup } from 'node:dns/promises';
import { isIPv4, SocketAddress } from 'node:net';
import type { Question } from './lookups.ts';

/** HAProxy takes these to mean "wherever the client was going", which is HAProxy itself. */
const UNSPECIFIED = new Set(['0.0.0.0', '::', '::ffff:0.0.0.0']);

/** The one spelling of an IP address, or undefined for an address that names no host. */
export function canonicalAddress(address: string): string | undefined {
  const canonical = isIPv4(address)
    ? address
    : new SocketAddress({ address, family: 'ipv6' }).address;
  return UNSPECIFIED.has(canonical) ? undefined : canonical;
}

/** A name's IPv4 addresses or, with none, its IPv6 addresses: many clusters cannot route those. */
export function addressesOf(name: string): Question<string[]> {
  return {
    key: `addresses of ${name}`,
    async ask() {
      try {
        const all = (await lookup(name, { all: true })).map(({ address }) => address).sort();
        return all.some((address) => isIPv4(address)) ? all.filter((one) => isIPv4(one)) : all;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'ENOTFOUND') return [];
        throw error;
      }
    },
  };
}
