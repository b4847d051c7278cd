import { randomUUID } from 'node:crypto';
import type { Session, SessionClaim } from '@holdfast/config';
import { Refusal } from '../refusal.ts';

/** Lets one manager write at a time. Nothing is stored: a restart ends the session as well. */
export class Sessions {
  #challenge = randomUUID();
  #current: { readonly id: string; readonly holder: string } | undefined;

  get challenge(): string {
    return this.#challenge;
  }

  claim({ holder, challenge }: SessionClaim): Session {
    if (challenge !== this.#challenge) throw this.#fenced('challenge');
    this.#challenge = randomUUID();
    this.#current = { id: randomUUID(), holder };
    return { session: this.#current.id, challenge: this.#challenge };
  }

  admit(session: string): void {
    if (session !== this.#current?.id) throw this.#fenced('session');
  }

  #fenced(what: string): Refusal {
    const holder = this.#current ? JSON.stringify(this.#current.holder) : 'nobody';
    return new Refusal('fenced', `the ${what} is not the current one; ${holder} has the session`);
  }
}
