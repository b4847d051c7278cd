import type { Source } from '@holdfast/config';
import { Counter, Gauge, type Registry } from 'prom-client';
import type { Reason } from '../haproxy/ejection/watched-backend.ts';
import { LabelledServices, SERVICE_LABELS } from './service-labels.ts';

const REASONS: readonly Reason[] = ['failing', 'silent'];

/** Returns the function that counts an ejection. At most `limit` Service ports get series of their own. */
export function registerEjectionMetrics(
  registry: Registry,
  limit: number,
  configured: () => Iterable<Source>,
  ejected: () => Iterable<[Source, servers: readonly string[]]>,
): (source: Source, reason: Reason) => void {
  const services = new LabelledServices(limit);
  const ejections = new Counter({
    name: 'holdfast_proxy_ejections_total',
    help: 'Times that an endpoint of a Service was taken out.',
    labelNames: [...SERVICE_LABELS, 'reason'],
    registers: [registry],
  });
  const retireSeries = (now: number): void => {
    for (const labels of services.retire(configured(), now)) {
      for (const reason of REASONS) ejections.remove({ ...labels, reason });
    }
  };
  const out: Gauge = new Gauge({
    name: 'holdfast_proxy_ejected_endpoints',
    help: 'Endpoints of a Service that are out now.',
    labelNames: SERVICE_LABELS,
    registers: [registry],
    collect() {
      const now = performance.now();
      retireSeries(now);
      out.reset();
      for (const [source, { length }] of ejected())
        out.inc(services.labelsFor(source, now), length);
    },
  });
  return (source, reason) => {
    const now = performance.now();
    retireSeries(now);
    ejections.inc({ ...services.labelsFor(source, now), reason });
  };
}
