import { Gauge, type Registry } from 'prom-client';
import type { Worker } from '../haproxy/live/worker.ts';
import { mostHandshakes } from '../haproxy/program/quic.ts';
import { atMost } from '../system.ts';
import { READ_TIMEOUT_MS } from './read-timeout.ts';

export interface QuicMetricsOptions {
  readonly registry: Registry;
  /** A listener's port, to the port that is bound for it. */
  readonly portMap: ReadonlyMap<number, number>;
  readonly worker: () => Pick<Worker, 'quicPorts' | 'quicHandshakes'> | undefined;
  readonly maxConnections: () => number;
}

/** How full the current worker's handshake slots are. Without HTTP/3, HAProxy is asked nothing. */
export function registerQuicMetrics(options: QuicMetricsOptions): void {
  const { registry, portMap, worker, maxConnections } = options;
  const listenerPorts = new Map([...portMap].map(([port, bound]) => [bound, port]));
  const portOf = (bound: number): number => listenerPorts.get(bound) ?? bound;

  const readHandshakes = async (): Promise<void> => {
    const current = worker();
    handshakes.reset();
    if (!current?.quicPorts.length) return;
    // A reload may take the worker away. This scrape then has no series.
    const all = await current.quicHandshakes().catch(() => undefined);
    if (!all) return;
    for (const bound of current.quicPorts) {
      for (const family of ['ipv4', 'ipv6']) {
        const own = all.filter((one) => one.bound === bound && one.family === family);
        handshakes.set({ port: portOf(bound), family }, own.length);
      }
    }
  };
  const handshakes: Gauge = new Gauge({
    name: 'holdfast_proxy_quic_handshakes',
    help: 'QUIC handshakes that have begun and not finished.',
    labelNames: ['port', 'family'],
    registers: [registry],
    collect: () => atMost(READ_TIMEOUT_MS, readHandshakes()),
  });
  new Gauge({
    name: 'holdfast_proxy_quic_handshake_limit',
    help: 'Unfinished QUIC handshakes of one address family at which a port ignores new clients.',
    labelNames: ['port'],
    registers: [registry],
    collect() {
      const ports = worker()?.quicPorts ?? [];
      this.reset();
      for (const bound of ports)
        this.set({ port: portOf(bound) }, mostHandshakes(maxConnections(), ports.length));
    },
  });
}
