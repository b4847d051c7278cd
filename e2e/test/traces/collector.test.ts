// A client and a backend that use the OpenTelemetry SDK, with Holdfast between them, and a real collector.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import * as env from '@holdfast/envtest';
import {
  defaultTextMapGetter,
  defaultTextMapSetter,
  ROOT_CONTEXT,
  SpanKind,
  trace,
} from '@opentelemetry/api';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { SimpleSpanProcessor, TracerProvider } from '@opentelemetry/sdk-trace';

env.useCleanUp();

async function startCollector() {
  const { address, port } = env.place({});
  const path = join(env.scratchDirectory('traces'), 'spans.json');
  const config = {
    receivers: { otlp: { protocols: { http: { endpoint: `${address}:${port}` } } } },
    exporters: { file: { path } },
    service: {
      telemetry: { metrics: { level: 'none' } },
      pipelines: { traces: { receivers: ['otlp'], exporters: ['file'] } },
    },
  };
  new env.Child('collector', [
    env.inRepository('.tools/e2e/collector'),
    `--config=yaml:${JSON.stringify(config)}`,
  ]);
  await env.eventually(() => env.request({ address, port }));
  const spans = () =>
    readFileSync(path, 'utf8')
      .split('\n')
      .filter(Boolean)
      .flatMap((line) => JSON.parse(line).resourceSpans)
      .flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans));
  return { endpoint: `http://${address}:${port}`, spans };
}

test("a client's span, ours and the backend's are one trace", async () => {
  const { endpoint, spans } = await startCollector();
  const exporter = new OTLPTraceExporter({ url: `${endpoint}/v1/traces` });
  const provider = new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter })] });
  env.onCleanUp(() => provider.shutdown());
  const [tracer, propagator] = [provider.getTracer('shop'), new W3CTraceContextPropagator()];

  const at = env.place({});
  const backend = createServer(({ headers }, response) => {
    const parent = propagator.extract(ROOT_CONTEXT, headers, defaultTextMapGetter);
    tracer.startSpan('backend', { kind: SpanKind.SERVER }, parent).end();
    response.end();
  });
  await env.listen(backend, at.address, at.port);

  const controlPlane = await env.startControlPlane();
  const { api } = controlPlane;
  await env.installHoldfastCrds(api);
  const { proxy } = await env.startStack({ controlPlane });
  const parameters = {
    apiGroup: 'holdfast.dev',
    kind: 'FleetConfig',
    name: 'traced',
    namespace: 'holdfast',
    scope: 'Namespace',
  };
  await api.apply(
    env.object('FleetConfig', 'holdfast/traced', {
      spec: { tracing: { endpoint, sampleRatio: 0 } },
    }),
  );
  await api.patch('IngressClass/holdfast', { spec: { parameters } });
  await api.apply(
    env.serviceFor('web', at),
    env.ingress('shop', { host: 'shop.test', path: '/cart', service: 'web' }),
  );
  await env.eventually(
    async () =>
      (await proxy.request('shop.test/cart')).status === 200 && proxy.helperPids().length > 0,
  );

  const client = tracer.startSpan('client', { kind: SpanKind.CLIENT });
  const headers = {};
  propagator.inject(trace.setSpan(ROOT_CONTEXT, client), headers, defaultTextMapSetter);
  await proxy.request('shop.test/cart/7', { headers });
  client.end();

  await env.eventually(() => {
    const ofTrace = spans().filter(({ traceId }) => traceId === client.spanContext().traceId);
    const parentOf = ({ parentSpanId }) =>
      ofTrace.find(({ spanId }) => spanId === parentSpanId)?.name;
    expect(Object.fromEntries(ofTrace.map((span) => [span.name, parentOf(span)]))).toEqual({
      client: undefined,
      'GET /cart': 'client',
      backend: 'GET /cart',
    });
  });
});
