import { childController, isApiError, withoutBookkeeping } from '@holdfast/kube';
import type { Fetched, ObjectRef, ReviewRequest, ReviewResult } from '@holdfast/parser';
import { resourceOf } from '../caches/kinds.ts';
import type { Context } from '../context.ts';
import { runTogether } from '../task-group.ts';
import { Pacer } from './pacer.ts';

const STEP_MS = 10;
/** Half of the chart's timeout, so that the user is told and does not just wait. */
const DEADLINE_MS = 1_000;
const FETCH_TIMEOUT_MS = 500;

export type Outcome = ReviewResult | { readonly type: 'starting' | 'busy' | 'failed' };

/** How many of something may be under way, for one namespace and for all. */
class Quota {
  private readonly used = new Map<string, number>();
  private total = 0;

  constructor(private readonly limits: { readonly each: number; readonly all: number }) {}

  /** Undefined if there is no room. Dispose of the result to give it back. */
  take(namespace: string): Disposable | undefined {
    const { each, all } = this.limits;
    if (this.total >= all || (this.used.get(namespace) ?? 0) >= each) return undefined;
    this.count(namespace, 1);
    return { [Symbol.dispose]: () => this.count(namespace, -1) };
  }

  private count(namespace: string, step: number): void {
    const used = (this.used.get(namespace) ?? 0) + step;
    if (used > 0) this.used.set(namespace, used);
    else this.used.delete(namespace);
    this.total += step;
  }
}

/** Runs the parser's reviews within a budget. What does not fit in it is not checked. */
export class Reviewer {
  private readonly pacer: Pacer;
  private readonly reviews = new Quota({ each: 64, all: 256 });
  /** Half of the reads that the client makes at once, so that routes still get their Secrets. */
  private readonly fetches = new Quota({ each: 8, all: 16 });
  /** Set from the first translation on. */
  private running: AbortSignal | undefined;

  constructor(
    private readonly context: Pick<Context, 'client' | 'clock' | 'logger' | 'translation'>,
  ) {
    this.pacer = new Pacer(context.clock);
  }

  run(signal: AbortSignal): Promise<void> {
    return runTogether(signal, {
      pacer: (signal) => this.pacer.run(signal),
      start: (signal) => this.context.translation.follow(signal, () => (this.running = signal)),
    });
  }

  /** Never rejects. */
  async review(namespace: string, request: ReviewRequest): Promise<Outcome> {
    const { running } = this;
    if (!running) return { type: 'starting' };
    using place = this.reviews.take(namespace);
    if (!place) return { type: 'busy' };
    try {
      return await this.advance(namespace, request, running);
    } catch (error) {
      const { kind, object } = request;
      const { name } = object.metadata;
      if (!running.aborted)
        this.context.logger.error('reviewing an object failed', { kind, namespace, name, error });
      return { type: 'failed' };
    }
  }

  private async advance(
    namespace: string,
    request: ReviewRequest,
    signal: AbortSignal,
  ): Promise<Outcome> {
    const { clock, translation } = this.context;
    const deadline = clock.now() + DEADLINE_MS;
    let pauseAt = 0;
    const shouldPause = (): boolean => clock.now() > pauseAt;
    const review = translation.outputs.review({ ...request, shouldPause });
    for (let fetched: Fetched[] = []; ;) {
      const step = await this.pacer.inTurn(namespace, () => {
        pauseAt = clock.now() + STEP_MS;
        return clock.now() < deadline ? review.next(fetched) : undefined;
      });
      if (!step) return { type: 'busy' };
      if (step.done) return step.value;
      const answers = step.value.map((ref) => this.fetch(namespace, ref, signal));
      fetched = (await Promise.all(answers)).flatMap((answer) => answer ?? []);
    }
  }

  /** Undefined if it cannot be had just now. The review then says nothing of it. */
  private async fetch(
    namespace: string,
    ref: ObjectRef,
    signal: AbortSignal,
  ): Promise<Fetched | undefined> {
    const { client, clock } = this.context;
    using place = this.fetches.take(namespace);
    if (!place) return undefined;
    const patience = childController(signal);
    const cancel = clock.after(FETCH_TIMEOUT_MS, () => patience.abort());
    try {
      const object = await client.get(resourceOf(ref.kind), ref, patience.signal);
      return { ref, object: object && withoutBookkeeping(object) };
    } catch (error) {
      if (isApiError(error) || patience.signal.aborted) return undefined;
      throw error;
    } finally {
      cancel();
      patience.abort();
    }
  }
}
