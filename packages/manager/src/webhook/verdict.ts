// Words the outcome of a review for `kubectl apply`.
import type { ObjectRef, Problem } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import type { Verdict } from './admission-review.ts';
import type { Outcome } from './reviewer.ts';

/**
 * Once a request's warnings pass 4,096 characters in all, the API server cuts each at 256, and so cuts
 * off the fix. This leaves room for our last line, and some for other webhooks.
 */
const MAX_TOTAL = 3_000;
const MAX_LINE = 1_000;

const UNCHECKED: Readonly<Record<Exclude<Outcome['type'], 'judged'>, string>> = {
  'too-large': 'it is too large to check while you wait',
  unknown: 'the manager has not listed a kind that it depends on',
  starting: 'the manager is starting',
  busy: 'the manager is busy',
  failed: "the check failed; see the manager's log",
};

/** The API server drops a warning that has a control character. */
function oneLine(text: string): string {
  const line = text.replace(/\p{Cc}+/gu, ' ');
  return (line.length > MAX_LINE ? `${line.slice(0, MAX_LINE - 1)}…` : line).toWellFormed();
}

/** Errors first. Each names the object, since kubectl does not say which one a warning is about. */
function linesOf(subject: string, problems: readonly Problem[]): string[] {
  const ordered = problems.toSorted(
    (a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'),
  );
  const lines: string[] = [];
  let room = MAX_TOTAL;
  for (const { severity, reason, field, message, fix } of ordered) {
    const line = oneLine(`${severity}: ${subject} (${reason}): ${field}: ${message}. ${fix}`);
    room -= line.length;
    if (room < 0) break;
    lines.push(line);
  }
  const more = problems.length - lines.length;
  if (more > 0) lines.push(`${subject} has ${more} more; \`holdfast check\` lists them all.`);
  return lines;
}

export function verdictOn(ref: ObjectRef, outcome: Outcome, mayRefuse: boolean): Verdict {
  const subject = describeRef(ref);
  if (outcome.type !== 'judged')
    return { warnings: [`Holdfast did not check ${subject}: ${UNCHECKED[outcome.type]}.`] };
  const { problems, breaking } = outcome;
  if (!mayRefuse || breaking.length === 0) return { warnings: linesOf(subject, problems) };
  const grounds = new Set(breaking);
  const others = problems.filter((problem) => !grounds.has(problem));
  return {
    warnings: linesOf(subject, others),
    refusal: ['it would close a route', ...linesOf(subject, breaking)].join('\n'),
  };
}
