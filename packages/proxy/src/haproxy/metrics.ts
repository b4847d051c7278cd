import { Counter, Gauge, Histogram, type Registry } from 'prom-client';

export interface DataPlaneMetrics {
  readonly reloads: Counter;
  readonly reloadFailures: Counter;
  readonly restarts: Counter;
  readonly driftRepairs: Counter;
  readonly oldWorkersEnded: Counter;
  readonly oldWorkers: Gauge;
  readonly applySeconds: Histogram;
}

export function createMetrics(registry: Registry, isStoreDown: () => boolean): DataPlaneMetrics {
  new Gauge({
    name: 'holdfast_proxy_rate_limit_store_down',
    help: "1 while the fleet's store cannot be used, so that each proxy enforces its share of a limit.",
    registers: [registry],
    collect() {
      this.set(Number(isStoreDown()));
    },
  });
  const counter = (name: string, help: string): Counter =>
    new Counter({ name: `holdfast_proxy_${name}_total`, help, registers: [registry] });
  return {
    reloads: counter('reloads', 'Reloads of HAProxy.'),
    reloadFailures: counter(
      'reload_failures',
      'Reloads that failed and left the old worker serving.',
    ),
    restarts: counter(
      'restarts',
      'Times that HAProxy was found dead or frozen, and started again.',
    ),
    driftRepairs: counter(
      'drift_repairs',
      'Times that HAProxy differed from its config and was repaired.',
    ),
    oldWorkersEnded: counter(
      'old_workers_ended',
      'Old workers that were ended, with their connections, to keep within the cap.',
    ),
    oldWorkers: new Gauge({
      name: 'holdfast_proxy_old_workers',
      help: 'Workers that a reload has replaced, and that still have connections.',
      registers: [registry],
    }),
    applySeconds: new Histogram({
      name: 'holdfast_proxy_apply_duration_seconds',
      help: 'Time from receiving a change to its being live in HAProxy.',
      buckets: [0.0005, 0.001, 0.002, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 5],
      registers: [registry],
    }),
  };
}
