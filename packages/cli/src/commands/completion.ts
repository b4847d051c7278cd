import { Argument } from 'commander';
import { candidates } from '../completion/candidates.ts';
import { SCRIPTS } from '../completion/scripts.ts';
import { printable, write } from '../output.ts';
import { declare } from './shared-flags.ts';
import type { Register } from './subcommand.ts';

export const registerCompletion: Register = (program) => {
  const command = program
    .command('completion')
    .description('Print the script that completes commands and flags in a shell.')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)));
  declare(
    command,
    [],
    [
      'source <(holdfast completion bash)',
      'source <(holdfast completion zsh)',
      'holdfast completion fish | source',
    ],
  ).action((shell: keyof typeof SCRIPTS) => write(SCRIPTS[shell]));

  program.command('__complete [words...]', { hidden: true }).action(async (words: string[]) => {
    const found = await candidates(program, words);
    await write(found.map((one) => one.map(printable).join('\t')).join('\n'));
  });
};
