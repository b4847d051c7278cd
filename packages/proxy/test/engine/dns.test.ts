import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as env from '@holdfast/envtest';
import { startAgentProcess } from './agent-process.ts';
import { backend, http, route, udp } from './entries.ts';

env.useCleanUp();

test('a DNS name is followed as it moves, and its addresses outlast DNS and the agent', async () => {
  const a = await env.startBackend('a');
  const b = await env.startBackend('b', { family: 'IPv6' });
  const datagrams = await env.startUdpBackend('datagrams');
  // The agent gets a hosts file of its own, and for other names a resolver that is down.
  const etc = env.scratchDirectory('etc');
  const resolveTo = (line: string) =>
    writeFileSync(join(etc, 'hosts'), line && `${line}${datagrams.address} udp.test\n`);
  writeFileSync(join(etc, 'resolv.conf'), 'nameserver 127.0.0.1\n');
  resolveTo(`${a.address} service.test\n`);
  const mounts = ['hosts', 'resolv.conf'].map((name) => `mount --bind ${etc}/${name} /etc/${name}`);
  const changes = [
    http(),
    backend('named', [{ ...a, address: 'service.test' }]),
    route('web.test', 'named'),
    backend('udp', [{ ...datagrams, address: 'udp.test' }], { protocol: 'udp' }),
    udp(9000, 'udp'),
  ];
  const { agent, port, place } = await startAgentProcess(
    [changes],
    ['unshare', '--mount', 'sh', '-ec', `${mounts.join('; ')}; exec "$@"`, 'sh'],
  );
  env.onCleanUp(() => env.relayPids(place.stateDir).forEach((pid) => process.kill(pid)));
  const answer = async () => (await env.request({ port: port(80), host: 'web.test' })).backend;
  await env.eventually(async () => (await answer()) === 'a');

  resolveTo(`${b.address} service.test\n`);
  await env.eventually(async () => (await answer()) === 'b');

  const flow = await env.UdpClient.open(port(9000));
  const first = await env.eventually(() => flow.ask('ping', 200));

  resolveTo('');
  await env.eventually(() => agent.log.includes('EAI_AGAIN'));
  expect(await answer()).toBe('b');
  await agent.restart();
  await env.eventually(() => agent.lines.filter((line) => line === 'live').length === 2);
  await env.consistently(async () => (await answer()) === 'b');
  expect(await flow.ask()).toEqual(first);

  resolveTo(`${a.address} service.test\n`);
  await env.eventually(async () => (await answer()) === 'a');
});
