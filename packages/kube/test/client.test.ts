import * as env from '@holdfast/envtest';
import {
  describePermission,
  missingPermissions,
  withoutBookkeeping,
  type ApiClient,
  type RequestOutcome,
} from '../src/index.ts';
import { clientFor, CONFIG_MAPS, manualClock, NEVER } from './fixtures.ts';

const SECRETS = { group: '', version: 'v1', kind: 'Secret', plural: 'secrets' };
const SERVICES = { group: '', version: 'v1', kind: 'Service', plural: 'services' };
const key = (name: string) => ({ namespace: 'default', name });

env.useCleanUp();

let plane: env.ControlPlane;
let link: env.Link;
let client: ApiClient;
beforeAll(async () => void (plane = await env.startControlPlane()));
beforeEach(async () => {
  link = await env.startLink(plane);
  client = clientFor(link.kubeconfig());
});

describe('objects', () => {
  test('are created, updated, patched, applied and deleted', async () => {
    const first = await client.create(CONFIG_MAPS, { metadata: key('a'), data: { x: '1' } }, NEVER);
    await client.update(CONFIG_MAPS, { ...first, data: { x: '2' } }, NEVER);
    await expect(client.update(CONFIG_MAPS, first, NEVER)).rejects.toMatchObject({
      errorClass: 'conflict',
    });
    await client.patch(CONFIG_MAPS, key('a'), { data: { y: '3' } }, NEVER);
    await client.apply(CONFIG_MAPS, { metadata: key('a'), data: { x: '4' } }, NEVER);
    expect(await plane.api.get('ConfigMap/a')).toMatchObject({ data: { x: '4', y: '3' } });

    await expect(
      client.delete(CONFIG_MAPS, { ...key('a'), uid: 'another' }, NEVER),
    ).rejects.toMatchObject({ errorClass: 'conflict' });
    expect(await client.delete(CONFIG_MAPS, key('a'), NEVER)).toBe(true);
    expect(await client.delete(CONFIG_MAPS, key('a'), NEVER)).toBe(false);
    expect(await client.get(CONFIG_MAPS, key('a'), NEVER)).toBeUndefined();
    expect(link.requests[0]?.headers['user-agent']).toBe('holdfast/test');
  });

  test('a status is replaced whole, and only on the version that was read', async () => {
    const { metadata } = await plane.api.create(
      env.service('web', { spec: { type: 'LoadBalancer' } }),
    );
    const status = { loadBalancer: { ingress: [{ ip: '10.0.0.1' }] } };
    const write = (resourceVersion: string | undefined, status: object) =>
      client.writeStatus(SERVICES, key('web'), { resourceVersion, status }, NEVER);

    const written = await write(metadata.resourceVersion, status);
    expect(written).toMatchObject({ status });
    await expect(write(metadata.resourceVersion, {})).rejects.toMatchObject({
      errorClass: 'conflict',
    });
    await write(written.metadata.resourceVersion, {});
    expect((await plane.api.get('Service/web')).status).toEqual({ loadBalancer: {} });
  });

  test('a list of metadata holds no trace of a Secret', async () => {
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': 'hunter2' };
    const fields = { metadata: { annotations }, stringData: { password: 'hunter2' } };
    await plane.api.apply(env.object('Secret', 'login', fields));
    const selection = { namespace: 'default', metadataOnly: true, transform: withoutBookkeeping };

    const { items } = await client.list(SECRETS, selection, NEVER);
    expect(items).toMatchObject([{ apiVersion: 'v1', kind: 'Secret', metadata: key('login') }]);
    expect(JSON.stringify(items)).not.toMatch(/hunter2|password|managedFields/);
    const none = await client.list(SECRETS, { ...selection, labelSelector: 'a=b' }, NEVER);
    expect(none.items).toEqual([]);
  });

  test('a name that is longer than any object has is not asked for', async () => {
    expect(await client.get(SECRETS, key('a'.repeat(254)), NEVER)).toBeUndefined();
    expect(link.requests).toEqual([]);
  });

  test.each(['', '..', 'a/b'])('the name %j reaches no other path', async (name) => {
    expect(await client.get(SECRETS, key(name), NEVER)).toBeUndefined();
    await expect(client.delete(SECRETS, key(name), NEVER)).rejects.toThrow('is not a name');
    expect(link.requests).toEqual([]);
  });
});

