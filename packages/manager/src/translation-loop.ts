import { childController, Doorbell, type Clock } from '@holdfast/kube';
import type { Translation, Translator } from '@holdfast/parser';
import type { Logger } from '@holdfast/telemetry';
import { setImmediate } from 'node:timers/promises';
import type { Metrics } from './metrics.ts';
import { aborted } from './task-group.ts';

type Inputs = 'replace' | 'suspend' | 'doubt' | 'set' | 'remove' | 'observe';
export type TranslatorInputs = Pick<Translator, Inputs>;
export type TranslatorOutputs = Omit<Translator, Inputs | 'flush'>;

/** Translates as soon as an input changes, and tells its followers what came of it. */
export class TranslationLoop {
  private readonly bell: Doorbell;
  private readonly followers = new Set<(translation: Translation) => void>();

  constructor(
    private readonly translator: Translator,
    private readonly metrics: Metrics,
    private readonly logger: Logger,
    private readonly clock: Clock,
  ) {
    this.bell = new Doorbell(clock);
  }

  get outputs(): TranslatorOutputs {
    return this.translator;
  }

  /** The only way to change an input, so that none goes untranslated. */
  change(edit: (inputs: TranslatorInputs) => void): void {
    edit(this.translator);
    this.bell.ring();
  }

  /** Calls `follower` after every translation, until the signal aborts. */
  async follow(signal: AbortSignal, follower: (translation: Translation) => void): Promise<void> {
    this.followers.add(follower);
    await aborted(signal);
    this.followers.delete(follower);
  }

  /** Resolves once every change so far has been translated. */
  async settle(signal: AbortSignal): Promise<void> {
    const translated = childController(signal);
    this.bell.ring();
    await this.follow(translated.signal, () => translated.abort());
    signal.throwIfAborted();
  }

  async run(signal: AbortSignal): Promise<void> {
    for (let deadline: number | undefined; ;) {
      await this.bell.wait(
        signal,
        deadline === undefined ? undefined : deadline - this.clock.now(),
      );
      // Watch events that have already arrived join this batch; nothing waits for later ones.
      await setImmediate();
      const timed = this.metrics.translationSeconds.startTimer();
      const translation = this.translator.flush(this.clock.now());
      timed();
      deadline = translation.nextDeadline;
      for (const error of translation.errors)
        this.logger.error('translating an object failed', { error, stack: error.stack });
      for (const follower of this.followers) follower(translation);
    }
  }
}
