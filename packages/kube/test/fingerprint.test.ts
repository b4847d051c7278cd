import { fingerprint, versionOnly } from '../src/index.ts';

function written(time: string, uid = 'first') {
  const managedFields = [{ time }, { time: '2026-01-01T00:00:00Z' }];
  const metadata = { name: 'tls', uid, resourceVersion: '7', managedFields };
  return { metadata };
}

test('tells apart writes to which a restored etcd gave the same resource version', () => {
  const objects = [
    written('2026-01-02T00:00:00Z'),
    written('2026-01-03T00:00:00Z'),
    written('2026-01-03T00:00:00Z', 'second'),
  ];
  expect(new Set(objects.map(fingerprint)).size).toBe(3);
  expect(objects.map(versionOnly).map(fingerprint)).toEqual(objects.map(fingerprint));
});
