import type { Occurrence } from '@holdfast/kube';
import type { ObjectRef, Problem } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import { KINDS } from '../caches/kinds.ts';
import type { Context } from '../context.ts';
import { runTogether } from '../task-group.ts';
import { announceOn } from './announce.ts';
import { ShadowedRules } from './shadowed-rules.ts';

/** The Events of one object and reason are slowed down after about this many anyway. */
const MAX_TOLD = 20;

interface Reported {
  readonly uid: string | undefined;
  readonly messages: ReadonlySet<string>;
  readonly rejected: boolean;
}

function describeProblem({ field, message, fix }: Problem): string {
  return `${field}: ${message.replace(/\.$/, '')}. ${fix}`;
}

/** What to tell an object: its first problems, errors before warnings, and how many more it has. */
function occurrencesOf(problems: readonly Problem[]): Occurrence[] {
  const errors = problems.filter(({ severity }) => severity === 'error');
  const warnings = problems.filter(({ severity }) => severity !== 'error');
  const told = (
    problems.length > MAX_TOLD ? [...errors, ...warnings].slice(0, MAX_TOLD) : problems
  ).map((problem): Occurrence => ({
    type: 'Warning',
    reason: problem.reason,
    message: describeProblem(problem),
  }));
  if (problems.length <= MAX_TOLD) return told;
  const message = `there are ${problems.length - MAX_TOLD} more problems. \`holdfast check\` lists them all.`;
  return [...told, { type: 'Warning', reason: 'MoreProblems', message }];
}

/** Tells each object of its new problems, and of their end. */
export function reportProblems(context: Context, signal: AbortSignal): Promise<void> {
  const { translation, metrics } = context;
  const reported = new Map<string, Reported>();
  const shadowed = new ShadowedRules(context);

  /** Such an object has no problems because nobody judges it any longer. */
  function isLeftUnserved(ref: ObjectRef): boolean {
    return (
      Boolean(KINDS[ref.kind].joinsFleet) && !translation.outputs.placement(ref)?.fleets.length
    );
  }

  function report(ref: ObjectRef): void {
    const key = describeRef(ref);
    const before = reported.get(key);
    const uid = translation.outputs.identify(ref)?.uid;
    // An object that was created again under its name has been told nothing.
    const told = before?.uid === uid ? before?.messages : undefined;
    const problems = [...translation.outputs.problems(ref), ...shadowed.problems(ref)];
    const occurrences = occurrencesOf(problems);
    for (const what of occurrences) if (!told?.has(what.message)) announceOn(context, ref, what);
    const rejected = problems.some(({ severity }) => severity === 'error');
    metrics.rejectedObjects.inc(
      { kind: ref.kind },
      Number(rejected) - Number(before?.rejected ?? false),
    );

    if (problems.length > 0)
      reported.set(key, {
        uid,
        messages: new Set(occurrences.map(({ message }) => message)),
        rejected,
      });
    else if (reported.delete(key) && told && !isLeftUnserved(ref))
      announceOn(context, ref, {
        type: 'Normal',
        reason: 'Recovered',
        message: 'no problems remain',
      });
  }

  for (const ref of translation.outputs.objectsWithProblems()) report(ref);
  return runTogether(signal, {
    translated: (signal) => translation.follow(signal, ({ problems }) => problems.forEach(report)),
    shadowed: (signal) => shadowed.run(signal, report),
  });
}
