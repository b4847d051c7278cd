import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDirectory, useCleanUp } from '@holdfast/envtest';
import { cpuLimit, defaultThreads } from '../src/commands/container.ts';
import { resources } from '../src/commands/haproxy-flags.ts';

useCleanUp();

const version1 = (quota: number) => ({
  'cpu/cpu.cfs_quota_us': `${quota}\n`,
  'cpu/cpu.cfs_period_us': '100000\n',
});

test.each([
  [{ 'cpu.max': '50000 100000\n' }, 1],
  [{ 'cpu.max': '750000 100000\n' }, 8],
  [{ 'cpu.max': '6400000 100000\n' }, 32],
  [{ 'cpu.max': 'max 100000\n' }, 4],
  [version1(200_000), 2],
  [version1(-1), 4],
  [{}, 4],
])('threads follow the CPU limit %j on 32 cores', (files, threads) => {
  const cgroup = scratchDirectory('cgroup');
  mkdirSync(join(cgroup, 'cpu'));
  for (const [name, text] of Object.entries<string>(files)) writeFileSync(join(cgroup, name), text);
  expect(defaultThreads(32, cpuLimit(cgroup))).toBe(threads);
});

test('flags win over the limits', () => {
  const flags = { threads: 63, maxConnections: 500 };
  expect(resources({ ...flags, portMap: [] })).toMatchObject(flags);
});
