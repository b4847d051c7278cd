// The bytes of the state file. docs/internals/admin-protocol.md describes them; every release reads format 1.
import { ProxyConfig, revealedJson, type RawChange } from '@holdfast/config';
import { RollbackGuards } from './rollback-guards.ts';

export const HEADER = 'holdfast-state 1\n';

const COMMIT = 'commit ';
const NEWLINE = 0x0a;
const CHUNK_LENGTH = 64 * 1024;

/** Changes that stand or fall together. The config's hash after them is also their checksum. */
export interface Commit {
  readonly changes: readonly RawChange[];
  readonly hash: string;
}

export interface DecodedState {
  readonly config: ProxyConfig<RawChange>;
  /** Those that the file holds besides. */
  readonly guards: RollbackGuards;
  /** Where the first commit ends. */
  readonly snapshotBytes: number;
  /** Where the last commit ends. Anything beyond is an append that a crash cut short. */
  readonly committedBytes: number;
}

/** In chunks, so that a large config is never one string and never holds up the event loop. */
export function* encodeCommits(
  commits: readonly Commit[],
  guards = new RollbackGuards(),
): Generator<string> {
  let chunk = '';
  for (const commit of commits) {
    const { changes, hash } = guards.addTo(commit.changes, commit.hash);
    for (const change of changes) {
      chunk += `${revealedJson(change)}\n`;
      if (chunk.length < CHUNK_LENGTH) continue;
      yield chunk;
      chunk = '';
    }
    chunk += `${COMMIT}${hash}\n`;
  }
  yield chunk;
}

function checkHeader(bytes: Buffer): void {
  const start = bytes.toString('latin1', 0, 32);
  if (start.startsWith(HEADER)) return;
  const [, format] = /^holdfast-state (\d+)\n/.exec(start) ?? [];
  if (format === undefined) throw new Error('it does not start with the header of a state file');
  throw new Error(`it has format ${format}, and this release reads format 1`);
}

function isChange(value: unknown): value is RawChange {
  if (!Array.isArray(value) || value.length !== 3) return false;
  return typeof value[0] === 'string' && typeof value[1] === 'string';
}

function parseChange(line: string): RawChange | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isChange(value) ? value : undefined;
  } catch {
    // The parser's message quotes the line, which may hold a private key.
    return undefined;
  }
}

/** Replays a state file. Throws if any of it is damaged: an earlier commit may be long outdated. */
export function decodeState(bytes: Buffer): DecodedState {
  checkHeader(bytes);
  const config = new ProxyConfig<RawChange>();
  let uncommitted: RawChange[] = [];
  let snapshotBytes: number | undefined;
  let committedBytes = 0;

  for (let start = HEADER.length, number = 2; ; number++) {
    const end = bytes.indexOf(NEWLINE, start);
    if (end === -1) break;
    const line = bytes.toString('utf8', start, end);
    start = end + 1;
    if (line.startsWith(COMMIT)) {
      config.apply(uncommitted);
      if (line !== COMMIT + config.hash) throw new Error(`the checksum on line ${number} is wrong`);
      uncommitted = [];
      snapshotBytes ??= start;
      committedBytes = start;
    } else {
      const change = parseChange(line);
      if (!change) throw new Error(`line ${number} is neither a change nor a commit`);
      uncommitted.push(change);
    }
  }
  if (snapshotBytes === undefined) throw new Error('it ends before its first commit');
  return { config, guards: RollbackGuards.takeFrom(config), snapshotBytes, committedBytes };
}