describe('failures', () => {
  const get = (options = {}) => client.get(CONFIG_MAPS, key('none'), NEVER, options);

  test.each([
    [200, 'unavailable'],
    [401, 'unauthorised'],
    [403, 'forbidden'],
    [404, 'unavailable'],
    [410, 'unavailable'],
    [429, 'throttled'],
    [503, 'unavailable'],
  ])('a bare %d is %s, never an absent object or an empty list', async (status, errorClass) => {
    link.answer(status, '', { retryAfter: 0 });
    await expect(get()).rejects.toMatchObject({ errorClass });
    await expect(client.list(CONFIG_MAPS, {}, NEVER)).rejects.toMatchObject({ errorClass });
    await expect(client.checkReady(NEVER)).rejects.toMatchObject({ errorClass });
  });

  test('refusal, reset and silence are network errors, and the client recovers', async () => {
    for (const fault of ['refuse', 'reset', 'drop'] as const) {
      await Promise.all([get(), get(), get()]);
      await Promise.resolve<unknown>(link[fault]());
      await expect(get({ timeoutMs: 300 })).rejects.toMatchObject({ errorClass: 'network' });
      await link.heal();
      expect(await get()).toBeUndefined();
    }
  });

  test('a request ends with the reason of its signal', async () => {
    link.hold();
    const caller = new AbortController();
    const pending = client.get(CONFIG_MAPS, key('none'), caller.signal);
    await env.eventually(() => link.requests.length === 1);
    caller.abort(new Error('enough'));
    await expect(pending).rejects.toThrow('enough');
  });

  test('Retry-After is obeyed, and each attempt is reported', async () => {
    const outcomes: RequestOutcome[] = [];
    client = clientFor(link.kubeconfig(), { onRequest: (outcome) => outcomes.push(outcome) });
    link.answer(429, () => link.requests.length === 1, { retryAfter: 1 });
    await client.list(CONFIG_MAPS, {}, NEVER);
    expect(link.requests[1]!.time - link.requests[0]!.time).toBeGreaterThanOrEqual(995);
    expect(outcomes).toMatchObject([
      { verb: 'list', result: 'throttled' },
      { verb: 'list', result: 'ok' },
    ]);
  });

  test('missing permissions are named', async () => {
    const rules = [{ apiGroups: [''], resources: ['services'], verbs: ['list', 'patch'] }];
    client = clientFor(link.kubeconfig(await plane.user('reader', rules)));
    const wanted = [
      { ...SERVICES, verb: 'list' },
      { ...SERVICES, verb: 'patch', subresource: 'status', namespace: 'shop' },
    ] as const;
    await env.eventually(async () => {
      const missing = await missingPermissions(client, wanted, NEVER);
      expect(missing.map(describePermission)).toEqual(['patch services/status in namespace shop']);
    });
  });
});

describe('the rate limit', () => {
  const create = (name: string, options = {}) =>
    client.create(CONFIG_MAPS, { metadata: key(name) }, NEVER, options);

  test('holds writes back, but neither reads nor urgent calls', async () => {
    const clock = manualClock();
    const limits = { perSecond: 1, burst: 1, concurrent: 1 };
    client = clientFor(link.kubeconfig(), { clock, limits });
    await create('first');
    const held = create('held');
    await create('urgent', { urgent: true });
    expect(await client.get(CONFIG_MAPS, key('held'), NEVER)).toBeUndefined();
    clock.advance(1000);
    expect((await held).metadata.name).toBe('held');
  });

  test('lets 1,000 writes through in two seconds of its clock', async () => {
    const clock = manualClock();
    client = clientFor(link.kubeconfig(), { clock });
    link.answer(503);
    const writes = (count: number) =>
      Promise.allSettled(Array.from({ length: count }, () => create('many')));
    await writes(500);
    clock.advance(2000);
    await writes(500);
    expect(link.requests).toHaveLength(1000);
  });
});
