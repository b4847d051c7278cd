import { findShadowed } from '@holdfast/parser/shadowed';
import type { Finding } from '../finding.ts';
import { fleetsOf, type Survey } from '../survey/survey.ts';

export function shadowedRules(survey: Survey): Finding[] {
  const search = findShadowed(survey.translator, fleetsOf(survey));
  let step = search.next();
  while (!step.done) step = search.next();
  return step.value.map(({ object, problem }) => ({
    ...survey.locate(object, problem.field),
    object,
    ...problem,
  }));
}
