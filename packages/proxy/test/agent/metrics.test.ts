import { Agent } from 'node:http';
import {
  eventually,
  makeCertificate,
  openWebSocket,
  startBackend,
  startProxy,
  useCleanUp,
} from '@holdfast/envtest';
import { LabelledServices } from '../../src/metrics/service-labels.ts';
import { configure, forwarding } from './admin-client.ts';

useCleanUp();

let proxy;
let manager;
let backend;

async function start(...args) {
  backend = await startBackend('echo');
  proxy = await startProxy({ args });
  manager = await configure(proxy, ...forwarding('a.test', backend));
}

async function send(host, count, headers = {}) {
  const agent = new Agent({ keepAlive: true, maxSockets: 20 });
  await Promise.all(Array.from({ length: count }, () => proxy.request(host, { agent, headers })));
  agent.destroy();
}

const metric = (name, service, labels = {}) =>
  proxy.metric(`holdfast_proxy_${name}`, { service_name: service, ...labels });
const counts = (service, expected, code = '2xx') =>
  eventually(async () => expect(await metric('responses_total', service, { code })).toBe(expected));
const removal = (host) => ['routes', 'backends'].map((table) => [table, host, null]);

test('counts requests, status classes and open streams by Service', async () => {
  await start();
  await manager.delta(...forwarding('idle.test', backend));
  await send('a.test', 5);
  await send('a.test', 2, { 'x-echo-status': '500' });
  await counts('a.test', 5);
  await counts('a.test', 2, '5xx');
  expect(await metric('requests_total', 'a.test', { service_namespace: 'shop' })).toBe(7);
  expect(await metric('sent_bytes_total', 'a.test')).toBeGreaterThan(700);
  expect(await metric('requests_total', 'idle.test')).toBeUndefined();

  await openWebSocket(proxy.target('a.test'));
  await eventually(async () => (await metric('active_requests', 'a.test')) === 1);
});

test('loses no count to a reload, though nobody scraped before it', async () => {
  await start();
  await send('a.test', 5);
  const pids = proxy.haproxyPids();
  await manager.delta(['settings', 'fleet', { timeouts: { idle: 61_000 } }]);
  expect(proxy.haproxyPids()).not.toEqual(pids);
  await send('a.test', 3);
  await counts('a.test', 8);
});

test('credits no Service with what its slot counted for another', async () => {
  await start();
  const hosts = Array.from({ length: 100 }, (_, index) => `s${index}.test`);
  for (const host of hosts) {
    await manager.delta(...forwarding(host, backend));
    await send(host, 2);
    await manager.delta(...removal(host));
  }
  await eventually(async () => {
    const samples = (await proxy.metrics()).filter(({ name }) => name.endsWith('y_requests_total'));
    expect(Object.fromEntries(samples.map((s) => [s.labels.service_name, s.value]))).toEqual(
      Object.fromEntries(hosts.map((host) => [host, 2])),
    );
  });
});

test('starts from zero when a new agent adopts HAProxy', async () => {
  await start();
  await send('a.test', 5);
  await eventually(async () => (await proxy.metric('holdfast_proxy_state_saved')) === 1);
  await proxy.restart();
  await proxy.until('/readyz');
  await send('a.test', 2);
  await counts('a.test', 2);
});

test('sums the Services past the cap into one series', async () => {
  await start('--max-metric-series', '1');
  await manager.delta(...forwarding('b.test', backend), ...forwarding('c.test', backend));
  await send('a.test', 1);
  await counts('a.test', 1);
  await send('b.test', 2);
  await send('c.test', 3);
  await counts('(other)', 5);
});

test('a Service that has been gone for five minutes gives up its series', () => {
  const [kept, gone, late] = ['kept', 'gone', 'late'].map((name) => {
    return { kind: 'Service', namespace: 'shop', name };
  });
  const services = new LabelledServices(2);
  for (const source of [kept!, gone!]) services.labelsFor(source, 0);
  expect(services.retire([kept!], 299_000)).toEqual([]);
  expect(services.labelsFor(late!, 299_000).service_name).toBe('(other)');
  expect(services.retire([kept!], 301_000)).toMatchObject([{ service_name: 'gone' }]);
  expect(services.labelsFor(late!, 301_000).service_name).toBe('late');
});

test('times a sample of the responses, and counts each sample once', async () => {
  await start();
  await send('a.test', 400, { 'x-echo-delay': '30' });
  const sampled = await metric('sampled_response_seconds_count', 'a.test');
  // 40 are expected; chance leaves these bounds less than once in a billion runs.
  expect(sampled).toBeGreaterThan(5);
  expect(sampled).toBeLessThan(90);
  expect(await metric('sampled_response_seconds_count', 'a.test')).toBe(sampled);
  expect(await metric('sampled_response_seconds_bucket', 'a.test', { le: '0.025' })).toBe(0);
  expect(await metric('sampled_response_seconds_bucket', 'a.test', { le: '10' })).toBe(sampled);
});

test('answers with the last counts while HAProxy is frozen', async () => {
  await start();
  await send('a.test', 1);
  await counts('a.test', 1);
  for (const pid of proxy.haproxyPids()) process.kill(pid, 'SIGSTOP');
  expect(await metric('requests_total', 'a.test')).toBe(1);
});

test('reports the certificates that expire first, and follows renewals', async () => {
  await start('--max-metric-series', '2');
  const entry = (name, days) => {
    const { cert: chain, key: privateKey } = makeCertificate(name, { days });
    const source = { kind: 'Secret', namespace: 'shop', name };
    return ['certificates', name, { source, chain, privateKey }];
  };
  const daysLeft = async () =>
    (await proxy.metrics())
      .filter(({ name }) => name === 'holdfast_proxy_certificate_expiry_timestamp_seconds')
      .map(({ labels, value }) => [
        labels.secret,
        Math.round((value - Date.now() / 1000) / 86_400),
      ]);

  await manager.delta(entry('a', 30), entry('b', 10), entry('c', 20), ['certificates', 'junk', {}]);
  expect(await daysLeft()).toEqual([
    ['b', 10],
    ['c', 20],
  ]);
  await manager.delta(entry('b', 90), ['certificates', 'c', null]);
  expect(await daysLeft()).toEqual([
    ['a', 30],
    ['b', 90],
  ]);
});
