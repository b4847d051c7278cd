import { once } from 'node:events';
import { renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { Agent } from 'node:https';
import { connect, type Socket } from 'node:net';
import { ADMIN_PATHS } from '@holdfast/config';
import {
  eventually,
  freePort,
  makeCa,
  makeCertificate,
  request,
  scratchDirectory,
  startProxy,
  useCleanUp,
} from '@holdfast/envtest';
import { AdminClient, LISTENER, responding } from './admin-client.ts';

useCleanUp();

const MANAGER = 'manager.holdfast.internal';
const FLEET = 'edge.fleet.holdfast.internal';
const issuer = makeCa();
const manager = makeCertificate(MANAGER, { issuer });
const fleet = makeCertificate(FLEET, { issuer });

let proxy;
let port;
let mounted;

/** Swaps all three files at once behind a symlink, as the kubelet does. */
function mount(ca, { cert, key }) {
  const directory = scratchDirectory('secret');
  const files = { 'ca.crt': ca.cert, 'tls.crt': cert, 'tls.key': key };
  for (const [name, text] of Object.entries(files)) writeFileSync(`${directory}/${name}`, text);
  symlinkSync(directory, `${mounted}.next`);
  renameSync(`${mounted}.next`, mounted);
}

const getState = (tls, extras = {}) =>
  request({ port, host: FLEET, path: ADMIN_PATHS.state, tls, ...extras });
const presents = (certificate, client = manager) =>
  eventually(
    async () => (await getState(client)).certificate?.fingerprint256 === certificate.fingerprint,
  );

/** The same protocol over TCP. */
class TlsClient extends AdminClient {
  override async send(path, body?) {
    const reply = await getState(manager, {
      path,
      method: body === undefined ? 'GET' : 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    return { status: reply.status, body: JSON.parse(reply.body) };
  }
}

beforeAll(async () => {
  port = await freePort();
  mounted = `${scratchDirectory('mount')}/admin`;
  mount(issuer, fleet);
  proxy = await startProxy({ args: ['--admin', `:${port}`, '--admin-tls-dir', mounted] });
  const client = await new TlsClient(proxy).claim();
  await client.snapshot([LISTENER, responding('a.test', 201)]);
});
beforeEach(async () => {
  mount(issuer, fleet);
  await presents(fleet);
});

test.each(['10.99.0.1', '::1'])('admits the manager on %s', async (address) => {
  expect((await getState({ ...manager, ca: issuer.cert }, { address })).status).toBe(200);
});

test.each([
  ['no certificate', () => ({})],
  ["another fleet's certificate", () => makeCertificate('b.fleet.holdfast.internal', { issuer })],
  ['a wildcard', () => makeCertificate('*.holdfast.internal', { issuer })],
  ["another CA's manager", () => makeCertificate(MANAGER, { issuer: makeCa() })],
  ['an expired certificate', () => makeCertificate(MANAGER, { issuer, days: -1 })],
])('turns away a client with %s', async (_, credentials) => {
  const refusals = () => proxy.metric('holdfast_proxy_admin_handshake_failures_total');
  const before = await refusals();
  await expect(getState(credentials())).rejects.toThrow();
  await eventually(async () => (await refusals()) > before);
});

test('presents a renewed certificate without a restart, and reports its expiry', async () => {
  const renewed = makeCertificate(FLEET, { issuer, days: 90 });
  mount(issuer, renewed);
  await presents(renewed);
  const name = 'holdfast_proxy_admin_certificate_expiry_timestamp_seconds';
  const expiry = await proxy.metric(name, { file: 'tls.crt' });
  expect((expiry - Date.now() / 1000) / 86_400).toBeCloseTo(90, 1);
});

test('a new CA ends the connections that the old one admitted', async () => {
  const agent = new Agent({ keepAlive: true });
  expect((await getState(manager, { agent })).status).toBe(200);
  const next = makeCa();
  const renewed = makeCertificate(FLEET, { issuer: next });
  mount(next, renewed);
  await presents(renewed, makeCertificate(MANAGER, { issuer: next }));
  await expect(getState(manager, { agent })).rejects.toThrow();
});

test('keeps its credentials when the new ones do not belong together', async () => {
  mount(issuer, { cert: makeCertificate(FLEET, { issuer }).cert, key: manager.key });
  await eventually(() => proxy.log.includes('keeping the previous ones'));
  expect((await getState(manager)).certificate?.fingerprint256).toBe(fleet.fingerprint);
});

test.each([
  ['expired', () => makeCertificate(FLEET, { issuer, days: -1 })],
  ['junk', () => ({ cert: 'junk', key: 'junk' })],
])('starts and serves traffic when its certificate is %s', async (_, credentials) => {
  await eventually(async () => (await proxy.metric('holdfast_proxy_state_saved')) === 1);
  mount(issuer, credentials());
  await proxy.kill();
  await proxy.killHaproxy();
  await proxy.restart();
  await proxy.until('/readyz');
  expect((await proxy.request('a.test')).status).toBe(201);
  await expect(getState({ ...manager, ca: issuer.cert })).rejects.toThrow();
  mount(issuer, fleet);
  await presents(fleet);
});

test("an address's idle connections are bounded, and close none of another's", async () => {
  const open = async (localAddress: string) => {
    const socket = connect({ port, host: '127.0.0.1', localAddress }).on('error', () => undefined);
    await once(socket.resume(), 'connect');
    return socket;
  };
  const slow = await open('127.0.0.8');
  const idle: Socket[] = [];
  while (idle.length < 200) idle.push(await open('127.0.0.9'));
  await eventually(() => idle.filter(({ closed }) => !closed).length === 63);
  expect(slow.closed).toBe(false);
  expect((await getState(manager)).status).toBe(200);
  for (const socket of [slow, ...idle]) socket.destroy();
});
