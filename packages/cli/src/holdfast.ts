#!/usr/bin/env node
import { runCommand } from './program.ts';

const stop = new AbortController();
for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => stop.abort());

const code = await runCommand(process.argv, stop.signal);
// Exit outright, so that no clean-up that hangs can keep a deposed leader alive; but let pipes drain.
setTimeout(() => process.exit(code), 500);
process.stderr.write('', () => process.stdout.write('', () => process.exit(code)));
