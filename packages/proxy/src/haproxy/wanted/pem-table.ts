import { put } from './collections.ts';
import { InvalidPem, type Pem } from './pem.ts';

/** The config's certificates, or its authorities. An entry is parsed when it is first used. */
export class PemTable<Entry, Parsed extends Pem> {
  /** Why an entry cannot be used, by its key. */
  readonly refusals = new Map<string, string>();
  readonly #entries = new Map<string, Entry>();
  readonly #parsed = new Map<string, Parsed>();
  readonly #parse: (entry: Entry) => Parsed;

  constructor(parse: (entry: Entry) => Parsed) {
    this.#parse = parse;
  }

  set(key: string, entry: Entry | null): void {
    put(this.#entries, key, entry);
    this.#parsed.delete(key);
    this.refusals.delete(key);
  }

  /** Undefined if the entry is missing or unusable. */
  get(key: string): Parsed | undefined {
    const entry = this.#entries.get(key);
    if (entry === undefined || this.refusals.has(key)) return undefined;
    try {
      if (!this.#parsed.has(key)) this.#parsed.set(key, this.#parse(entry));
    } catch (error) {
      // Whatever OpenSSL makes of an odd certificate, it must not fail the changes of others.
      this.refusals.set(
        key,
        error instanceof InvalidPem ? error.message : 'OpenSSL cannot read it',
      );
    }
    return this.#parsed.get(key);
  }

  /** Refuses the entries that hold what HAProxy would not load, and returns their keys. */
  refuse(pem: Pem, reason: string): string[] {
    const keys = [...this.#parsed].filter(([, { text }]) => text === pem.text).map(([key]) => key);
    for (const key of keys) {
      this.#parsed.delete(key);
      this.refusals.set(key, reason);
    }
    return keys;
  }
}
