import {
  createReadStream,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  type Stats,
} from 'node:fs';
import { join } from 'node:path';
import { addAbortSignal, type Readable } from 'node:stream';
import { getSystemErrorMap } from 'node:util';
import { UnreadableInput } from './unreadable.ts';

const STANDARD_INPUT = '-';
export const MAX_INPUT_BYTES = 256 * 1024 * 1024;
const MANIFEST_NAME = /\.(ya?ml|json)$/i;

export interface InputFile {
  readonly path: string;
  /** Undefined for standard input. */
  readonly stats: Stats | undefined;
}

export interface InputText {
  readonly file: string;
  readonly text: string;
}

function unreadable(path: string, error: unknown): unknown {
  const { errno = 0, path: culprit = path } = error as NodeJS.ErrnoException;
  const [, why] = getSystemErrorMap().get(errno) ?? [];
  return why ? new UnreadableInput(culprit, why) : error;
}

function tooLarge(path: string): UnreadableInput {
  return new UnreadableInput(
    path,
    `the input is larger than ${MAX_INPUT_BYTES / 2 ** 20} MiB; give it in parts`,
  );
}

/** The named files, and the manifests at any depth of the named folders; each once. */
export function listFiles(paths: readonly string[]): InputFile[] {
  const files: InputFile[] = [];
  const visited = new Set<string>();

  function visit(path: string, stats: Stats): void {
    // A shell's <(command) is a link to a pipe, which has no real path.
    const identity = stats.isFIFO() || stats.isSocket() ? path : realpathSync(path);
    if (visited.has(identity)) return;
    visited.add(identity);
    if (!stats.isDirectory()) return void files.push({ path, stats });
    for (const name of readdirSync(path).sort()) {
      if (name.startsWith('.') || name === 'node_modules') continue;
      const isManifest = MANIFEST_NAME.test(name);
      const file = join(path, name);
      // A dangling link matters only if it is named as a manifest is.
      const entry = isManifest ? statSync(file) : statSync(file, { throwIfNoEntry: false });
      if (entry && (entry.isDirectory() || (entry.isFile() && isManifest))) visit(file, entry);
    }
  }

  for (const path of new Set(paths)) {
    try {
      if (path === STANDARD_INPUT) files.push({ path, stats: undefined });
      else visit(path, statSync(path));
    } catch (error) {
      throw unreadable(path, error);
    }
  }
  return files;
}

/** A manifest starts with an ASCII character, so UTF-16 shows by a zero byte even with no BOM. */
function encodingOf([first, second]: Buffer): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || first === 0 ? 'utf-16be' : 'utf-8';
}

function decode(file: string, bytes: Buffer): string {
  const encoding = encodingOf(bytes);
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    // Files joined by `cat` bring their BOMs along.
    return text.replace(/\r\n?/g, '\n').replace(/^\uFEFF+/gm, '');
  } catch {
    const [readable = ''] = new TextDecoder(encoding).decode(bytes).split('\uFFFD', 1);
    const line = readable.split('\n').length;
    throw new UnreadableInput(
      { file, line },
      'this is not UTF-8 or UTF-16 text; save the file as UTF-8',
    );
  }
}

async function readStream(file: string, stream: Readable, room: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    if ((room -= chunk.length) < 0) throw tooLarge(file);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function* readTexts(
  paths: readonly string[],
  signal: AbortSignal,
): AsyncGenerator<InputText> {
  const files = listFiles(paths);
  let room = MAX_INPUT_BYTES;
  for (const { path, stats } of files) if ((room -= stats?.size ?? 0) < 0) throw tooLarge(path);

  for (const { path, stats } of files) {
    const file = stats ? path : 'stdin';
    let bytes: Buffer;
    try {
      if (stats?.isFile()) bytes = readFileSync(path);
      else {
        const stream = addAbortSignal(signal, stats ? createReadStream(path) : process.stdin);
        bytes = await readStream(file, stream, room);
        room -= bytes.length;
      }
    } catch (error) {
      throw unreadable(file, error);
    }
    yield { file, text: decode(file, bytes) };
  }
}
