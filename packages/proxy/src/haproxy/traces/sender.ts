import { hostname } from 'node:os';
import type { Tracing } from '@holdfast/config';
import {
  SpanKind,
  SpanStatusCode,
  TraceFlags,
  type HrTime,
  type SpanContext,
} from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { defaultResource, resourceFromAttributes, type Resource } from '@opentelemetry/resources';
import { BatchSpanProcessor, type ReadableSpan, type SpanExporter } from '@opentelemetry/sdk-trace';
import { ATTR_SERVICE_INSTANCE_ID, ATTR_SERVICE_NAME } from '@opentelemetry/semantic-conventions';
import {
  attributesOf,
  errorType,
  known,
  readRequestLine,
  spanName,
  type RequestLine,
} from './request-line.ts';
import type { SpanResult } from './span-counts.ts';

/** While the collector is slow or away, spans past the queue's size are dropped. */
const MAX_QUEUED = 4096;
const SEND_AFTER_MS = 2_000;

const SCOPE = { name: 'holdfast' };

export interface SenderListener {
  report(problem: string): void;
  count(result: SpanResult, spans: number): void;
}

function hrTime(ms: number): HrTime {
  return [Math.floor(ms / 1000), (ms % 1000) * 1e6];
}

/** No tracer is needed: HAProxy has chosen the ids, and has already told them to the backend. */
function spanOf(line: RequestLine, resource: Resource): ReadableSpan {
  const { traceId, durationMs } = line;
  const contextOf = (spanId: string): SpanContext => ({
    traceId,
    spanId,
    traceFlags: TraceFlags.SAMPLED,
  });
  const [context, parentId] = [contextOf(line.spanId), known(line.parentSpanId)];
  const endedAt = Date.parse(line.time);
  return {
    name: spanName(line),
    kind: SpanKind.SERVER,
    spanContext: () => context,
    parentSpanContext: parentId ? { ...contextOf(parentId), isRemote: true } : undefined,
    startTime: hrTime(endedAt - durationMs),
    endTime: hrTime(endedAt),
    duration: hrTime(durationMs),
    ended: true,
    status: { code: errorType(line) ? SpanStatusCode.ERROR : SpanStatusCode.UNSET },
    attributes: attributesOf(line),
    resource,
    instrumentationScope: SCOPE,
    links: [],
    events: [],
    droppedAttributesCount: 0,
    droppedEventsCount: 0,
    droppedLinksCount: 0,
  };
}

/** Makes spans of log lines, after the fact, and sends them to one collector by OTLP. */
export class SpanSender {
  readonly #listener: SenderListener;
  readonly #resource: Resource;
  readonly #processor: BatchSpanProcessor;
  /** The library drops in silence when its queue is full, so this follows the queue's length. */
  #queued = 0;

  constructor({ url, serviceName }: Tracing, listener: SenderListener) {
    this.#listener = listener;
    const exporter = this.#exporterTo(url);
    const service = { [ATTR_SERVICE_NAME]: serviceName, [ATTR_SERVICE_INSTANCE_ID]: hostname() };
    this.#resource = defaultResource().merge(resourceFromAttributes(service));
    this.#processor = new BatchSpanProcessor({
      exporter,
      maxQueueSize: MAX_QUEUED,
      scheduledDelayMillis: SEND_AFTER_MS,
    });
  }

  send(text: string): void {
    const line = readRequestLine(text);
    if (!line) return;
    if (this.#queued >= MAX_QUEUED) {
      this.#listener.count('queue_full', 1);
      return;
    }
    this.#queued++;
    this.#processor.onEnd(spanOf(line, this.#resource));
  }

  /** Sends what is queued, if the collector takes it. */
  stop(): void {
    this.#processor.shutdown().catch(() => undefined);
  }

  #exporterTo(url: string): SpanExporter {
    const otlp = new OTLPTraceExporter({ url });
    return {
      export: (spans, done) => {
        this.#queued -= spans.length;
        otlp.export(spans, (result) => {
          const { error } = result;
          if (error)
            this.#listener.report(`cannot send spans to ${new URL(url).host}: ${String(error)}`);
          this.#listener.count(error ? 'send_failed' : 'sent', spans.length);
          done(result);
        });
      },
      shutdown: () => otlp.shutdown(),
    };
  }
}
