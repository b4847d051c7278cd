import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Child, eventually, Hopeless, inRepository, scratchDirectory } from '@holdfast/envtest';

const HOLDFAST = inRepository('dist/holdfast.js');
const NO_KUBECONFIG = { KUBECONFIG: '/nonexistent/kubeconfig' };

export interface RunOptions {
  readonly input?: string | Buffer;
  readonly cwd?: string;
}

/** Runs the built command to its end. */
export async function holdfast(args: readonly string[], { input, cwd }: RunOptions = {}) {
  const child = spawn(process.execPath, [HOLDFAST, ...args], {
    cwd,
    env: { ...process.env, ...NO_KUBECONFIG },
  });
  child.stdin.end(input);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { code, stdout, stderr };
}

export async function holdfastJson(args: readonly string[], options?: RunOptions) {
  const { code, stdout, stderr } = await holdfast([...args, '--output', 'json'], options);
  if (stdout === '') throw new Error(`Exit ${code} with no output: ${stderr}`);
  return { code, ...JSON.parse(stdout) };
}

export function startHoldfast(args: readonly string[]) {
  return new Child(args[0]!, [process.execPath, HOLDFAST, ...args], { env: NO_KUBECONFIG });
}

/** Waits for the command's `nth` line that holds these words, and gives it. */
export function says(child: Child, words: string, nth = 1) {
  return eventually(() => {
    const line = child.lines.filter((one) => one.includes(words))[nth - 1];
    if (line === undefined && !child.running)
      throw new Hopeless(`Ended before "${words}".${child.tail()}`);
    return line ?? false;
  });
}

export function folderWith(files: Record<string, string | Buffer>) {
  const folder = scratchDirectory('manifests');
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** One object a line, so the nth is on line 2n - 1. */
export function documents(...objects: readonly (object | readonly object[])[]) {
  return objects
    .flat()
    .map((object) => JSON.stringify(object))
    .join('\n---\n');
}
