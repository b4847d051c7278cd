// Address ranges as lua/addresses.lua searches them, and as native rules do.
import { isIPv4 } from 'node:net';

const IPV4_MAPPED = 0xffffn;

/** Without BigInts, which would take most of the time for a long list. */
function ipv4Ends(address: string, length: number): [first: string, last: string] {
  const value = address.split('.').reduce((sum, byte) => sum * 256 + Number(byte), 0);
  const size = 2 ** (32 - length);
  const first = value - (value % size);
  const digits = (half: number): string => half.toString(16).padStart(4, '0');
  const key = (number: number): string => `4${digits(number >>> 16)}${digits(number & 0xffff)}`;
  return [key(first), key(first + size - 1)];
}

function ipv6Number(address: string): bigint {
  // A URL's host is in canonical form, which has no dotted part.
  const halves = new URL(`http://[${address}]`).hostname.slice(1, -1).split('::');
  const [head = [], tail = []] = halves.map((half) => (half === '' ? [] : half.split(':')));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  return BigInt(`0x${groups.map((group) => group.padStart(4, '0')).join('')}`);
}

function ends(cidr: string): [first: string, last: string] {
  const [address = '', length] = cidr.split('/');
  if (isIPv4(address)) return ipv4Ends(address, Number(length));
  const value = ipv6Number(address);
  const hostBits = 128 - Number(length);
  const ipv4 = value >> 32n === IPV4_MAPPED && hostBits <= 32;
  const key = (number: bigint): string => {
    const digits = number.toString(16).padStart(32, '0');
    return ipv4 ? `4${digits.slice(-8)}` : `6${digits}`;
  };
  const mask = (1n << BigInt(hostBits)) - 1n;
  return [key(value & ~mask), key(value | mask)];
}

/** The first and the last key of each range, in order, with ranges that overlap made one. */
export function rangeBounds(cidrs: readonly string[]): string[] {
  const merged: [string, string][] = [];
  for (const range of cidrs.map(ends).sort(([a], [b]) => Number(a > b) - Number(a < b))) {
    const previous = merged.at(-1);
    if (!previous || previous[1] < range[0]) merged.push(range);
    else if (previous[1] < range[1]) previous[1] = range[1];
  }
  return merged.flat();
}

export const EVERY_ADDRESS = ['0.0.0.0/0', '::/0'];
export const IPV4_MAPPED_PREFIX = `32/${'FFFF'.padStart(24, '0')}`;

/** A format string for an address's key: how many hex digits it has, a slash, and those digits. */
export function addressKeyFormat(address: string): string {
  return `%[${address},hex,length]/%[${address},hex]`;
}

/** A digit is four bits, so a range that ends within one takes 2, 4 or 8 `addressPrefixes`. */
export function prefixCount(cidr: string): number {
  return 2 ** (-Number(cidr.split('/')[1]) & 3);
}

/** The keys in a range begin with one of these. */
export function addressPrefixes(cidr: string): string[] {
  const [first = '', last = ''] = ends(cidr).map((key) => key.slice(1).toUpperCase());
  let length = first.length;
  while (first[length - 1] === '0' && last[length - 1] === 'F') length--;
  const family = `${first.length}/`;
  if (length === 0) return [family];
  const digitOf = (key: string): number => Number.parseInt(key.charAt(length - 1), 16);
  return Array.from(
    { length: digitOf(last) - digitOf(first) + 1 },
    (_, index) =>
      family + first.slice(0, length - 1) + (digitOf(first) + index).toString(16).toUpperCase(),
  );
}
