import type { ParserOptions, Translator } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import { some } from '../words.ts';
import { refOf, ROUTING_KINDS, unclaimedNotes } from './classes.ts';
import { noObjects, parserFindings, type Objects, type Survey } from './survey.ts';

/** Of a cluster's `objects`, which `translator` has been given and has flushed. */
export function surveyTranslator(
  translator: Translator,
  objects: Objects,
  options: ParserOptions,
  notJudged: readonly string[] = [],
  {
    settings,
    watchedNamespaces = [],
    unwatched = noObjects(),
  }: Partial<Pick<Survey, 'settings' | 'watchedNamespaces' | 'unwatched'>> = {},
): Survey {
  const outside = ROUTING_KINDS.flatMap((kind) =>
    unwatched[kind].map((object) => describeRef(refOf(kind, object))),
  );
  return {
    options,
    settings,
    watchedNamespaces,
    objects,
    unwatched,
    translator,
    findings: parserFindings(translator),
    refused: [],
    notJudged: [
      ...unclaimedNotes(objects, translator),
      ...(outside.length > 0
        ? [`${some(outside)}: in a namespace that the manager does not watch.`]
        : []),
      ...notJudged,
    ],
    locate: () => undefined,
    knowsEndpointsOf: () => true,
  };
}
