import type { OutputFlags, SourceFlags } from '../commands/shared-flags.ts';
import { Unsuccessful } from '../exit.ts';
import { findingLines, isError, type Finding } from '../finding.ts';
import { count, paragraphs, print, titled } from '../output.ts';
import { fleetsOf } from '../survey/fleets.ts';
import { takeSurvey } from '../survey/index.ts';
import type { Survey } from '../survey/survey.ts';
import {
  adoptionAdvice,
  closedWithoutError,
  migrationLines,
  migrations,
  type Migration,
} from './migration.ts';

interface CheckReport {
  readonly fleets: readonly { readonly fleet: string; readonly rules: number }[];
  readonly errors: number;
  readonly warnings: number;
  readonly problems: readonly Finding[];
  /** From ingress-nginx. */
  readonly migration: readonly Migration[];
  readonly notJudged: readonly string[];
}

function checkReport(
  survey: Survey,
  { adoptNginxClass, namespace, filename }: SourceFlags,
): CheckReport {
  const { translator, notJudged } = survey;
  const migration = migrations(survey, adoptNginxClass).filter(
    ({ object }) => filename.length > 0 || object.namespace === (namespace ?? object.namespace),
  );
  const findings = [...survey.findings, ...closedWithoutError(migration, survey.findings)];
  const errors = findings.filter(isError).length;
  return {
    fleets: fleetsOf(survey).map((fleet) => ({
      fleet,
      rules: [...translator.fleet(fleet).config.table('routes').values()].filter(
        ({ source }) => source.kind !== 'IngressClass',
      ).length,
    })),
    errors,
    warnings: findings.length - errors,
    problems: findings,
    migration,
    notJudged: [...notJudged, ...adoptionAdvice(survey, adoptNginxClass)],
  };
}

function toLines({
  fleets,
  errors,
  warnings,
  problems,
  migration,
  notJudged,
}: CheckReport): string[] {
  const rules = fleets.reduce((sum, fleet) => sum + fleet.rules, 0);
  return paragraphs(
    problems.flatMap(findingLines),
    titled('Compared with ingress-nginx', migrationLines(migration)),
    titled('Not judged', notJudged),
    [
      `${count(rules, 'rule')} in ${count(fleets.length, 'fleet')}: ${count(errors, 'error')}, ${count(warnings, 'warning')}.`,
    ],
  );
}

export async function check(flags: SourceFlags & OutputFlags, stop: AbortSignal): Promise<void> {
  const report = checkReport(await takeSurvey(flags, stop), flags);
  await print(flags.output, report, toLines);
  if (report.errors > 0) throw new Unsuccessful();
}
