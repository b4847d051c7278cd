import { withCleanUp } from '@holdfast/envtest';
import { startClock, TooSlow } from './clock.ts';
import type { Outcome, Result, Subject } from './results.ts';

function outcomeOf(error: unknown): Outcome {
  console.error(error);
  if (error instanceof TooSlow) return { notWithin: error.limit };
  return { failure: String(error).split('\n', 1).join() };
}

function same(a: Subject, b: Subject): boolean {
  return (['scenario', 'contender', 'kind', 'case', 'routes'] as const).every(
    (key) => a[key] === b[key],
  );
}

/** Keeps each result as it comes, and keeps one scenario's failure from the others. */
export class Recorder {
  readonly results: Result[] = [];
  /** Whether anything went wrong, other than a contender's being slow. */
  failed = false;
  readonly #elapsed = startClock();

  constructor(
    private readonly software: string,
    private readonly onResult: (results: Result[]) => Promise<void>,
  ) {}

  async record(subject: Subject, outcome: Outcome): Promise<void> {
    this.results.push({ ...subject, ...outcome, software: this.software });
    this.failed ||= outcome.failure !== undefined;
    const { scenario, contender, kind, routes } = subject;
    const values = Object.entries(outcome.values ?? {}).map(
      ([name, value]) => `${name}=${Number(value.toPrecision(3))}`,
    );
    const seconds = Math.round(this.#elapsed() / 1000);
    const text = values.join(' ') || 'no figure';
    const what = subject.case ? `${scenario} (${subject.case})` : scenario;
    console.error(`[${seconds} s] ${what}, ${contender}, ${routes} ${kind}: ${text}`);
    await this.onResult(this.results);
  }

  /** Runs `work` and cleans up. If it throws, that is the result of each subject that has none. */
  async attempt(subjects: readonly Subject[], work: () => Promise<void>): Promise<void> {
    if (subjects.length === 0) return;
    try {
      await withCleanUp(work);
    } catch (error) {
      const outcome = outcomeOf(error);
      this.failed ||= outcome.failure !== undefined;
      for (const subject of subjects) {
        if (!this.results.some((result) => same(result, subject)))
          await this.record(subject, outcome);
      }
    }
  }
}
