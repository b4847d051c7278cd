import type { Finding } from '@holdfast/model/finding';
import { count, some } from '@holdfast/model/words';
import { findingLines } from '../finding-lines.ts';
import { printable, titled, write, type Format } from '../output.ts';

/** What came of reading the files once. */
export type News =
  | {
      readonly event: 'serving';
      readonly fleet: string;
      readonly rules: number;
      /** Each as `scheme://localhost:port`. */
      readonly addresses: readonly string[];
      readonly otherFleets: readonly string[];
      readonly problems: readonly Finding[];
      readonly notes: readonly string[];
    }
  | { readonly event: 'kept'; readonly reason: string; readonly problems: readonly Finding[] };

function toLines(news: News): string[] {
  const problems = news.problems.flatMap(findingLines);
  if (news.event === 'kept') return [...problems, `Keeping the last good config: ${news.reason}`];
  const { fleet, rules, addresses, otherFleets, notes } = news;
  const others =
    otherFleets.length > 0 ? [`Not served: ${some(otherFleets)}. Choose with --fleet.`] : [];
  return [
    ...problems,
    ...titled('Notes', [...notes, ...others]),
    `Serving ${count(rules, 'rule')} of ${fleet} on ${addresses.join(' and ') || 'no port'}`,
  ];
}

/** In JSON, one line each. */
export function tell(format: Format, news: News): Promise<void> {
  return write(format === 'json' ? JSON.stringify(news) : toLines(news).map(printable).join('\n'));
}
