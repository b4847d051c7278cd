import { explanationOf, isTaken, type Explanation } from '@holdfast/model';
import type { Url } from '@holdfast/model/request';
import type { ExplainFlags } from '../commands/subcommand.ts';
import { Unsuccessful } from '../exit.ts';
import { paragraphs, print, titled } from '../output.ts';
import { chosenFleets } from '../survey/fleets.ts';
import { takeSurvey } from '../survey/index.ts';
import { journeyLines } from './journey-lines.ts';

function toLines({ fleets, notJudged }: Explanation): string[] {
  const journeys =
    fleets.length > 0
      ? fleets.map(journeyLines)
      : [['There is no fleet: no IngressClass or Gateway is for Holdfast.']];
  return paragraphs(...journeys, titled('Not judged', notJudged));
}

export async function explain(url: Url, flags: ExplainFlags, stop: AbortSignal): Promise<void> {
  const request = { ...url, method: flags.request, headers: flags.header };
  const survey = await takeSurvey(flags, stop);
  const explanation = explanationOf(survey, request, chosenFleets(survey, flags.fleet));
  await print(flags.output, explanation, toLines);
  if (!explanation.fleets.some(isTaken)) throw new Unsuccessful();
}
