// One fleet, under today's manager, whose proxies can read different things.
import * as env from '../../src/index.ts';
import { startRelay } from '../manager/old-protocol.ts';
import { basic, OFFICE, site } from '../nginx/sites.ts';

env.useCleanUp();

const release = env.releases().find(({ version }) => version === '0.1.0')!;
const withRelease = release.inHistory ? describe : describe.skip;

let controlPlane, api, manager;
beforeAll(async () => {
  ({ api } = controlPlane = await env.startControlPlane());
  await api.apply(
    env.ingressClass(),
    env.serviceFor('web', await env.startBackend('web')),
    env.secret('users', { auth: 'ann:{PLAIN}sesame\n' }),
    env.ingress('catch-all', { service: 'web' }),
  );
});

/** Applies the objects for this test alone, and starts a manager for these proxies. */
async function publish(objects, ...members) {
  await api.apply(objects);
  const proxies = { [env.INGRESS_FLEET]: members };
  manager = await env.startManager({ kubeconfig: controlPlane.kubeconfig(), proxies });
  env.onCleanUp(async () => {
    await manager.stop();
    for (const object of objects) await api.delete(object);
  });
  await manager.until('/leaderz');
}

const holdfast = (...args) =>
  env.runHoldfast([
    ...args,
    `--kubeconfig=${controlPlane.kubeconfig()}`,
    `--manager=127.0.0.1:${manager.healthPort}`,
  ]);
const saying = (code, words) => ({ code, output: expect.stringMatching(words) });
const eventsOn = (name) =>
  env.eventually(async () => {
    const events = (await api.events(name)).filter((event) => event.includes('ByProxy'));
    return events.length > 0 && events;
  });

test('a proxy without a protection closes the route, and one without a convenience serves it', async () => {
  const [current, limited] = await Promise.all([env.startProxy(), env.startProxy()]);
  const lacking = ['policies.access.basicAuth', 'policies.affinity'];
  const relay = await startRelay(limited, (message) => ({
    ...message,
    features: message.features?.filter((name) => !lacking.includes(name)),
  }));
  const login = site('login', { 'auth-type': 'basic', 'auth-secret': 'users' });
  await publish([login, site('sticky', { affinity: 'cookie' })], current, relay);

  const [closed, served, other] = await Promise.all(
    ['login', 'sticky', 'catch-all'].map((name) => holdfast('wait', `ingress/${name}`)),
  );
  expect(closed).toMatchObject(saying(1, /does not have policies.access.basicAuth/));
  expect(served).toMatchObject(saying(0, /live on 2 proxies.*does not have policies.affinity/));
  expect(other).toMatchObject(saying(0, /live on 2 proxies of [^,]*$/));

  const answers = async (proxy) => [
    (await proxy.request('login.test', basic('ann', 'sesame'))).status,
    (await proxy.request('sticky.test')).status,
    'set-cookie' in (await proxy.request('sticky.test')).headers,
  ];
  expect(await answers(current)).toEqual([200, 200, true]);
  expect(await answers(limited)).toEqual([503, 200, false]);
  expect(await eventsOn('login')).toContainEqual(expect.stringMatching(/^RefusedBy.*basicAuth/));
  expect(await eventsOn('sticky')).toEqual([expect.stringMatching(/^OmittedByProxy.*affinity/)]);
  expect(await holdfast('status')).toMatchObject(saying(0, /login.*basicAuth[^]*sticky.*affinity/));
});

