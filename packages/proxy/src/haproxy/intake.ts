import { join } from 'node:path';
import {
  entryId,
  Inliner,
  type Change,
  type ProxyFacts,
  type RefusedEntry,
} from '@holdfast/config';
import type { Helper } from './helper/helper.ts';
import type { Lookups } from './lookups/lookups.ts';
import { SELF_SIGNED_FILE } from './names.ts';
import { Shares } from './policies/rate-limits/shares.ts';
import { terminationOf } from './program/entrance.ts';
import { selfSignedCertificate } from './self-signed.ts';
import type { Wanted } from './wanted/wanted.ts';

export interface IntakeOptions {
  readonly directory: string;
  readonly wanted: Wanted;
  readonly lookups: Lookups;
  readonly helper: Helper;
}

function terminatesTls([table, , entry]: Change): boolean {
  return table === 'listeners' && entry !== null && terminationOf(entry) !== undefined;
}

/** Takes changes into `Wanted`, and does the I/O that they need before HAProxy may have them. */
export class Intake {
  readonly #options: IntakeOptions;
  readonly #inliner = new Inliner({ fold: ['secrets', 'hostLists'] });
  readonly #shares = new Shares();
  /** The latest change of each entry that `Wanted` does not have yet. */
  readonly #pending = new Map<string, Change>();

  constructor(options: IntakeOptions) {
    this.#options = options;
  }

  add(changes: readonly Change[]): void {
    for (const change of this.#inliner.apply(changes))
      this.#pending.set(entryId(change), this.#shares.adapt(change));
  }

  setFacts(facts: ProxyFacts): void {
    this.#options.wanted.backends.setFacts(facts);
    for (const change of this.#shares.setReadyProxies(facts.readyProxies))
      this.#pending.set(entryId(change), change);
  }

  /** If this rejects, the changes are kept for the next call. It must not overlap with `add`. */
  async flush(): Promise<void> {
    const { wanted, lookups, helper } = this.#options;
    const changes = [...this.#pending.values()];
    if (changes.some(terminatesTls)) await this.prepareSelfSigned();
    wanted.update(changes);
    await Promise.all([lookups.askNew(), helper.add(changes)]);
    wanted.finishUpdate();
    this.#pending.clear();
  }

  async prepareSelfSigned(): Promise<void> {
    const { directory, wanted } = this.#options;
    if (wanted.hasSelfSigned) return;
    wanted.setSelfSigned(await selfSignedCertificate(join(directory, SELF_SIGNED_FILE)));
  }

  *refused(): Iterable<RefusedEntry> {
    yield* this.#inliner.refused();
    yield* this.#options.wanted.refused();
  }
}
