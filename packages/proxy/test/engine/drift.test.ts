import * as env from '@holdfast/envtest';
import { backend, certificate, http, https, removed, route } from './entries.ts';
import { FAST_TICKS, startDataPlane, type Fixture } from './fixture.ts';

env.useCleanUp();

let proxy: Fixture;
let web: env.Backend;
let stranger: env.Backend;
let pair: env.Certificate;

const site = () => [
  ...[http(), https('**'), https('web.test', ['web']), certificate('web', pair)],
  ...[backend('web', [web]), route('web.test', 'web')],
];

beforeAll(async () => {
  web = await env.startBackend('web');
  stranger = await env.startBackend('stranger');
  pair = env.makeCertificate('web.test');
  proxy = await startDataPlane(site(), FAST_TICKS);
});

const serverOf = async (at: Fixture) =>
  (/ (http_\d+) \d+ (\S+)/.exec(await at.ask('show servers state')) ?? []).slice(1).join('/');
const LIST = 'tls/https_443.list';

test.each<[string, () => Promise<string> | string]>([
  ['a lost route', () => 'clear map maps/routing-paths.map'],
  ['a lost slot', () => 'clear map maps/slots.map'],
  [
    "a port's route table, with its copy",
    () =>
      'experimental-mode on; set var proc.table_80 str(x); clear map maps/routing-listeners.map',
  ],
  ['a disabled server', async () => `disable server ${await serverOf(proxy)}`],
  [
    'a server that nobody asked for',
    async () => {
      const name = (await serverOf(proxy)).replace(/\/.*/, '/stray');
      return `add server ${name} ${stranger.address}:${stranger.port}; enable server ${name}`;
    },
  ],
  [
    'a lost certificate',
    async () =>
      `del ssl crt-list ${LIST} ${/(\S+) web.test/.exec(await proxy.ask(`show ssl crt-list -n ${LIST}`))![1]}`,
  ],
])('%s is found, repaired and counted', async (_, tamper) => {
  const before = await proxy.count('drift_repairs');
  await proxy.ask(await tamper());
  await env.eventually(async () => (await proxy.count('drift_repairs')) > before);
  await env.eventually(async () => {
    for (let sent = 0; sent < 4; sent++) {
      const reply = await proxy.request('https://web.test/');
      expect([reply.backend, reply.certificate?.fingerprint256]).toEqual(['web', pair.fingerprint]);
    }
    const table = /value="(.+?)"/.exec(
      await proxy.ask('get map maps/routing-listeners.map 80'),
    )![1];
    // HAProxy 2.6 does not end this reply as it does others, so one more follows.
    expect(await proxy.ask('get var proc.table_80; show version')).toContain(`<${table}>`);
    expect((await proxy.ask('show servers state')).match(/ http_\d+ /g)).toHaveLength(1);
  });
  expect(await proxy.count('reloads')).toBe(0);
});

test('a port that moves to another route table leaves the old one at once', async () => {
  const own = await startDataPlane([...site(), backend('stranger', [stranger])]);
  const [table, key, listener] = http();
  const hosts = [{ table: 'other', pattern: 'web.test' }];
  const [, , moved] = route('web.test', 'stranger', { hosts });
  await own.apply(['routes', 'moved', moved]);
  expect(await own.answer('http://web.test/')).toBe('web');
  await own.apply([table, key, { ...listener, table: 'other' }]);
  expect(await own.answer('http://web.test/')).toBe('stranger');
  expect(await own.count('reloads')).toBe(0);
});

test('an HAProxy that has not drifted is left alone', async () => {
  const before = await proxy.count('drift_repairs');
  await env.consistently(async () => (await proxy.count('drift_repairs')) === before);
});

test('drift is found while other entries keep changing', async () => {
  const busy = await startDataPlane(site(), FAST_TICKS);
  await busy.ask(`disable server ${await serverOf(busy)}`);
  let round = 0;
  await env.eventually(async () => {
    const endpoint = ++round % 2 ? stranger : web;
    await busy.apply(backend('other', [endpoint]), route(`${round}.test`, 'other'));
    return (await busy.answer('http://web.test/')) === 'web';
  });
  await env.eventually(async () => (await busy.count('drift_repairs')) === 1);
});

test('a change that trips over drift repairs it first, and still goes live', async () => {
  const tripped = await startDataPlane(site());
  await tripped.ask('clear map maps/slots.map');
  await tripped.apply(
    backend('next', [stranger]),
    route('web.test', 'next'),
    removed('backends', 'web'),
  );
  expect(await tripped.answer('http://web.test/')).toBe('stranger');
  expect([await tripped.count('drift_repairs'), await tripped.count('reloads')]).toEqual([1, 0]);
});

test('a certificate update that was left half done does not block the next', async () => {
  const blocked = await startDataPlane(site());
  await blocked.ask(`set ssl cert tls/https_443.default.pem <<\n${pair.cert}${pair.key}`);
  const next = env.makeCertificate('web.test');
  await blocked.apply(certificate('web', next));
  expect((await blocked.request('https://web.test/')).certificate?.fingerprint256).toBe(
    next.fingerprint,
  );
  expect(await blocked.count('reloads')).toBe(0);
});

test('after a reload by hand, from stale files, the new worker is brought up to date', async () => {
  const reloaded = await startDataPlane(site(), FAST_TICKS);
  await reloaded.apply(backend('web', [stranger]));
  const { master, worker } = await reloaded.processes();
  process.kill(master, 'SIGUSR2');
  await env.eventually(async () => (await reloaded.processes()).worker > worker);
  await env.eventually(async () => (await reloaded.processes()).old.length === 0);
  await env.eventually(async () => (await reloaded.answer('http://web.test/')) === 'stranger');
});
