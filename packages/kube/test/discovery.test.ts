import * as env from '@holdfast/envtest';
import { Discovery } from '../src/index.ts';
import { clientFor, NEVER } from './fixtures.ts';

env.useCleanUp();

let plane: env.ControlPlane;
beforeAll(async () => void (plane = await env.startControlPlane()));

function crd(group: string, served: Record<string, boolean>) {
  const schema = { openAPIV3Schema: { type: 'object' } };
  const versions = Object.entries(served).map(([name, served], index) => ({
    name,
    served,
    storage: index === 0,
    schema,
  }));
  const names = { kind: 'Widget', plural: 'widgets' };
  const spec = { group, scope: 'Namespaced', names, versions };
  return env.object('CustomResourceDefinition', `widgets.${group}`, { spec });
}

describe.each([
  ['with', 'admin.test'],
  ['without', 'nobody.test'],
])('%s permission to read CRDs', (permission, group) => {
  let link: env.Link;
  let discovery: Discovery;
  const lookUp = (plural = 'widgets') => discovery.lookUp({ group, plural }, NEVER);
  const becomes = (expected: object) =>
    env.eventually(async () => expect(await lookUp()).toEqual(expected));

  beforeEach(async () => {
    link = await env.startLink(plane);
    const token = permission === 'with' ? undefined : await plane.user('nobody', []);
    discovery = new Discovery(clientFor(link.kubeconfig(token)));
  });

  test('follows a CRD as it comes, changes versions and goes', async () => {
    expect(await lookUp()).toEqual({ state: 'absent' });
    await plane.api.apply(crd(group, { v1beta1: true }));
    await becomes({ state: 'served', versions: ['v1beta1'] });
    expect(await lookUp('gadgets')).toEqual({ state: 'absent' });
    await plane.api.apply(crd(group, { v1beta1: false, v1: true }));
    await becomes({ state: 'served', versions: ['v1'] });
    await plane.api.delete(crd(group, {}));
    await becomes({ state: 'absent' });
  });

  test.each([403, 404, 500])('takes no %d from a middlebox for absence', async (status) => {
    await plane.api.apply(crd(group, { v1: true }));
    await becomes({ state: 'served', versions: ['v1'] });
    link.answer(status, group);
    await expect(lookUp()).rejects.toThrow(String(status));
  });
});

test('without the CRD to read, an API server that is not ready proves nothing', async () => {
  const link = await env.startLink(plane);
  link.answer(500, '/readyz');
  const discovery = new Discovery(clientFor(link.kubeconfig(await plane.user('nobody', []))));
  await expect(discovery.lookUp({ group: 'none.test', plural: 'widgets' }, NEVER)).rejects.toThrow(
    '/readyz',
  );
});
