import { reportFailure, runCommand } from './program.ts';

/** Outright, so that no clean-up that hangs can keep a deposed leader alive; but pipes may drain. */
function exit(code: number): void {
  setTimeout(() => process.exit(code), 500);
  process.stderr.write('', () => process.stdout.write('', () => process.exit(code)));
}

// A log line that cannot be written, as on a full disk, is no reason to stop serving.
process.stderr.on('error', () => undefined);

const stop = new AbortController();
for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => stop.abort());
// Unhandled rejections arrive here too.
process.once('uncaughtException', (error) => void reportFailure(error, true).then(exit));

void runCommand(process.argv, stop.signal).then(exit);
