import { Counter, Gauge, type Registry } from 'prom-client';
import { DROP_REASONS, type PortReport } from '../udp/protocol.ts';

type Reports = ReadonlyMap<number, PortReport>;

/**
 * The relay's own counts, by the listener's port. They outlast an agent, and start again with the
 * relay. Returns the function that counts such a start.
 */
export function registerUdpMetrics(registry: Registry, read: () => Promise<Reports>): () => void {
  const registers = [registry];
  // A scrape collects all metrics at once, and they share one reading.
  let reading: Promise<Reports> | undefined;
  const reports = (): Promise<Reports> => (reading ??= read().finally(() => (reading = undefined)));

  const counter = (
    name: string,
    help: string,
    label: string | undefined,
    values: (report: PortReport) => [labelValue: string, count: number][],
  ): void => {
    new Counter({
      name,
      help,
      labelNames: label ? ['port', label] : ['port'],
      registers,
      async collect() {
        const all = await reports();
        this.reset();
        for (const [port, report] of all)
          for (const [value, count] of values(report))
            this.inc({ port, ...(label && { [label]: value }) }, count);
      },
    });
  };

  new Gauge({
    name: 'holdfast_proxy_udp_open_flows',
    help: 'UDP flows that the relay holds.',
    labelNames: ['port'],
    registers,
    async collect() {
      const all = await reports();
      this.reset();
      for (const [port, { openFlows }] of all) this.set({ port }, openFlows);
    },
  });
  counter('holdfast_proxy_udp_flows_total', 'UDP flows that were begun.', undefined, (report) => [
    ['', report.counts.flows],
  ]);
  counter(
    'holdfast_proxy_udp_datagrams_total',
    'Datagrams that were passed on, by direction.',
    'direction',
    ({ counts }) => [
      ['to_backend', counts.toBackend],
      ['to_client', counts.toClient],
    ],
  );
  counter(
    'holdfast_proxy_udp_dropped_datagrams_total',
    'Datagrams that the relay dropped, by reason.',
    'reason',
    ({ counts }) => DROP_REASONS.map((reason) => [reason, counts.dropped[reason]]),
  );
  const restarts = new Counter({
    name: 'holdfast_proxy_udp_relay_restarts_total',
    help: 'Times that the UDP relay was found dead or frozen.',
    registers,
  });
  return () => restarts.inc();
}
