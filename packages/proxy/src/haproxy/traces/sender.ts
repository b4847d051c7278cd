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

/** While the collector is slow or away, spans past the queue's size are dropped. */
const BATCHING = { maxQueueSize: 4096 };

function exporterTo(url: string, report: (problem: string) => void): SpanExporter {
  const otlp = new OTLPTraceExporter({ url });
  return {
    export: (spans, done) =>
      otlp.export(spans, (result) => {
        if (result.error)
          report(`cannot send spans to ${new URL(url).host}: ${String(result.error)}`);
        done(result);
      }),
    shutdown: () => otlp.shutdown(),
  };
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
  readonly #provider: TracerProvider;
  readonly #tracer: Tracer;
  /** HAProxy has chosen the ids, and has already told them to the backend. */
  #ids = { traceId: '', spanId: '' };

  constructor({ url, serviceName }: Tracing, report: (problem: string) => void) {
    const service = { [ATTR_SERVICE_NAME]: serviceName, [ATTR_SERVICE_INSTANCE_ID]: hostname() };
    this.#provider = new TracerProvider({
      resource: defaultResource().merge(resourceFromAttributes(service)),
      sampler: new AlwaysOnSampler(),
      idGenerator: {
        generateTraceId: () => this.#ids.traceId,
        generateSpanId: () => this.#ids.spanId,
      },
      spanProcessors: [new BatchSpanProcessor({ exporter: exporterTo(url, report), ...BATCHING })],
    });
    this.#tracer = this.#provider.getTracer('holdfast');
  }

  send(text: string): void {
    const line = readRequestLine(text);
    if (!line) return;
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
}
