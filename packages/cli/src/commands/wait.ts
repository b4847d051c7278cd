import { InvalidArgumentError } from 'commander';
import { duration, flag } from '../flags.ts';
import { declare, FILE_FLAGS, MANAGER_ACCESS_FLAGS, OUTPUT_FLAG } from './shared-flags.ts';
import type { Register, WaitFlags } from './subcommand.ts';

function goal(text: string): WaitFlags['for'] {
  if (text === 'live') return text;
  const [, type, status = 'True'] =
    /^condition=([^=]+)(?:=(true|false|unknown))?$/i.exec(text) ?? [];
  if (type) return { type, status };
  throw new InvalidArgumentError('Use live, condition=TYPE or condition=TYPE=False.');
}

const OPTIONS = [
  flag('--for <goal>', 'live, or condition=TYPE[=STATUS]', goal, 'live'),
  flag('--timeout <duration>', 'when to give up', duration, '2m'),
  flag('--poll-interval <duration>', 'between looks', duration, '1s'),
  ...FILE_FLAGS,
  ...MANAGER_ACCESS_FLAGS,
  OUTPUT_FLAG,
];

export const registerWait: Register = (program, stop) => {
  const command = program
    .command('wait')
    .summary('Is it live? Wait until every proxy serves an object as it is now.')
    .description(
      'Wait until objects, as they are now, are live on every proxy of their fleets, or have a ' +
        'condition. Exits 1 at once if one is rejected or deleted, or else after --timeout.',
    )
    .argument('[objects...]', 'each as KIND/NAME');
  declare(command, OPTIONS, [
    'holdfast wait -n shop ingress/storefront',
    'kubectl apply -f manifests/ && holdfast wait -f manifests/',
    'holdfast wait gateway/edge --for condition=Programmed --timeout 5m',
  ]).action(async (objects: string[], flags: WaitFlags) => {
    const { wait } = await import('../live/wait.ts');
    await wait(objects, flags, stop);
  });
};
