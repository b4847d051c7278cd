// Leads from an entry of a config back to the rule that its owner wrote.
import type { Route, Source } from '@holdfast/config';
import { isKind } from '@holdfast/parser/kinds';
import { fieldOf } from '@holdfast/parser/shadowed';
import type { Position } from '../finding.ts';
import type { Survey } from '../survey/survey.ts';

export interface RuleRef extends Partial<Position> {
  readonly object: Omit<Source, 'section'>;
  readonly field: string;
}

export function located(survey: Survey, object: RuleRef['object'], field: string): RuleRef {
  const { kind, namespace, name } = object;
  const position =
    isKind(kind) && survey.locate({ kind, namespace: namespace || undefined, name }, field);
  return { object, field, ...position };
}

export function ruleOf(survey: Survey, key: string, route: Route): RuleRef {
  const { section, ...object } = route.source;
  return located(survey, object, fieldOf(key, route));
}
