import { countRules } from '@holdfast/config';
import { isError, type Finding } from './finding.ts';
import {
  adoptionAdvice,
  closedWithoutError,
  missingAdoptedClass,
  migrations,
} from './migration/migration.ts';
import { streamAdvice, streamMigrations } from './migration/streams.ts';
import type { Migration } from './migration/verdict.ts';
import { shadowedRules } from './routes/shadowed.ts';
import { fleetsOf, type Settings, type Survey } from './survey/survey.ts';
import { likelyTypos } from './survey/unserved.ts';
import { unusedFleetConfigs } from './survey/unused-fleet-configs.ts';

export interface CheckReport {
  readonly fleets: readonly { readonly fleet: string; readonly rules: number }[];
  readonly errors: number;
  readonly warnings: number;
  readonly problems: readonly Finding[];
  /** From ingress-nginx. */
  readonly migration: readonly Migration[];
  readonly notJudged: readonly string[];
  readonly settings?: Settings;
}

/** All that is wrong with the objects of one namespace, or with all objects. */
export function checkReport(survey: Survey, namespace?: string): CheckReport {
  const { translator, notJudged } = survey;
  const isAsked = ({ object }: Pick<Finding, 'object'>): boolean =>
    namespace === undefined || object.namespace === namespace;
  const ofIngresses = migrations(survey).filter(isAsked);
  const ofStreams = streamMigrations(survey).filter(isAsked);
  const findings = [
    ...[
      ...survey.findings,
      ...likelyTypos(survey),
      ...shadowedRules(survey),
      ...unusedFleetConfigs(survey),
    ].filter(isAsked),
    ...closedWithoutError(ofIngresses, survey.findings),
    // Their errors are on the class, which is in no namespace.
    ...(namespace === undefined ? [] : closedWithoutError(ofStreams, [])),
    ...missingAdoptedClass(survey),
  ];
  const errors = findings.filter(isError).length;
  return {
    fleets: fleetsOf(survey).map((fleet) => ({
      fleet,
      rules: countRules(
        [...translator.fleet(fleet).config.table('routes').values()].filter(
          ({ source }) => source.kind !== 'IngressClass',
        ),
      ),
    })),
    errors,
    warnings: findings.length - errors,
    problems: findings,
    migration: [...ofIngresses, ...ofStreams],
    notJudged: [...notJudged, ...adoptionAdvice(survey), ...streamAdvice(survey)],
    settings: survey.settings,
  };
}
