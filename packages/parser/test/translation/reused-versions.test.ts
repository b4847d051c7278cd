import * as env from '@holdfast/envtest';
import { refOf } from '../support/cluster.ts';
import { FLEET, ingressCluster } from '../support/ingress.ts';

test('a status is judged again when a restore gives its resource version to other contents', () => {
  const shop = env.ingress('shop', { host: 'shop.test', service: 'web' });
  const stored = (ip: string) => ({
    ...shop,
    metadata: { ...shop.metadata, resourceVersion: '7' },
    status: { loadBalancer: { ingress: [{ ip }] } },
  });
  const cluster = ingressCluster([stored('192.0.2.1')]);
  cluster.translator.observe(FLEET, { addresses: [{ type: 'IPAddress', value: '192.0.2.1' }] });
  expect(cluster.status(shop)).toBeUndefined();
  expect(cluster.set(stored('192.0.2.9')).translator.flush().statuses).toEqual([refOf(shop)]);
});
