// The helper's part in tracing: it reads the lines of traced requests from HAProxy's pipe.
import { mkdir } from 'node:fs/promises';
import { Socket } from 'node:net';
import { dirname } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import type { Answerer } from '../helper/protocol.ts';
import { openPipe } from '../process/outputs.ts';
import type { SpanSender } from './sender.ts';

/**
 * Lines are made into spans once a second, so that reading the pipe stays quick. A batch is bounded,
 * since clients can ask to be sampled, and logins need this process too.
 */
const MAX_BATCH_SPANS = 2_000;
const MAX_BATCH_LENGTH = 4 * 1024 * 1024;
const PIPE_BYTES = 64 * 1024;
const REPORT_EVERY_MS = 60_000;

export function spanCollector(
  path: string,
  reportProblem: (problem: string) => void,
): Answerer<'tracing'> {
  let sender: SpanSender | undefined;
  let reading: Promise<void> | undefined;
  let latest = Promise.resolve();
  let reportedAt = -Infinity;

  function report(problem: string): void {
    if (performance.now() - reportedAt < REPORT_EVERY_MS) return;
    reportedAt = performance.now();
    reportProblem(problem);
  }

  async function read(): Promise<void> {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    const fd = await openPipe(path);
    const [buffer, decoder] = [Buffer.alloc(PIPE_BYTES), new StringDecoder()];
    let text = '';
    const callback = (length: number): true => {
      if (text.length < MAX_BATCH_LENGTH) text += decoder.write(buffer.subarray(0, length));
      return true;
    };
    // Nearly every line wakes this process, and `onread` spares it the work of a stream.
    const options = { fd, writable: false, onread: { buffer, callback } };
    new Socket(options);
    setInterval(() => {
      const lines = text.split('\n');
      text = lines.pop() ?? '';
      if (lines.length > MAX_BATCH_SPANS)
        report(`spans beyond ${MAX_BATCH_SPANS} a second are dropped`);
      for (const line of lines.slice(0, MAX_BATCH_SPANS)) sender?.send(line);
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
          sender = tracing && new SpanSender(tracing, report);
          await (reading ??= read());
        })
        .catch((error: unknown) => reportProblem(`cannot collect spans: ${String(error)}`));
    },
  };
}
