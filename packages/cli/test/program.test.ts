import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const directory = mkdtempSync(join(tmpdir(), 'holdfast-program-'));
const terminationLog = join(directory, 'termination-log');
afterAll(() => rmSync(directory, { recursive: true }));

/** Runs the built command as a kubelet would, with an empty file for its last words. */
function holdfast(args: string[], variables = {}) {
  writeFileSync(terminationLog, '');
  const { status, stdout, stderr } = spawnSync(process.execPath, ['dist/holdfast.js', ...args], {
    encoding: 'utf8',
    env: { HOME: directory, HOLDFAST_TERMINATION_LOG: terminationLog, ...variables },
  });
  return { status, stdout, stderr, lastWords: readFileSync(terminationLog, 'utf8') };
}

test('the version and the help end with 0, and leave no last words', () => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(holdfast(['--version'])).toMatchObject({ status: 0, stdout: `${version}\n` });
  expect(holdfast(['manager', '--help'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('HOLDFAST_SYNC_MODE'),
    lastWords: '',
  });
});

test.each([
  ['an unknown flag', ['manager', '--sink-mode=poll'], {}, '--sink-mode'],
  ['a bad variable', ['manager'], { HOLDFAST_SYNC_MODE: 'push' }, 'HOLDFAST_SYNC_MODE'],
  ['flags at odds', ['manager', '--renew-deadline=1m'], {}, '--lease-duration >'],
  ['having no cluster', ['manager'], {}, 'pass --kubeconfig'],
])('%s ends with 2, and says why in the termination message too', (_, args, variables, why) => {
  expect(holdfast(args, variables)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(why),
    lastWords: expect.stringContaining(why),
  });
});

test('any other failure ends with 1, and its cause', () => {
  const stateDir = join(terminationLog, 'state');
  const args = ['proxy', `--state-dir=${stateDir}`, `--admin=unix:${directory}/admin.sock`];
  expect(holdfast(args)).toMatchObject({
    status: 1,
    lastWords: expect.stringMatching(/^holdfast: cannot write to the state directory .*ENOTDIR/),
  });
});
