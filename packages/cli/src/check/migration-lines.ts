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

function tallyLine(all: readonly Migration[], one: string, many?: string): string[] {
  if (all.length === 0) return [];
  const tally = Object.keys(WORDS).flatMap((verdict) => {
    const { length } = all.filter((one) => one.verdict === verdict);
    return verdict === 'unjudged' && length === 0 ? [] : `${length} ${verdict}`;
  });
  return [`${count(all.length, one, many)}: ${tally.join(', ')}.`];
}

export function migrationLines(all: readonly Migration[]): string[] {
  const ofKind = (kind: string): Migration[] => all.filter(({ object }) => object.kind === kind);
  return [
    ...all.flatMap(({ object, file, line = 1, verdict, findings }) => [
      `${describeRef(object)}${file === undefined ? '' : ` (${file}:${line})`} ${WORDS[verdict]}`,
      ...columns(findings.map((finding) => [`  ${finding.verdict}`, finding.key, finding.detail])),
    ]),
    ...tallyLine(ofKind('Ingress'), 'Ingress', 'Ingresses'),
    ...tallyLine(ofKind('ConfigMap'), 'ConfigMap'),
  ];
}
