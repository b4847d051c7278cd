import { checkReport, type CheckReport } from '@holdfast/model';
import { count } from '@holdfast/model/words';
import type { OutputFlags, SurveyFlags } from '../commands/shared-flags.ts';
import { EXIT, ExitError, Unsuccessful } from '../exit.ts';
import { findingLines } from '../finding-lines.ts';
import { paragraphs, print, titled } from '../output.ts';
import { settingsLines } from '../settings/settings-lines.ts';
import { takeSurvey } from '../survey/index.ts';
import { migrationLines } from './migration-lines.ts';

function toLines({
  fleets,
  errors,
  warnings,
  problems,
  migration,
  notJudged,
  settings,
}: CheckReport): string[] {
  const rules = fleets.reduce((sum, fleet) => sum + fleet.rules, 0);
  return paragraphs(
    problems.flatMap(findingLines),
    titled('Compared with ingress-nginx', migrationLines(migration)),
    titled('Not judged', notJudged),
    settingsLines(settings),
    [
      `${count(rules, 'rule')} in ${count(fleets.length, 'fleet')}: ${count(errors, 'error')}, ${count(warnings, 'warning')}.`,
    ],
  );
}

export async function check(flags: SurveyFlags & OutputFlags, stop: AbortSignal): Promise<void> {
  // With files, -n is only the namespace of objects that name none.
  const namespace = flags.filename.length > 0 || flags.allNamespaces ? undefined : flags.namespace;
  const survey = await takeSurvey(flags, stop);
  const names = survey.objects.Namespace.map(({ metadata }) => metadata.name);
  if (namespace !== undefined && !names.includes(namespace))
    throw new ExitError(
      EXIT.usage,
      `there is no namespace ${JSON.stringify(namespace)}; correct -n`,
    );
  const report = checkReport(survey, namespace);
  await print(flags.output, report, toLines);
  if (report.errors > 0) throw new Unsuccessful();
}
