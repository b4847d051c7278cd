import { isDeepStrictEqual } from 'node:util';
import { describeError, type Logger } from '@holdfast/telemetry';
import { Uses } from './collections.ts';

/** A question about the world outside the config, such as the addresses of a DNS name. */
export interface Question<Answer> {
  /** Equal for equal questions. It is logged. */
  readonly key: string;
  /** Rejects when there is no answer to be had just now. The last one then stands. */
  ask(): Promise<Answer>;
}

interface Lookup {
  readonly question: Question<unknown>;
  answer?: unknown;
  asking?: Promise<void> | undefined;
  failure?: string | undefined;
}

/** Keeps the answers to questions fresh for as long as some backend has a use for them. */
export class Lookups {
  readonly #lookups = new Map<string, Lookup>();
  readonly #uses = new Uses();
  readonly #logger: Logger;
  readonly #onChange: (users: ReadonlySet<string>) => void;
  #firstAnswers: Promise<void>[] = [];

  constructor(logger: Logger, onChange: (users: ReadonlySet<string>) => void) {
    this.#logger = logger;
    this.#onChange = onChange;
  }

  /** The latest answer, or undefined before the first. */
  answer<Answer>(question: Question<Answer>): Answer | undefined {
    const known = this.#lookups.get(question.key);
    if (known) return known.answer as Answer | undefined;
    const lookup = { question };
    this.#lookups.set(question.key, lookup);
    this.#firstAnswers.push(this.#ask(lookup));
    return undefined;
  }

  /** Replaces the questions that `user` depends on. */
  record(user: string, keys: readonly string[]): void {
    for (const unused of this.#uses.record(user, keys)) this.#lookups.delete(unused);
  }

  /** The first attempts at the questions that are new since the last call. */
  takeFirstAnswers(): Promise<void>[] {
    return this.#firstAnswers.splice(0);
  }

  refresh(): void {
    for (const lookup of this.#lookups.values()) void this.#ask(lookup);
  }

  #ask(lookup: Lookup): Promise<void> {
    return (lookup.asking ??= this.#update(lookup).finally(() => (lookup.asking = undefined)));
  }

  async #update(lookup: Lookup): Promise<void> {
    const { key } = lookup.question;
    try {
      const answer = await lookup.question.ask();
      lookup.failure = undefined;
      if (isDeepStrictEqual(answer, lookup.answer)) return;
      lookup.answer = answer;
      this.#onChange(this.#uses.usersOf(key));
    } catch (error) {
      const failure = describeError(error);
      if (failure !== lookup.failure) this.#logger.warn('A lookup failed', { lookup: key, error });
      lookup.failure = failure;
    }
  }
}
