import { switchFlag } from '../flags.ts';
import { declare, MANAGER_ACCESS_FLAGS, OUTPUT_FLAG } from './shared-flags.ts';
import type { Register, StatusFlags } from './subcommand.ts';

const STRICT_FLAG = switchFlag(
  '--strict',
  'exit 1 unless every manager is ready, every kind current and every proxy in sync',
);

export const registerStatus: Register = (program, stop) => {
  const command = program
    .command('status')
    .summary('Show the managers, kinds, fleets, proxies, problems and plans of an installation.')
    .description(
      "Ask an installation's managers how it is doing, by port-forward to their pods. " +
        'Exits 1 if no leader answers.',
    );
  declare(
    command,
    [STRICT_FLAG, ...MANAGER_ACCESS_FLAGS, OUTPUT_FLAG],
    [
      'holdfast status',
      'holdfast status --instance internal --manager-namespace edge --output json',
      'holdfast status --manager 127.0.0.1:8080',
    ],
  ).action(async (flags: StatusFlags) => {
    const { status } = await import('../live/status.ts');
    await status(flags, stop);
  });
};
