import { constants, writeFile } from 'node:fs/promises';
import { describeError } from '@holdfast/telemetry/describe-error';
import { Command, CommanderError } from 'commander';
import { COMMANDS } from './commands/index.ts';
import { EXIT, ExitError, Unsuccessful } from './exit.ts';
import { VERSION } from './version.ts';

/** The kubelet mounts this file, and `kubectl describe pod` shows what is written to it. */
const TERMINATION_LOG = process.env.HOLDFAST_TERMINATION_LOG ?? '/dev/termination-log';

async function leaveLastWords(line: string): Promise<void> {
  // Outside a pod there is no such file, and standard error has the same line.
  await writeFile(TERMINATION_LOG, line, { flag: constants.O_WRONLY | constants.O_TRUNC }).catch(
    () => undefined,
  );
}

/** Says why the command ends, in one last line. A bug also gets its stack, for the report. */
export async function reportFailure(
  error: unknown,
  isBug = [TypeError, RangeError, ReferenceError].some((type) => error instanceof type),
): Promise<number> {
  const line = `holdfast: ${describeError(error)}\n`;
  const stack = isBug && error instanceof Error ? `${error.stack ?? ''}\n` : '';
  process.stderr.write(stack + line);
  await leaveLastWords(line);
  return error instanceof ExitError ? error.code : EXIT.failure;
}

/** Flags in, exit code out. `stop` asks a long-running command to end cleanly. */
export async function runCommand(argv: readonly string[], stop: AbortSignal): Promise<number> {
  const program = new Command('holdfast')
    .description('A Kubernetes Ingress and Gateway API controller with HAProxy as its data plane.')
    .version(VERSION)
    .exitOverride();
  for (const register of COMMANDS) register(program, stop);

  try {
    await program.parseAsync(argv);
    return EXIT.ok;
  } catch (error) {
    if (error instanceof Unsuccessful) return EXIT.failure;
    if (error instanceof CommanderError) {
      if (error.exitCode === 0) return EXIT.ok;
      await leaveLastWords(error.message);
      return EXIT.usage;
    }
    const isInterrupt = stop.aborted && (error as Error).name === 'AbortError';
    return reportFailure(isInterrupt ? 'interrupted' : error);
  }
}
