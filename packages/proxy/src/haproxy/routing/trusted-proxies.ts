import type { Content } from './contents.ts';
import { idOf } from './ids.ts';
import { addressPrefixes, IPV4_MAPPED_PREFIX } from './ranges.ts';

function withMappedForm(prefix: string): string[] {
  const [family, digits = ''] = prefix.split('/');
  return family === '8' ? [prefix, IPV4_MAPPED_PREFIX + digits] : [prefix];
}

/**
 * The fleet's trusted proxies as address prefixes in the `values` map, which all frontends share.
 * HAProxy's own match on addresses would take 2002:a00:1:: for the IPv4 address 10.0.0.1.
 */
export function trustedProxyTable(ranges: readonly string[]): Content {
  const id = idOf('trusted', ...ranges);
  return {
    id,
    map: 'values',
    entries: () =>
      ranges
        .flatMap(addressPrefixes)
        .flatMap(withMappedForm)
        .map((prefix) => [id + prefix, '1']),
  };
}
