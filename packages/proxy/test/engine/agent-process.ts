import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Change } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { createLogger } from '@holdfast/telemetry';
import { Master } from '../../src/haproxy/process/master.ts';
import { freePortMap } from './fixture.ts';

const SCRIPT = fileURLToPath(new URL('mortal-agent.ts', import.meta.url));

/** Applies each round of changes in a process of its own, which `launcher` may wrap. */
export async function startAgentProcess(
  rounds: Change[][],
  launcher: [string, ...string[]] = ['env'],
) {
  const stateDir = env.scratchDirectory('plane');
  const portMap = await freePortMap();
  const orders = join(stateDir, 'orders.json');
  writeFileSync(orders, JSON.stringify({ stateDir, ports: [...portMap], rounds }));
  const logger = createLogger({ level: 'error', format: 'text', stream: process.stderr });
  env.onCleanUp(() => new Master(join(stateDir, 'haproxy'), logger).stop(0));
  const agent = new env.Child('agent', [
    ...launcher,
    process.execPath,
    '--import',
    'tsx',
    SCRIPT,
    orders,
  ]);
  await env.eventually(() => agent.lines.includes('live'));
  return { agent, place: { stateDir, portMap }, port: (port: number) => portMap.get(port)! };
}
