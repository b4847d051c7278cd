import { readFileSync } from 'node:fs';
import { inRepository } from '@holdfast/envtest';
import { run, setting } from '../../src/index.ts';

const END_OF_BLOCK = '<end of block>';

/** A reader is slower than a change is. A script must wait for it, if the block is only a request. */
const waitFor = (commands, shown) =>
  /^shop .*\n$/.test(commands)
    ? `for _ in {1..100}; do [[ $(${commands}) == '${shown}' ]] && break; sleep 0.2; done\n`
    : '';

test('the tutorial works as typed, and prints what it shows', async () => {
  const page = readFileSync(inRepository('docs/tutorial.md'), 'utf8');
  // The first block builds the image and installs the command, which these tests have done already.
  const [, ...blocks] = page.matchAll(/```sh\n(.*?)```\n(?:\n```text\n(.*?)\n```)?/gs);
  const [repository, tag] = setting('E2E_IMAGE').split(/:(?=[^:]*$)/);
  const script = [
    `exec 2>&1; REPOSITORY=${repository} TAG=${tag}`,
    'holdfast() { node dist/holdfast.js "$@"; }',
    ...blocks.map(
      ([, commands, shown]) => `${waitFor(commands, shown)}${commands}echo "${END_OF_BLOCK} $?"`,
    ),
  ];
  const output = await run(['bash', '-c', script.join('\n')], { cwd: inRepository('.') });

  const results = [...output.matchAll(new RegExp(`(.*?)${END_OF_BLOCK} (\\d+)\n`, 'gs'))];
  expect(results.map(([, printed, code]) => ({ printed, code }))).toEqual(
    blocks.map(([, commands, shown = '']) => ({
      printed: expect.stringContaining(shown),
      code: commands.includes('holdfast check') ? '1' : '0',
    })),
  );
});
