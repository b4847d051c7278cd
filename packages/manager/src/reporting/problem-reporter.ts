import type { ObjectRef, Problem } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import type { Context } from '../context.ts';
import { announceOn } from './announce.ts';

interface Reported {
  readonly messages: ReadonlySet<string>;
  readonly rejected: boolean;
}

function describeProblem({ field, message, fix }: Problem): string {
  return `${field}: ${message.replace(/\.$/, '')}. ${fix}`;
}

/** Tells each object of its new problems, and of their end. */
export function reportProblems(context: Context, signal: AbortSignal): Promise<void> {
  const { translation, metrics } = context;
  const reported = new Map<string, Reported>();

  function report(ref: ObjectRef): void {
    const key = describeRef(ref);
    const before = reported.get(key);
    const problems = translation.outputs.problems(ref);
    for (const problem of problems) {
      const message = describeProblem(problem);
      if (!before?.messages.has(message))
        announceOn(context, ref, { type: 'Warning', reason: problem.reason, message });
    }
    const rejected = problems.some(({ severity }) => severity === 'error');
    metrics.rejectedObjects.inc(
      { kind: ref.kind },
      Number(rejected) - Number(before?.rejected ?? false),
    );

    if (problems.length > 0)
      reported.set(key, { messages: new Set(problems.map(describeProblem)), rejected });
    else if (reported.delete(key))
      announceOn(context, ref, {
        type: 'Normal',
        reason: 'Recovered',
        message: 'no problems remain',
      });
  }

  for (const ref of translation.outputs.objectsWithProblems()) report(ref);
  return translation.follow(signal, ({ problems }) => problems.forEach(report));
}
