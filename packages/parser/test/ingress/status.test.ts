import * as env from '@holdfast/envtest';
import type { FleetAddress } from '../../src/index.ts';
import { NOW, refOf } from '../support/cluster.ts';
import { FLEET, ingressCluster } from '../support/ingress.ts';

const ADDRESSES: FleetAddress[] = [
  { type: 'Hostname', value: 'lb.example' },
  { type: 'IPAddress', value: '192.0.2.1' },
];
const PUBLISHED = { loadBalancer: { ingress: [{ ip: '192.0.2.1' }, { hostname: 'lb.example' }] } };

function shop(resourceVersion: string, status?: object, className?: string) {
  const ingress = env.ingress('shop', { service: 'web' }, { className });
  return { ...ingress, metadata: { ...ingress.metadata, resourceVersion }, status };
}

function observing(ingress: ReturnType<typeof shop>, addresses?: FleetAddress[]) {
  const cluster = ingressCluster([ingress]);
  cluster.translator.observe(FLEET, { addresses });
  cluster.flush();
  return cluster;
}

test("the fleet's addresses are written against the stored version", () => {
  const { translator } = observing(shop('7'), ADDRESSES);
  const update = translator.statusUpdate(refOf(shop('7')), NOW);
  expect(update).toEqual({ resourceVersion: '7', status: PUBLISHED });
});

test('a status that is right is not written again, in whatever order addresses are seen', () => {
  const ingress = shop('8', PUBLISHED);
  expect(observing(ingress, ADDRESSES.toReversed()).status(ingress)).toBeUndefined();
});

test('a status that someone overwrote is put right', () => {
  const cluster = observing(shop('8', PUBLISHED), ADDRESSES);
  const overwritten = shop('9', { loadBalancer: {} });
  expect(cluster.set(overwritten).translator.flush().statuses).toEqual([refOf(overwritten)]);
  expect(cluster.status(overwritten)).toEqual(PUBLISHED);
});

test.each([undefined, []])('addresses are not cleared when the fleet has %j', (addresses) => {
  const ingress = shop('8', PUBLISHED);
  expect(observing(ingress, addresses).status(ingress)).toBeUndefined();
});

test("another controller's Ingress is left alone", () => {
  const { translator } = observing(shop('8', { loadBalancer: {} }, 'other'), ADDRESSES);
  expect(translator.objectsWithStatus()).toEqual([]);
});
