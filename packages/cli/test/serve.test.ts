import { once } from 'node:events';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import {
  freePort,
  gateway,
  gatewayClass,
  ingress,
  inRepository,
  keySet,
  makeSigner,
  object,
  request,
  service,
  startBackend,
  TOKEN_ISSUER,
  UdpClient,
  useCleanUp,
} from '@holdfast/envtest';
import { documents, folderWith, holdfast, says, startHoldfast } from './command.ts';
import { SHOP } from './shop.ts';

useCleanUp();

async function serve(...args: string[]) {
  const port = await freePort();
  const child = startHoldfast([
    'serve',
    '--threads=1',
    `--port-map=80=${port},443=${await freePort()}`,
    ...args,
  ]);
  expect(await says(child, 'Serving')).toContain(`http://localhost:${port}`);
  return {
    child,
    get: (host: string, path = '/', headers = {}) => request({ port, host, path, headers }),
  };
}

test('it serves the examples with nothing else, and takes HAProxy along when it stops', async () => {
  const { child, get } = await serve('-f', inRepository('examples'), '--echo');
  expect(JSON.parse((await get('shop.example.com', '/cart/1')).body)).toMatchObject({
    service: 'default/cart',
    path: '/cart/1',
  });
  expect(child.log).toContain('Not served: gateway/default/edge');
  expect(await child.stop()).toBe(0);
  await expect(get('shop.example.com')).rejects.toThrow('ECONNREFUSED');
});

test('--echo answers for a UDP port too', async () => {
  const rules = [{ backendRefs: [{ name: 'dns', port: 53 }] }];
  const manifests = documents(
    gatewayClass(),
    gateway('edge', [{ name: 'dns', protocol: 'UDP', port: 53 }]),
    service('dns', { spec: { ports: [{ port: 53, protocol: 'UDP' }] } }),
    object('UDPRoute', 'dns', { spec: { parentRefs: [{ name: 'edge' }], rules } }),
  );
  const [folder, port] = [folderWith({ 'dns.yaml': manifests }), await freePort()];
  const child = startHoldfast(['serve', '-f', folder, '--echo', `--port-map=53=${port}`]);
  expect(await says(child, 'Serving')).toContain(`udp://localhost:${port}`);
  const reply = await (await UdpClient.open(port)).ask('hello');
  expect(reply).toEqual({ service: 'default/dns', datagram: 'hello' });
  expect(await child.stop()).toBe(0);
});

test('it follows edits, and a broken one keeps the last good config', async () => {
  const folder = folderWith({ 'shop.yaml': SHOP });
  const save = (name: string, text: string) => {
    writeFileSync(join(folder, '.draft'), text);
    renameSync(join(folder, '.draft'), join(folder, name));
  };
  const { address, port } = await startBackend('mine');
  const { child, get } = await serve('-f', folder, `--endpoint=shop=${address}:${port}`);
  const statuses = (...hosts: string[]) =>
    Promise.all(hosts.map(async (host) => (await get(host)).status));
  expect((await get('shop.test')).backend).toBe('mine');

  const moved = SHOP.replace('shop.test', 'moved.test');
  save('shop.yaml', moved.replace('      http:', '     http:'));
  expect(await says(child, 'Keeping the last good config')).toContain('shop.yaml:22: ');
  save('shop.yaml', moved.replace('pathType', 'pathtype'));
  await says(child, 'Keeping the last good config', 2);
  expect(child.log).toMatch(/shop\.yaml:25: error.*\n.*\n.*Did you mean pathType/);
  expect(await statuses('shop.test', 'moved.test')).toEqual([200, 404]);

  save('shop.yaml', moved);
  await says(child, 'Serving', 2);
  save('extra.json', documents(ingress('extra', { host: 'extra.test', service: 'shop' })));
  await says(child, 'Serving', 3);
  expect(await statuses('shop.test', 'moved.test', 'extra.test')).toEqual([404, 200, 200]);
  rmSync(join(folder, 'extra.json'));
  await says(child, 'Serving', 4);
  expect(await statuses('extra.test')).toEqual([404]);
  await child.stop();
});

test('an edit that loses the FleetConfig keeps the last good config', async () => {
  const parametersRef = { group: 'holdfast.dev', kind: 'FleetConfig', name: 'own' };
  const edge = gateway('edge');
  const folder = folderWith({
    'edge.yaml': documents(gatewayClass(), {
      ...edge,
      spec: { ...(edge.spec as object), infrastructure: { parametersRef } },
    }),
    'own.yaml': documents(object('FleetConfig', 'own', { spec: { accessLog: true } })),
  });
  const { child } = await serve('-f', folder);
  rmSync(join(folder, 'own.yaml'));
  expect(await says(child, 'Keeping the last good config')).toContain('FleetConfig is missing');
  await child.stop();
});

test.each([
  [SHOP.replace('pathType', 'pathtype'), [], 'stdin:25: error'],
  [SHOP.split('---')[0], [], 'nothing to serve'],
  [SHOP, ['--endpoint=cart=127.0.0.1:3000'], 'Service default/cart is not in the input'],
])('it does not start on input that it cannot serve (%#)', async (input, flags, words) => {
  expect(await holdfast(['serve', '-f', '-', ...flags], { input })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(words),
  });
});

test('it names a port that is taken', async () => {
  const port = await freePort();
  const squatter = createServer().listen(port);
  await once(squatter, 'listening');
  const folder = folderWith({ 'shop.yaml': SHOP });
  const { code, stderr } = await holdfast([
    'serve',
    '-f',
    folder,
    `--port-map=80=${port},443=${await freePort()}`,
  ]);
  squatter.close();
  expect({ code, stderr }).toEqual({
    code: 1,
    stderr: expect.stringMatching(new RegExp(`${port}[^]*--port-map`)),
  });
});

test('it applies policies, whose mistakes check reports', async () => {
  const signer = await makeSigner();
  const providers = [{ issuer: TOKEN_ISSUER, jwks: { configMapRef: { name: 'keys' } } }];
  const targeting = (kind, target, spec) =>
    object(kind, 'shop', { spec: { targetRefs: [{ kind: target, name: 'shop' }], ...spec } });
  const policies = (keys) =>
    documents(
      targeting('RoutePolicy', 'Ingress', { jwt: { providers } }),
      targeting('BackendPolicy', 'Service', { balancing: 'LeastRequests' }),
      object('ConfigMap', 'keys', { data: { 'jwks.json': keys } }),
    );
  const folder = folderWith({
    'shop.yaml': SHOP,
    'policies.yaml': policies(`\ufeff${keySet(signer)}\r\n`),
  });
  const { get } = await serve('-f', folder, '--echo');
  expect((await get('shop.test')).status).toBe(401);
  expect(
    (await get('shop.test', '/', { authorization: `Bearer ${await signer.sign()}` })).status,
  ).toBe(200);

  writeFileSync(join(folder, 'policies.yaml'), policies('{}'));
  expect(await holdfast(['check', '-f', folder])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(
      /policies.yaml:1: error: RoutePolicy default.shop.*\n.*spec.jwt.providers\[0].jwks.configMapRef/,
    ),
  });
});
