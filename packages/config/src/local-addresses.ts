import { BlockList, isIPv4 } from 'node:net';

const LOCAL = new BlockList();
LOCAL.addSubnet('0.0.0.0', 8);
LOCAL.addSubnet('127.0.0.0', 8);
LOCAL.addSubnet('169.254.0.0', 16);
LOCAL.addSubnet('::', 127, 'ipv6');
LOCAL.addSubnet('fe80::', 10, 'ipv6');

/**
 * Whether an IP address is unspecified, loopback or link-local. No URL or DNS name may lead there:
 * a proxy's own health page would admit everyone, and a cloud's metadata is no tenant's business.
 */
export function isLocalAddress(address: string): boolean {
  return LOCAL.check(address, isIPv4(address) ? 'ipv4' : 'ipv6');
}
