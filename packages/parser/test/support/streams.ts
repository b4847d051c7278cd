import * as env from '@holdfast/envtest';
import type { Fleet } from '../../src/index.ts';

const ports = (port: number) => [
  { name: 'dns-tcp', protocol: 'TCP', port },
  { name: 'dns', protocol: 'UDP', port },
];

/** It has port 53 for both TCP and UDP. */
export const dnsService = env.object('Service', 'infra/dns', { spec: { ports: ports(53) } });

export const dnsEndpoints = (address = '10.0.0.1') =>
  env.object('EndpointSlice', 'infra/dns', {
    metadata: { labels: { 'kubernetes.io/service-name': 'dns' } },
    addressType: 'IPv4',
    ports: ports(5353),
    endpoints: [{ addresses: [address] }],
  });

/** The backend of each TCP and UDP listener. */
export function listenersOf({ config }: Fleet) {
  const all = [...config.table('listeners').values()].flatMap((one) => {
    if (one.protocol !== 'tcp' && one.protocol !== 'udp') return [];
    const own = 'proxyProtocol' in one ? ` proxyProtocol=${String(one.proxyProtocol)}` : '';
    return [[`${one.protocol} ${one.port}${own}`, one.streams[0]?.backend ?? 'closed'] as const];
  });
  return Object.fromEntries(all);
}
