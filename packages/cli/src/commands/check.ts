import {
  declare,
  OUTPUT_FLAG,
  SOURCE_FLAGS,
  SURVEY_FLAGS,
  type OutputFlags,
  type SurveyFlags,
} from './shared-flags.ts';
import type { Register } from './subcommand.ts';

export const registerCheck: Register = (program, stop) => {
  const command = program
    .command('check')
    .summary('Will this work? List the problems of manifests, or of the cluster.')
    .description(
      'List every problem that the manager would report, in the files or else in the cluster. ' +
        'Exits 0 with no errors, 1 with some, and 2 if the input cannot be read.',
    )
    .argument('[paths...]', 'the same as -f');
  declare(
    command,
    [...SOURCE_FLAGS, ...SURVEY_FLAGS, OUTPUT_FLAG],
    [
      'holdfast check -f manifests/',
      'helm template shop ./chart | holdfast check -n shop -f -',
      'holdfast check --adopt-nginx-class nginx --output json',
    ],
  ).action(async (paths: string[], flags: SurveyFlags & OutputFlags) => {
    const { check } = await import('../check/check.ts');
    await check({ ...flags, filename: [...flags.filename, ...paths] }, stop);
  });
};
