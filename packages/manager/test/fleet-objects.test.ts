import { Owned } from '../src/provisioning/fleet-objects.ts';
import { SERVICES } from '../src/provisioning/resources.ts';

test('an object that is deleted before the reply to its creation is read is made again', async () => {
  const labels = { 'holdfast.dev/fleet': 'edge' };
  const manifest = { metadata: { namespace: 'shop', name: 'edge', labels } };
  const applied: object[] = [];
  const client = {
    apply(_resource, object) {
      applied.push(object);
      sink.set(object);
      sink.remove(object);
      return Promise.resolve(object);
    },
  };
  const owned = new Owned(
    { client, options: { instance: 'holdfast', watchNamespaces: [] } },
    SERVICES,
    () => undefined,
  );
  const { sink } = owned['reflector']['options'];
  const { signal } = new AbortController();
  await owned.keep(manifest, signal);
  await owned.keep(manifest, signal);
  expect(applied).toHaveLength(2);
});
