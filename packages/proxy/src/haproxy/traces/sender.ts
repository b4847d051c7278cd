import { hostname } from 'node:os';
import type { Tracing } from '@holdfast/config';
import {
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
  TraceFlags,
  type Context,
  type Tracer,
} from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { defaultResource, resourceFromAttributes } from '@opentelemetry/resources';
import {
  AlwaysOnSampler,
  BatchSpanProcessor,
  TracerProvider,
  type SpanExporter,
} from '@opentelemetry/sdk-trace';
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

export interface SenderListener {
  report(problem: string): void;
  count(result: SpanResult, spans: number): void;
}

function parentOf({ traceId, parentSpanId }: RequestLine): Context {
  const spanId = known(parentSpanId);
  if (!spanId) return ROOT_CONTEXT;
  return trace.setSpanContext(ROOT_CONTEXT, {
    traceId,
    spanId,
    traceFlags: TraceFlags.SAMPLED,
    isRemote: true,
  });
}

/** Makes spans of log lines, after the fact, and sends them to one collector by OTLP. */
export class SpanSender {
  readonly #listener: SenderListener;
  readonly #provider: TracerProvider;
  readonly #tracer: Tracer;
  /** HAProxy has chosen the ids, and has already told them to the backend. */
  #ids = { traceId: '', spanId: '' };
  /** The library drops in silence when its queue is full, so this follows the queue's length. */
  #queued = 0;

  constructor({ url, serviceName }: Tracing, listener: SenderListener) {
    this.#listener = listener;
    const exporter = this.#exporterTo(url);
    const service = { [ATTR_SERVICE_NAME]: serviceName, [ATTR_SERVICE_INSTANCE_ID]: hostname() };
    this.#provider = new TracerProvider({
      resource: defaultResource().merge(resourceFromAttributes(service)),
      sampler: new AlwaysOnSampler(),
      idGenerator: {
        generateTraceId: () => this.#ids.traceId,
        generateSpanId: () => this.#ids.spanId,
      },
      spanProcessors: [new BatchSpanProcessor({ exporter, maxQueueSize: MAX_QUEUED })],
    });
    this.#tracer = this.#provider.getTracer('holdfast');
  }

  send(text: string): void {
    const line = readRequestLine(text);
    if (!line) return;
    if (this.#queued >= MAX_QUEUED) {
      this.#listener.count('queue_full', 1);
      return;
    }
    this.#queued++;
    this.#ids = line;
    const endedAt = new Date(line.time);
    const startTime = new Date(endedAt.getTime() - line.durationMs);
    const options = { kind: SpanKind.SERVER, startTime, attributes: attributesOf(line) };
    const span = this.#tracer.startSpan(spanName(line), options, parentOf(line));
    if (errorType(line)) span.setStatus({ code: SpanStatusCode.ERROR });
    span.end(endedAt);
  }

  /** Sends what is queued, if the collector takes it. */
  stop(): void {
    this.#provider.shutdown().catch(() => undefined);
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
