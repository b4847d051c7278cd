import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { inRepository, useCleanUp } from '@holdfast/envtest';
import { folderWith, holdfast } from './command.ts';

useCleanUp();

const contexts = ['arn:aws:prod', 'kind', '$(touch pwned)'].map((name) => ({
  name,
  context: { cluster: 'one' },
}));

/** Calls the function that the script registers, as bash does on Tab at the end of `line`. */
async function offered(line: string) {
  const script = `
    holdfast() { "$NODE" "$HOLDFAST" "$@"; }
    source <(holdfast completion bash)
    read -r _ _ _ _ completer _ < <(complete -p holdfast)
    COMP_LINE=$1 COMP_POINT=\${#1}
    "$completer" holdfast "\${1##*[ =:]}"
    printf '%s\\n' "\${COMPREPLY[@]}"`;
  const { stdout } = await promisify(execFile)('bash', ['--norc', '-c', script, 'bash', line], {
    cwd: folderWith({ config: JSON.stringify({ apiVersion: 'v1', contexts }) }),
    env: {
      NODE: process.execPath,
      HOLDFAST: inRepository('dist/holdfast.js'),
      KUBECONFIG: 'missing',
      HOME: '.',
    },
  });
  return stdout.split('\n').filter(Boolean);
}

test.each([
  ['holdfast c', ['check', 'completion']],
  ['holdfast _', []],
  ['holdfast explain --all', ['--allow-external-name', '--all-namespaces']],
  ['holdfast check -o ', ['text', 'json']],
  ['holdfast manager --sync-mode=p', ['poll']],
  ['holdfast completion ', ['bash', 'zsh', 'fish']],
  [
    'holdfast status --kubeconfig config --context ',
    ['arn:aws:prod', 'kind', '\\$\\(touch\\ pwned\\)'],
  ],
  ['holdfast wait --kubeconfig=config --context=arn:a', ['aws:prod']],
  ['holdfast wait --kubeconfig ~/config --context k', ['kind']],
  ['holdfast wait --kubeconfig "$HOME/config" --context k', ['kind']],
  ['holdfast status --context ', []],
  // With no word of ours, bash offers files.
  ['holdfast check -f ', []],
])('bash completes "%s" with %j', async (line, words) => {
  expect(await offered(line)).toEqual(words);
});

test('an unknown shell is bad usage', async () => {
  expect(await holdfast(['completion', 'csh'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('bash, zsh, fish'),
  });
});
