// The helper's part in tracing: it reads the lines of traced requests from HAProxy's pipe.
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Answerer } from '../helper/protocol.ts';
import { readPipe } from './pipe-reader.ts';
import type { SpanSender } from './sender.ts';
import type { SpanCounts, SpanResult } from './span-counts.ts';

/**
 * Lines are made into spans once a second, so that reading the pipe stays quick. A batch is bounded,
 * since clients can ask to be sampled, and logins need this process too.
 */
const MAX_BATCH_SPANS = 2_000;
const MAX_BATCH_MIB = 4;
const MAX_BATCH_LENGTH = MAX_BATCH_MIB * 1024 * 1024;
const REPORT_EVERY_MS = 60_000;

export function spanCollector(
  path: string,
  reportProblem: (problem: string) => void,
  reportCounts: (counts: SpanCounts) => void,
): Answerer<'tracing'> {
  let sender: SpanSender | undefined;
  let reading: Promise<void> | undefined;
  let latest = Promise.resolve();
  let reportedAt = -Infinity;
  let counts: SpanCounts = {};

  function count(result: SpanResult, spans: number): void {
    counts[result] = (counts[result] ?? 0) + spans;
  }

  function dropOverRate(spans: number): void {
    count('over_rate', spans);
    report(`spans beyond ${MAX_BATCH_SPANS} or ${MAX_BATCH_MIB} MiB a second are dropped`);
  }

  function report(problem: string): void {
    if (performance.now() - reportedAt < REPORT_EVERY_MS) return;
    reportedAt = performance.now();
    reportProblem(problem);
  }

  async function read(): Promise<void> {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    let text = '';
    await readPipe(path, MAX_BATCH_LENGTH, (more) => {
      if (text.length < MAX_BATCH_LENGTH) text += more;
      else dropOverRate(more.split('\n').length - 1);
    });
    setInterval(() => {
      const lines = text.split('\n');
      text = lines.pop() ?? '';
      if (lines.length > MAX_BATCH_SPANS) dropOverRate(lines.length - MAX_BATCH_SPANS);
      for (const line of lines.slice(0, MAX_BATCH_SPANS)) sender?.send(line);
      if (Object.keys(counts).length > 0) reportCounts(counts);
      counts = {};
    }, 1000);
  }

  return {
    keep(all) {
      const [tracing] = all.values();
      latest = latest
        .then(async () => {
          // The libraries are loaded only by a helper that traces.
          const { SpanSender } = await import('./sender.ts');
          sender?.stop();
          sender = tracing && new SpanSender(tracing, { report, count });
          await (reading ??= read());
        })
        .catch((error: unknown) => reportProblem(`cannot collect spans: ${String(error)}`));
    },
  };
}
