import { once } from 'node:events';
import type { TLSSocket } from 'node:tls';
import * as env from '@holdfast/envtest';
import { authority, backend, https, removed, route, tls } from './entries.ts';
import { startDataPlane, type Fixture } from './fixture.ts';

env.useCleanUp();

let proxy: Fixture;
let web: env.Backend;
let cas: Record<'red' | 'blue', env.Certificate>;
let clients: Record<'red' | 'blue' | 'nobody', object>;

const validating = (key: string, mode: 'required' | 'optional' = 'required') => ({
  clientValidation: { authority: key, mode },
});

const site = () => [
  authority('red', cas.red),
  authority('blue', cas.blue),
  backend('web', [web]),
  route('**', 'web'),
];

/** The clients that get an answer from the backend. */
async function admitted(url: string, at = proxy) {
  const names = [];
  for (const [name, pair] of Object.entries(clients)) {
    if ((await at.answer(url, { tls: pair }).catch(String)) === 'web') names.push(name);
  }
  return names;
}

beforeAll(async () => {
  web = await env.startBackend('web');
  cas = { red: env.makeCa('red'), blue: env.makeCa('blue') };
  const client = (issuer: env.Certificate) => env.makeCertificate('client.test', { issuer });
  clients = { red: client(cas.red), blue: client(cas.blue), nobody: {} };
  proxy = await startDataPlane([
    ...site(),
    https('**', [], { port: 8443, ...validating('blue') }),
    https('**'),
    https('**.red.test', [], validating('red')),
    https('blue.red.test', [], validating('blue')),
    https('lenient.test', [], validating('red', 'optional')),
    tls('stream.test', 'stream', { certificates: [], ...validating('red') }),
    backend('stream', [web], { protocol: 'tcp' }),
  ]);
});

test.each([
  ['https://any.test:8443/', ['blue']],
  ['https://a.red.test/', ['red']],
  ['https://deep.down.red.test/', ['red']],
  ['https://blue.red.test/', ['blue']],
  ['https://stream.test/', ['red']],
  ['https://lenient.test/', ['red', 'blue', 'nobody']],
  ['https://open.test/', ['red', 'blue', 'nobody']],
])('%s admits %j', async (url, names) => {
  expect(await admitted(url)).toEqual(names);
});

test("another listener's SNI does not open a host that validates", async () => {
  for (const servername of ['open.test', 'a.red.test', '']) {
    expect(
      await proxy.answer('https://blue.red.test/', { tls: { ...clients.red, servername } }),
    ).toBe(421);
  }
});

test.each(['TLSv1.2', 'TLSv1.3'] as const)(
  'a %s session resumes only where it was made',
  async (maxVersion) => {
    const socket = await env.connect({
      ...proxy.target('https://a.red.test/'),
      tls: { ...clients.red, maxVersion },
    });
    socket.write('GET / HTTP/1.1\r\nhost: a.red.test\r\n\r\n');
    await once(socket, 'data');
    const tls = { session: (socket as TLSSocket).getSession(), maxVersion };
    socket.destroy();
    expect(await proxy.answer('https://a.red.test/', { tls })).toBe('web');
    await expect(proxy.request('https://blue.red.test/', { tls })).rejects.toThrow();
    await expect(proxy.request('https://a.red.test:8443/', { tls })).rejects.toThrow();
  },
);

test('a changed authority takes effect, and one that breaks or goes admits nobody', async () => {
  const at = await startDataPlane([...site(), https('**', [], validating('red'))]);
  await at.apply(authority('red', cas.blue, cas.red));
  expect(await admitted('https://a.test/', at)).toEqual(['red', 'blue']);
  await at.apply(authority('red', cas.blue));
  expect(await admitted('https://a.test/', at)).toEqual(['blue']);

  for (const change of [authority('red', { cert: 'junk' }), removed('authorities', 'red')]) {
    await at.apply(change);
    expect(await admitted('https://a.test/', at)).toEqual([]);
    expect(at.refused()).toContainEqual({
      table: 'listeners',
      key: '443/**',
      reason: expect.stringContaining('authority'),
    });
  }
  await at.apply(authority('red', cas.red));
  expect(await admitted('https://a.test/', at)).toEqual(['red']);
  expect(at.refused()).toEqual([]);
});

test('a bundle that is larger than the runtime buffer takes effect, and is not taken for drift', async () => {
  const at = await startDataPlane([...site(), https('**', [], validating('red'))], { tickMs: 5 });
  const others = Array.from({ length: 32 }, (_, index) => env.makeCa(`other ${index}`));
  await at.apply(authority('red', ...others, cas.blue));
  expect(await admitted('https://a.test/', at)).toEqual(['blue']);
  await env.consistently(async () => (await at.count('drift_repairs')) === 0);
  expect(await at.count('reloads')).toBe(1);
});
