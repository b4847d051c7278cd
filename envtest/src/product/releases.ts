import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { inRepository } from '../repository.ts';

export interface Release {
  readonly version: string;
  readonly commit: string;
  /** False in a shallow clone, or in a copy with no history: the release cannot be built there. */
  readonly inHistory: boolean;
  /** Its `holdfast` command, which `scripts/setup.sh releases` builds from its commit. */
  readonly program: string;
}

/** Every release that today's code must work with. */
export function releases(): Release[] {
  const listing = readFileSync(inRepository('envtest/releases.json'), 'utf8');
  const commits = JSON.parse(listing) as Record<string, string>;
  return Object.entries(commits).map(([version, commit]) => ({
    version,
    commit,
    inHistory:
      spawnSync('git', ['cat-file', '-e', commit], { cwd: inRepository('.') }).status === 0,
    program: inRepository(`.tools/releases/${version}/holdfast.js`),
  }));
}
