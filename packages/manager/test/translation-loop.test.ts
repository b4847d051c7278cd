import { systemClock } from '@holdfast/kube';
import { createTranslator } from '@holdfast/parser';
import { createRegistry, type Logger } from '@holdfast/telemetry';
import { OPTIONS } from '../../parser/test/support/cluster.ts';
import { Metrics } from '../src/metrics.ts';
import { TranslationLoop } from '../src/translation-loop.ts';

test("translates again at the parser's deadline, although no input changes", async () => {
  const translator = createTranslator(OPTIONS);
  const flush = translator.flush.bind(translator);
  let deadline: number | undefined;
  const stop = new AbortController();
  translator.flush = (nowMs = 0) => {
    deadline ??= nowMs + 50;
    if (nowMs >= deadline) stop.abort('the deadline was seen');
    return { ...flush(nowMs), nextDeadline: deadline };
  };
  const metrics = new Metrics(createRegistry('manager', 'test'));
  const loop = new TranslationLoop(translator, metrics, {} as Logger, systemClock);
  loop.change(() => undefined);
  await expect(loop.run(stop.signal)).rejects.toBe('the deadline was seen');
}, 10_000);
