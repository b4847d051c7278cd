import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import {
  certificates,
  encode,
} from '../../../packages/manager/src/provisioning/stored-authority.ts';
import { commonName } from '../../../packages/manager/src/provisioning/validity.ts';
import * as env from '../../src/index.ts';
import { startProvisioning } from './fixture.ts';

env.useCleanUp();

const route = (name, gateway) =>
  env.httpRoute(name, { gateway, host: `${name}.test`, service: 'web' });
const expiry = ({ tlsDir }) =>
  Date.parse(new X509Certificate(readFileSync(`${tlsDir}/tls.crt`)).validTo);

async function start(...args: string[]) {
  const cluster = await startProvisioning(...args);
  await cluster.api.apply(env.serviceFor('web', await env.startBackend('web')));
  await cluster.api.apply(env.gateway('ours'), env.gateway('theirs'), route('shop', 'ours'));
  return cluster;
}

test("one fleet's credentials neither configure another fleet nor receive its config", async () => {
  const { api, manager, runPod } = await start();
  const ours = await runPod('ours');
  await ours.agent.serves('shop.test', 'web');

  const impostor = await runPod('ours', { credentialsOf: 'theirs' });
  await env.eventually(async () =>
    (await api.events('ours')).some((line) => /^ProxyUnreachable: .*altnames/.test(line)),
  );
  expect(await manager.metric('holdfast_proxies', { state: 'unreachable' })).toBe(1);
  expect((await impostor.agent.probe('/readyz')).status).toBe(503);

  const [cert, key] = ['tls.crt', 'tls.key'].map((name) =>
    readFileSync(`${impostor.tlsDir}/${name}`),
  );
  const call = env.request({
    address: ours.address,
    port: 9901,
    path: '/v1/state',
    tls: { cert, key },
  });
  await expect(call).rejects.toThrow(/reset|hang up|alert/i);

  // The CA outlives the leader that made it.
  await manager.stop();
  await manager.restart();
  await api.apply(route('blog', 'ours'));
  await ours.agent.serves('blog.test', 'web');
});

test('an expired certificate stops no traffic, and its renewal needs no restart', async () => {
  const { api, manager, runPod } = await start('--admin-certificate-lifetime', '15s');
  const pod = await runPod('ours');
  await env.eventually(async () => {
    await pod.mountSecret();
    return (await pod.agent.probe('/readyz')).status === 200;
  });
  const traffic = env.startTraffic(pod.agent.target('shop.test'));

  await env.eventually(() => Date.now() > expiry(pod) + 1000);
  await manager.stop();
  await manager.restart();
  await env.eventually(
    async () => (await manager.metric('holdfast_proxies', { state: 'unreachable' })) === 1,
  );
  expect((await pod.agent.probe('/readyz')).status).toBe(200);

  await api.apply(route('blog', 'ours'));
  await env.eventually(async () => {
    await pod.mountSecret();
    return (await pod.agent.request('blog.test')).backend === 'web';
  });
  expect((await traffic.stop()).failures).toEqual([]);
});

test('a certificate from a clock that was ahead is replaced', async () => {
  const { api, madeFor } = await start();
  const textOf = ({ data }, name) => Buffer.from(data[name], 'base64').toString();
  const secret = await madeFor('ours', 'Secret');
  const stored = await api.get(`Secret/${env.NAMESPACE}/holdfast-ca`);
  const authority = { cert: textOf(stored, 'tls.crt'), key: textOf(stored, 'tls.key') };
  const name = commonName({ cert: textOf(secret, 'tls.crt'), key: '' })!;
  const validity = { now: Date.now() + 70 * 86_400_000, lifetimeMs: 90 * 86_400_000 };
  // Jest would load the library of certificates before the polyfill that it needs.
  createRequire(env.inRepository('packages/manager/package.json'))('reflect-metadata');
  const { issue } = await certificates();
  const early = await issue(authority, 'serverAuth', name, validity);
  await api.patch(secret, { data: encode(authority, early) });
  await env.eventually(async () => {
    const { validFrom } = new X509Certificate(textOf(await api.get(secret), 'tls.crt'));
    expect(Date.parse(validFrom)).toBeLessThan(Date.now());
  });
});
