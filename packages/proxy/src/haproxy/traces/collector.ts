// The helper's part in tracing: it reads the lines of traced requests from HAProxy's pipe.
import { mkdir } from 'node:fs/promises';
import { Socket } from 'node:net';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import type { Answerer } from '../helper/protocol.ts';
import { openPipe } from '../process/outputs.ts';
import type { SpanSender } from './sender.ts';

/** Clients can ask to be sampled, and logins need this process too. */
const MAX_SPANS_A_SECOND = 2_000;
const REPORT_EVERY_MS = 60_000;

export function spanCollector(
  path: string,
  reportProblem: (problem: string) => void,
): Answerer<'tracing'> {
  let sender: SpanSender | undefined;
  let reading: Promise<void> | undefined;
  let latest = Promise.resolve();
  let [second, taken, reportedAt] = [0, 0, -Infinity];

  function report(problem: string): void {
    if (performance.now() - reportedAt < REPORT_EVERY_MS) return;
    reportedAt = performance.now();
    reportProblem(problem);
  }

  function take(line: string): void {
    const now = Math.floor(performance.now() / 1000);
    if (now !== second) [second, taken] = [now, 0];
    if (++taken <= MAX_SPANS_A_SECOND) sender?.send(line);
    else report(`spans beyond ${MAX_SPANS_A_SECOND} a second are dropped`);
  }

  async function read(): Promise<void> {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    const pipe = new Socket({ fd: await openPipe(path), writable: false });
    createInterface(pipe).on('line', take);
  }

  return {
    keep(all) {
      const [tracing] = all.values();
      latest = latest
        .then(async () => {
          // The libraries are loaded only by a helper that traces.
          const { SpanSender } = await import('./sender.ts');
          sender?.stop();
          sender = tracing && new SpanSender(tracing, report);
          await (reading ??= read());
        })
        .catch((error: unknown) => reportProblem(`cannot collect spans: ${String(error)}`));
    },
  };
}
