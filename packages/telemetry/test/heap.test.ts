import { spawnSync } from 'node:child_process';

// In a process of its own, since the flags hold for all of it. V8's version tag covers its flags.
const SCRIPT = `
  import { mock } from 'node:test';
  import { cachedDataVersionTag } from 'node:v8';
  import { economiseHeapOnceReady, expectHeavyWork } from '${new URL('../src/heap.ts', import.meta.url).href}';
  mock.timers.enable({ apis: ['setInterval', 'setTimeout'] });
  const atStart = cachedDataVersionTag();
  const changedAfter = (seconds) => {
    for (let second = 0; second < seconds; second++) mock.timers.tick(1000);
    return cachedDataVersionTag() !== atStart;
  };
  let reason = 'starting';
  economiseHeapOnceReady(() => reason);
  const whileStarting = changedAfter(60);
  reason = undefined;
  const onceReady = [changedAfter(4), changedAfter(1)];
  const economical = cachedDataVersionTag();
  expectHeavyWork();
  const isEconomicalAfter = (seconds) => changedAfter(seconds) && cachedDataVersionTag() === economical;
  console.log(JSON.stringify([whileStarting, ...onceReady, isEconomicalAfter(2), isEconomicalAfter(1)]));
`;

test('V8 takes the flags, and only once the process has been Ready for a while and has no heavy work', () => {
  const args = ['--no-warnings', '--import=tsx', '--input-type=module', '--eval', SCRIPT];
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  expect({ stdout, stderr }).toEqual({ stdout: '[false,false,true,false,true]\n', stderr: '' });
});
