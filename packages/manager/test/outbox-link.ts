// Short ways to write entries, and an outbox between a fleet's config and a proxy's copy of it.
import { ProxyConfig } from '@holdfast/config';
import { batchOf } from '../src/publishing/batch.ts';
import { Outbox } from '../src/publishing/outbox.ts';

export const times = (length, make) => Array.from({ length }, (_, n) => make(n));
export const source = { kind: 'Ingress', namespace: 'default', name: 'shop' };
export const HTTP = [
  'listeners',
  '80/**',
  { source, port: 80, hostname: '**', protocol: 'http', table: 'main' },
];

export const hosts = (...patterns) => patterns.map((pattern) => ({ table: 'main', pattern }));
export const route = (key, paths, backend, more = {}) => [
  'routes',
  key,
  {
    source,
    hosts: hosts('a.test'),
    matches: paths.map((value) => ({ path: { type: 'prefix', value } })),
    rank: key,
    action: { type: 'forward', shares: [{ weight: 1, backend }] },
    ...more,
  },
];
export const backend = (key, net, count = 1) => [
  'backends',
  key,
  {
    source,
    protocol: 'http1',
    endpoints: times(count, (n) => ({ host: `10.${net}.${n >> 8}.${n & 255}`, port: 80 })),
  },
];
export const manyPaths = (name, count = 5000) =>
  times(count, (n) => route(`${name}-${n}`, [`/${name}-${n}`], 'web'));

/** A fleet's config, one proxy's copy of it, and the outbox between them. */
export function link(initial, stepCost?) {
  const [config, proxy] = [new ProxyConfig(initial), new ProxyConfig(initial)];
  const outbox = new Outbox(config.hash, 0, stepCost);
  let now = 0;
  const edit = (namespace, changes) => {
    const replaced = new Map(
      changes.map((change) => [change, config.table(change[0]).get(change[1])]),
    );
    outbox.add(batchOf(config, config.apply(changes), replaced, namespace));
  };
  const push = () => {
    const { changes, hash } = outbox.take(config.hash, ++now);
    proxy.apply(changes);
    expect(proxy.hash).toBe(hash);
    return changes;
  };
  const drain = (afterEach: (changes: ReturnType<typeof push>) => unknown = () => undefined) => {
    do afterEach(push());
    while (outbox.behindSince !== undefined);
    expect(proxy.hash).toBe(config.hash);
  };
  return { config, proxy, outbox, edit, push, drain };
}