withRelease('beside a proxy of release 0.1', () => {
  test('an allow-list of 4,096 ranges on 5,000 paths is one entry, and too large for 0.1', async () => {
    const [current, old] = await Promise.all([env.startProxy(), env.startProxy(release)]);
    const pushes = [];
    const relay = await startRelay(current, (message) => {
      if (message.changes) pushes.push(message.changes);
      return message;
    });
    const others = Array.from({ length: 4095 }, (_, n) => `172.16.${n >> 7}.${(n & 127) * 2}`);
    const allowing = (...ranges) =>
      env.nginxAnnotations({ 'allowlist-source-range': ranges.join() });
    const paths = Array.from({ length: 5000 }, (_, n) => ({
      host: 'big.test',
      path: `/${n}`,
      service: 'web',
    }));
    const big = env.ingress('big', paths, { annotations: allowing(...others, OFFICE.address) });
    const allow = (...ranges) => api.patch(big, { metadata: { annotations: allowing(...ranges) } });
    await publish([big], relay, old);

    await current.serves('big.test/4999', 403);
    await current.serves('big.test/4999', 'web', OFFICE);
    await old.serves('big.test/4999', 503, OFFICE);
    await old.serves('other.test', 'web');
    const tooLarge = /and 4999 more: .* would pass 32 MiB/;
    expect(await holdfast('wait', 'ingress/big')).toMatchObject(saying(1, tooLarge));
    expect(await eventsOn('big')).toEqual([expect.stringMatching(tooLarge)]);

    pushes.length = 0;
    await allow(...others, '127.0.0.1');
    await current.serves('big.test/0', 'web');
    await current.serves('big.test/4999', 403, OFFICE);
    expect(pushes.flat().map(([table]) => table)).toEqual(['policies']);

    await allow(OFFICE.address);
    await old.serves('big.test/4999', 'web', OFFICE);
    expect((await old.request('big.test/4999')).status).toBe(403);
    expect((await holdfast('wait', 'ingress/big')).code).toBe(0);
  });

  test("both proxies follow every slice of a large Service, and today's is sent only the one that changed", async () => {
    const [current, old] = await Promise.all([env.startProxy(), env.startProxy(release)]);
    const pushes = [];
    const relay = await startRelay(current, (message) => {
      if (message.changes) pushes.push(message.changes);
      return message;
    });
    const pods = await Promise.all(['a', 'b', 'c'].map((name) => env.startBackend(name)));
    // A slice's endpoints share a port. Those at which nothing listens are passed over by retries.
    const slice = (n, pod) => {
      const absent = Array.from({ length: 39 }, (_, id) => ({ address: `10.99.20${n}.${id}` }));
      return env.endpointSlice(
        'wide',
        [pod, ...absent.map((one) => ({ ...pod, ...one }))],
        `-${n}`,
      );
    };
    const wide = env.ingress('wide', { host: 'wide.test', service: 'wide' });
    await publish([env.service('wide'), slice(0, pods[0]), slice(1, pods[1]), wide], relay, old);
    const reaches = (name) =>
      Promise.all(
        [current, old].map((proxy) =>
          env.eventually(async () => {
            const replies = Array.from({ length: 40 }, () => proxy.request('wide.test'));
            return (await Promise.all(replies)).some(({ backend }) => backend === name);
          }),
        ),
      );
    await reaches('a');
    await reaches('b');

    pushes.length = 0;
    await api.apply(slice(1, pods[2]));
    await reaches('c');
    expect(pushes.flat().map(([table, , { endpoints }]) => [table, endpoints.length])).toEqual([
      ['endpointLists', 40],
    ]);
  });

  test('an agent that is rolled back closes what it cannot read, until it gets its own form', async () => {
    const current = await env.startProxy();
    const annotations = { 'allowlist-source-range': OFFICE.address, 'server-alias': 'alias.test' };
    await publish([site('office', annotations)], current);
    const statuses = (proxy) =>
      Promise.all(
        ['office.test', 'alias.test', 'other.test'].map(
          async (host) => (await proxy.request(host)).status,
        ),
      );
    const serves = (proxy, expected) =>
      env.eventually(async () => expect(await statuses(proxy)).toEqual(expected));
    await serves(current, [403, 403, 200]);

    await manager.stop();
    await current.stop();
    const old = await env.replaceProxy(current, release);
    await old.until('/readyz');
    expect(await statuses(old)).toEqual([503, 503, 200]);

    await publish([], old);
    await serves(old, [403, 403, 200]);
    expect(await old.metric('holdfast_proxy_refused_entries')).toBe(0);

    // The same link now finds an agent that reads shared entries.
    await old.stop();
    const upgraded = await env.replaceProxy(old);
    await env.eventually(() =>
      upgraded.metric('holdfast_proxy_config_entries', { table: 'hostLists' }),
    );
    await serves(upgraded, [403, 403, 200]);
  });
});
