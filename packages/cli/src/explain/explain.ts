import { explanationOf, isServed, isTaken, type Explanation } from '@holdfast/model';
import type { Url } from '@holdfast/model/request';
import type { ExplainFlags } from '../commands/subcommand.ts';
import { Unsuccessful } from '../exit.ts';
import { findingLines } from '../finding-lines.ts';
import { paragraphs, print, titled } from '../output.ts';
import { settingsLines } from '../settings/settings-lines.ts';
import { chosenFleets } from '../survey/fleets.ts';
import { takeSurvey } from '../survey/index.ts';
import { journeyLines } from './journey-lines.ts';

/** Thousands of routes may name one host, or none. The JSON has them all. */
const MAX_CAUSES = 10;

function causeLines(causes: Explanation['causes']): string[] {
  const others = causes.length - MAX_CAUSES;
  return titled('Routes that ask for this request and do not get it', [
    ...causes.slice(0, MAX_CAUSES).flatMap(findingLines),
    ...(others > 0 ? [`and ${others} more, which --output json lists`] : []),
  ]);
}

function toLines({ fleets, causes, notJudged, settings }: Explanation): string[] {
  const journeys =
    fleets.length > 0
      ? fleets.map(journeyLines)
      : [['There is no fleet: no IngressClass or Gateway is for Holdfast.']];
  // If no rule takes the request, these are the answer.
  const answer = fleets.some(isTaken)
    ? [...journeys, causeLines(causes)]
    : [causeLines(causes), ...journeys];
  return paragraphs(...answer, titled('Not judged', notJudged), settingsLines(settings));
}

export async function explain(url: Url, flags: ExplainFlags, stop: AbortSignal): Promise<void> {
  const request = { ...url, method: flags.request, headers: flags.header };
  const survey = await takeSurvey(flags, stop);
  const explanation = explanationOf(survey, request, chosenFleets(survey, flags.fleet));
  await print(flags.output, explanation, toLines);
  if (!isServed(explanation)) throw new Unsuccessful();
}
