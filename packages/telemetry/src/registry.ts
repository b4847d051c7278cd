import { collectDefaultMetrics, Gauge, Registry } from 'prom-client';

/** Default metrics whose names break Prometheus's conventions: gauges that end in `_total`. */
const MISNAMED = ['handles', 'requests', 'resources'].map((of) => `nodejs_active_${of}_total`);

/** A registry with the process's own metrics and `holdfast_build_info`. */
export function createRegistry(component: 'manager' | 'proxy', version: string): Registry {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });
  for (const name of MISNAMED) registry.removeSingleMetric(name);
  new Gauge({
    name: 'holdfast_build_info',
    help: 'Always 1, labelled with the component and its version.',
    labelNames: ['component', 'version'],
    registers: [registry],
  }).set({ component, version }, 1);
  return registry;
}
