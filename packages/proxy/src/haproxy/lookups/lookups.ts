import { isDeepStrictEqual } from 'node:util';
import { describeError, type Logger } from '@holdfast/telemetry';
import type { Clock } from '../../system.ts';
import type { Backends } from '../wanted/backends.ts';
import type { Answer, OpenQuestion, Question } from '../wanted/questions.ts';
import { inspectCertificate } from './backend-identity.ts';
import { addressesOf } from './dns.ts';
import { takesExtendedConnect } from './extended-connect.ts';

/** How long a change waits for a new backend's lookups before it goes live without them. */
const FIRST_ANSWER_WAIT_MS = 250;

export interface LookupsOptions {
  readonly backends: Backends;
  readonly clock: Clock;
  readonly logger: Logger;
  /** Called when an answer has changed, which the next round takes in. */
  readonly onNewAnswer: () => void;
}

interface Progress {
  asking?: Promise<void> | undefined;
  failure?: string | undefined;
  /** The answer cannot change, so the question is not asked again. */
  final?: boolean;
}

/** Rejects when there is no answer to be had just now. The last one then stands. */
async function ask(question: Question): Promise<Answer> {
  switch (question.kind) {
    case 'addresses':
      return addressesOf(question.name);
    case 'certificate':
      return inspectCertificate(question.endpoint, question.identity);
    case 'extendedConnect':
      return (await takesExtendedConnect(question.endpoint, question.identity)) || undefined;
  }
}

/** Asks the backends' questions over the network, and keeps the answers fresh. */
export class Lookups {
  readonly #options: LookupsOptions;
  readonly #progress = new WeakMap<OpenQuestion, Progress>();

  constructor(options: LookupsOptions) {
    this.#options = options;
  }

  /** One answer can raise the next question: a name's addresses, then their certificates. */
  async askNew(): Promise<void> {
    const { backends, clock } = this.#options;
    let patience: Promise<void> | undefined;
    for (let raised; (raised = backends.questions.takeNew()).length > 0;) {
      patience ??= clock.sleep(FIRST_ANSWER_WAIT_MS);
      await Promise.race([Promise.all(raised.map((open) => this.#ask(open))), patience]);
      backends.settle();
    }
  }

  refresh(): void {
    for (const open of this.#options.backends.questions.all()) void this.#ask(open);
  }

  async #ask(open: OpenQuestion): Promise<void> {
    const progress = this.#progress.get(open) ?? {};
    this.#progress.set(open, progress);
    if (progress.final) return;
    progress.asking ??= this.#update(open, progress).finally(() => (progress.asking = undefined));
    await progress.asking;
  }

  async #update(open: OpenQuestion, progress: Progress): Promise<void> {
    const { backends, logger, onNewAnswer } = this.#options;
    try {
      const answer = await ask(open.question);
      progress.failure = undefined;
      progress.final = open.question.kind === 'extendedConnect';
      if (isDeepStrictEqual(answer, open.answer)) return;
      backends.setAnswer(open, answer);
      onNewAnswer();
    } catch (error) {
      const failure = describeError(error);
      if (failure !== progress.failure) logger.warn('A lookup failed', { lookup: open.key, error });
      progress.failure = failure;
    }
  }
}
