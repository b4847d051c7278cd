import type { Migration, Verdict } from '@holdfast/model';
import { count } from '@holdfast/model/words';
import { describeRef } from '@holdfast/parser/describe-ref';
import { columns } from '../output.ts';

const WORDS: Readonly<Record<Verdict, string>> = {
  same: 'behaves the same',
  differs: 'differs',
  closed: 'would be closed',
  unjudged: 'cannot be judged',
};

export function migrationLines(all: readonly Migration[]): string[] {
  if (all.length === 0) return [];
  const tally = Object.keys(WORDS).flatMap((verdict) => {
    const { length } = all.filter((one) => one.verdict === verdict);
    return verdict === 'unjudged' && length === 0 ? [] : `${length} ${verdict}`;
  });
  return [
    ...all.flatMap(({ object, file, line = 1, verdict, findings }) => [
      `${describeRef(object)}${file === undefined ? '' : ` (${file}:${line})`} ${WORDS[verdict]}`,
      ...columns(findings.map((finding) => [`  ${finding.verdict}`, finding.key, finding.detail])),
    ]),
    `${count(all.length, 'Ingress', 'Ingresses')}: ${tally.join(', ')}.`,
  ];
}
