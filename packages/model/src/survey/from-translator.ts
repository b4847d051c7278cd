import type { ParserOptions, Translator } from '@holdfast/parser';
import { unclaimedNotes } from './classes.ts';
import { parserFindings, type Objects, type Survey } from './survey.ts';

/** Of a cluster's `objects`, which `translator` has been given and has flushed. */
export function surveyTranslator(
  translator: Translator,
  objects: Objects,
  options: ParserOptions,
  notJudged: readonly string[] = [],
): Survey {
  return {
    options,
    objects,
    translator,
    findings: parserFindings(translator),
    refused: [],
    notJudged: [...unclaimedNotes(objects, translator), ...notJudged],
    locate: () => undefined,
    knowsEndpointsOf: () => true,
  };
}
