import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as env from '@holdfast/envtest';
import { startAgentProcess } from './agent-process.ts';
import { backend, http, route } from './entries.ts';

env.useCleanUp();

test('a DNS name is followed as it moves, and its addresses outlast DNS and the agent', async () => {
  const a = await env.startBackend('a');
  const b = await env.startBackend('b', { family: 'IPv6' });
  // The agent gets a hosts file of its own, and for other names a resolver that is down.
  const etc = env.scratchDirectory('etc');
  const resolveTo = (line: string) => writeFileSync(join(etc, 'hosts'), line);
  writeFileSync(join(etc, 'resolv.conf'), 'nameserver 127.0.0.1\n');
  resolveTo(`${a.address} service.test\n`);
  const mounts = ['hosts', 'resolv.conf'].map((name) => `mount --bind ${etc}/${name} /etc/${name}`);
  const changes = [
    http(),
    backend('named', [{ ...a, address: 'service.test' }]),
    route('web.test', 'named'),
  ];
  const { agent, port } = await startAgentProcess(
    [changes],
    ['unshare', '--mount', 'sh', '-ec', `${mounts.join('; ')}; exec "$@"`, 'sh'],
  );
  const answer = async () => (await env.request({ port: port(80), host: 'web.test' })).backend;
  await env.eventually(async () => (await answer()) === 'a');

  resolveTo(`${b.address} service.test\n`);
  await env.eventually(async () => (await answer()) === 'b');

  resolveTo('');
  await env.eventually(() => agent.log.includes('EAI_AGAIN'));
  expect(await answer()).toBe('b');
  await agent.restart();
  await env.eventually(() => agent.lines.filter((line) => line === 'live').length === 2);
  await env.consistently(async () => (await answer()) === 'b');

  resolveTo(`${a.address} service.test\n`);
  await env.eventually(async () => (await answer()) === 'a');
});
