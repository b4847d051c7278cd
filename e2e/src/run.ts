import { execFile } from 'node:child_process';

export interface RunOptions {
  readonly input?: string;
  readonly cwd?: string;
}

/** Gives a program's standard output. If it fails, the error holds all that it printed. */
export function run(command: readonly string[], { input, cwd }: RunOptions = {}): Promise<string> {
  const [program = '', ...args] = command;
  const options = { cwd, timeout: 300_000, maxBuffer: 64 * 1024 * 1024 };
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, options, (error, stdout) => {
      if (error) reject(new Error(`${error.message}${stdout}`, { cause: error }));
      else resolve(stdout);
    });
    // A program that ends without reading its input is judged by its exit code alone.
    child.stdin?.on('error', () => undefined).end(input);
  });
}
