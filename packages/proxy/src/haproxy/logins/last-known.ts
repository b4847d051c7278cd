import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const FRESH_MS = 60_000;
/** Anyone can ask for a fetch, by sending a token with a key that is not known. */
const MIN_INTERVAL_MS = 1_000;
/** How long a request waits for a newer copy, when there is an older one to go on with. */
const PATIENCE_MS = 1_000;

/**
 * A JSON document of an issuer's. The last good copy is used for as long as no newer one can be had,
 * and is kept in a file, so it outlasts the helper too.
 */
export class LastKnown<T> {
  #value: T | undefined;
  #fetchedAt = -Infinity;
  #askedAt = -Infinity;
  #fetching: Promise<void> | undefined;
  #failing = false;
  readonly #loaded: Promise<void>;

  constructor(
    private readonly path: string,
    private readonly fetch: () => Promise<T>,
    private readonly onFailure: (error: unknown) => void,
  ) {
    this.#loaded = readFile(path, 'utf8')
      .then((text) => void (this.#value ??= JSON.parse(text) as T))
      .catch(() => undefined);
    this.#fetching = this.#refresh();
  }

  /** Undefined if there has never been a copy. */
  async get(): Promise<T | undefined> {
    await this.#loaded;
    if (performance.now() - this.#fetchedAt < FRESH_MS) return this.#value;
    if (this.#value === undefined || !this.#failing) return this.newest();
    this.#ask();
    return this.#value;
  }

  /** For when the copy will not do. It waits even after a failure, since the issuer may be back. */
  async newest(): Promise<T | undefined> {
    this.#ask();
    if (this.#value === undefined) await this.#fetching;
    else await Promise.race([this.#fetching, sleep(PATIENCE_MS)]);
    return this.#value;
  }

  #ask(): void {
    if (this.#fetching || performance.now() - this.#askedAt < MIN_INTERVAL_MS) return;
    this.#askedAt = performance.now();
    this.#fetching = this.#refresh();
  }

  async #refresh(): Promise<void> {
    try {
      this.#value = await this.fetch();
      this.#fetchedAt = performance.now();
      this.#failing = false;
      // Without the file the copy still serves, until the helper ends.
      await this.#save().catch(() => undefined);
    } catch (error) {
      if (!this.#failing) this.onFailure(error);
      this.#failing = true;
    }
    this.#fetching = undefined;
  }

  async #save(): Promise<void> {
    await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
    await writeFile(`${this.path}.new`, JSON.stringify(this.#value), { mode: 0o600 });
    await rename(`${this.path}.new`, this.path);
  }
}
