// The files of issuers' documents. One that no policy uses is set aside rather than removed, since a
// policy leaves the config while it is closed, as when its issuer's Service is being made anew.
import { existsSync, readdirSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';

const UNUSED = '.unused';
/** Keys may have been withdrawn meanwhile, so a policy that returns later starts without them. */
const UNUSED_MS = 3_600_000;
const MAX_UNUSED = 64;

function isRecent(modifiedAt: number): boolean {
  return Date.now() - modifiedAt < UNUSED_MS;
}

/** Its work is synchronous, so that a file is never set aside and taken back at the same time. */
export class DocumentFiles {
  constructor(private readonly directory: string) {}

  /** Returns a document's path, where its last copy is if that is still kept. */
  take(name: string): string {
    const path = join(this.directory, name);
    // A fetch that ended after the file was set aside has written a newer copy.
    if (existsSync(path)) return path;
    try {
      if (isRecent(statSync(path + UNUSED).mtimeMs)) renameSync(path + UNUSED, path);
    } catch {
      // None was set aside.
    }
    return path;
  }

  keepOnly(used: ReadonlySet<string>): void {
    try {
      for (const file of readdirSync(this.directory))
        if (!file.endsWith(UNUSED) && !used.has(file.replace(/\.new$/, ''))) this.#setAside(file);
      this.#removeOldest();
    } catch {
      // There is no directory yet, or else the next change tries again.
    }
  }

  #setAside(file: string): void {
    const path = join(this.directory, file);
    utimesSync(path, new Date(), new Date());
    renameSync(path, path + UNUSED);
  }

  #removeOldest(): void {
    const newestFirst = readdirSync(this.directory)
      .filter((file) => file.endsWith(UNUSED))
      .map((file) => join(this.directory, file))
      .map((path) => ({ path, since: statSync(path).mtimeMs }))
      .sort((a, b) => b.since - a.since);
    for (const [index, { path, since }] of newestFirst.entries())
      if (index >= MAX_UNUSED || !isRecent(since)) rmSync(path);
  }
}
