import { SHARED_TABLES, type Table } from '@holdfast/config';
import { Gauge, type Registry } from 'prom-client';
import type { LiveConfig } from '../live-config.ts';

const TABLES: readonly Table[] = [
  'listeners',
  'routes',
  'backends',
  'endpointLists',
  'certificates',
  'authorities',
  ...SHARED_TABLES,
];

/** What the proxy holds, and how much of that it cannot serve. */
export function registerConfigMetrics(registry: Registry, config: LiveConfig): void {
  new Gauge({
    name: 'holdfast_proxy_config_entries',
    help: 'Entries in the config that the proxy holds, by table.',
    labelNames: ['table'],
    registers: [registry],
    collect() {
      for (const table of TABLES) this.set({ table }, config.table(table).size);
    },
  });
  new Gauge({
    name: 'holdfast_proxy_refused_entries',
    help: 'Entries that the proxy holds but cannot serve as they were sent.',
    registers: [registry],
    collect() {
      this.set([...config.refused()].filter(({ unhealthy }) => !unhealthy).length);
    },
  });
}
