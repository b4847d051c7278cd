import * as env from '../../src/index.ts';

env.useCleanUp();

let stack, api, proxy, web;
beforeAll(async () => {
  stack = await env.startStack();
  ({ api, proxy } = stack);
  web = await env.startBackend('web');
  await api.apply(
    env.serviceFor('web', web),
    env.serviceFor('tenant', await env.startBackend('tenant')),
    env.ingress('good', { host: 'good.test', path: '/app', service: 'web' }),
  );
  await proxy.serves('good.test/app', 'web');
});

const told = (name, text) =>
  env.eventually(async () => expect((await api.events(name)).join('\n')).toContain(text));

describe('a backend that cannot be used', () => {
  const external = { spec: { type: 'ExternalName', externalName: 'localhost' } };

  test.each([
    ['no-service', () => [], '.name'],
    ['no-port', (name) => env.serviceFor(name, web, { port: 81 }), '.port'],
    ['no-endpoints', (name) => [env.service(name)], ''],
    ['external-name', (name) => [env.service(name, external)], ''],
  ])(
    '%s gives 503 on its path alone, names the field, and can be put right',
    async (name, objects, field) => {
      const host = `${name}.test`;
      await api.apply(
        objects(name),
        env.ingress(name, [
          { host, service: 'web' },
          { host, path: '/broken', service: name },
        ]),
      );
      await proxy.serves(`${host}/broken`, 503);
      await proxy.serves(host, 'web');
      await told(name, `spec.rules[1].http.paths[0].backend.service${field}`);

      await api.delete(`Service/${name}`);
      await api.apply(env.serviceFor(name, web));
      await proxy.serves(`${host}/broken`, 'web');
    },
  );
});

test.each(['good.test/app', 'good.test app', 'good.test:http', 'me@good.test', ''])(
  'the Host "%s" gives 400',
  async (host) => {
    const bytes = `GET / HTTP/1.1\r\nHost: ${host}\r\nConnection: close\r\n\r\n`;
    expect(await env.sendRaw({ port: proxy.port() }, bytes)).toMatch(/^HTTP\/1.1 400 /);
  },
);

describe('text that means something to HAProxy', () => {
  const TEXTS = [
    'a b',
    'a\nb',
    'a\r\nb',
    'a\tb',
    'a"b',
    "a'b",
    'a#b',
    'a;b',
    'a\\',
    'a$b',
    '${HOME}',
    '%[src]',
    'a<<',
    ']]',
    'é',
    '\0',
    'x'.repeat(40_000),
  ];
  const tenants = TEXTS.map((text, i) => ({ text, name: `tenant-${i}`, host: `tenant-${i}.test` }));

  /** The path is served as the literal text that it is, or else its Ingress is told why not. */
  async function isTextOrRefused({ text, name, host }) {
    await proxy.serves(`${host}/plain`, 'web');
    expect((await proxy.request(`${host}/a`)).backend).toBeUndefined();
    await env.eventually(async () => {
      if ((await api.events(name)).join().includes('spec.rules[0].http.paths[0].path')) return true;
      const sendable = text.replace(/[^!-~]/g, encodeURIComponent);
      const asBrowsersSend = sendable.replace(/["<>`{}]/g, encodeURIComponent);
      for (const path of [sendable, asBrowsersSend])
        expect((await proxy.request(`${host}/${path}`)).backend).toBe('tenant');
    });
  }

  test('stays text in paths and annotations, and hurts nobody else', async () => {
    const processes = proxy.haproxyPids();
    const traffic = env.startTraffic(proxy.target('good.test/app'));
    for (const { text, name, host } of tenants) {
      const rules = [
        { host, path: `/${text}`, pathType: 'ImplementationSpecific', service: 'tenant' },
        { host, path: '/plain', service: 'web' },
      ];
      await api.apply(env.ingress(name, rules, { annotations: { 'example.com/note': text } }));
    }
    for (const tenant of tenants) await isTextOrRefused(tenant);
    expect((await traffic.stop()).failures).toEqual([]);
    expect(proxy.haproxyPids()).toEqual(processes);
  });

  test('does not stop a cold start either', async () => {
    await stack.manager.stop();
    proxy = await env.startProxy();
    await stack.startManager({ proxies: { [env.INGRESS_FLEET]: proxy } });
    await proxy.serves('good.test/app', 'web');
    for (const tenant of tenants) await isTextOrRefused(tenant);
  });
});
