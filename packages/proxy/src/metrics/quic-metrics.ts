import { Counter, Gauge, type Registry } from 'prom-client';
import type { Worker } from '../haproxy/live/worker.ts';
import { atMost } from '../system.ts';
import { READ_TIMEOUT_MS } from './read-timeout.ts';

export interface QuicMetricsOptions {
  readonly registry: Registry;
  /** A listener's port, to the port that is bound for it. */
  readonly portMap: ReadonlyMap<number, number>;
  readonly worker: () => Pick<Worker, 'quicPorts' | 'quicConnections'> | undefined;
  readonly slots: (ports: number) => number;
}

/**
 * How full the current worker's handshake slots are. Without HTTP/3, HAProxy is asked nothing.
 * Returns the function that counts a client which was blocked at a bound port.
 */
export function registerQuicMetrics(options: QuicMetricsOptions): (bound: number) => void {
  const { registry, portMap, worker, slots } = options;
  const listenerPorts = new Map([...portMap].map(([port, bound]) => [bound, port]));
  const portOf = (bound: number): number => listenerPorts.get(bound) ?? bound;

  const readHandshakes = async (): Promise<void> => {
    const current = worker();
    handshakes.reset();
    if (!current?.quicPorts.length) return;
    // A reload may take the worker away. This scrape then has no series.
    const all = await current.quicConnections().catch(() => undefined);
    if (!all) return;
    for (const bound of current.quicPorts) {
      for (const family of ['ipv4', 'ipv6']) {
        const own = all.filter(
          (one) => one.isHandshake && one.bound === bound && one.family === family,
        );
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
      for (const bound of ports) this.set({ port: portOf(bound) }, slots(ports.length));
    },
  });
  const blocks: Counter = new Counter({
    name: 'holdfast_proxy_quic_blocked_clients_total',
    help: 'Times that an address was kept from new QUIC connections, for crowding out others.',
    labelNames: ['port'],
    registers: [registry],
    collect() {
      for (const bound of worker()?.quicPorts ?? []) blocks.inc({ port: portOf(bound) }, 0);
    },
  });
  return (bound) => blocks.inc({ port: portOf(bound) });
}
