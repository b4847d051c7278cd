import { X509Certificate } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { certificate, type Source } from '@holdfast/config';
import { Gauge, type Registry } from 'prom-client';
import type { LiveConfig } from '../live-config.ts';

interface Expiry {
  readonly source: Source;
  readonly seconds: number;
}

/** Undefined for an entry that cannot be served, which is reported as refused instead. */
function expiryOf(entry: unknown): Expiry | undefined {
  try {
    const { source, chain } = certificate.parse(entry);
    return { source, seconds: Date.parse(new X509Certificate(chain).validTo) / 1000 };
  } catch {
    return undefined;
  }
}

/** When the served certificates expire: the `limit` that do so first. */
export function registerCertificateMetrics(
  registry: Registry,
  config: LiveConfig,
  limit: number,
): void {
  let parsed = new Map<unknown, Expiry | undefined>();
  new Gauge({
    name: 'holdfast_proxy_certificate_expiry_timestamp_seconds',
    help: "When a certificate in the proxy's config expires.",
    labelNames: ['secret_namespace', 'secret'],
    registers: [registry],
    async collect() {
      const current = new Map<unknown, Expiry | undefined>();
      for (const entry of [...config.table('certificates').values()]) {
        const known = parsed.has(entry);
        // Parsing thousands at once would keep a change waiting.
        if (!known) await nextTurn();
        current.set(entry, known ? parsed.get(entry) : expiryOf(entry));
      }
      parsed = current;
      const expiries = [...current.values()].filter((expiry) => expiry !== undefined);
      this.reset();
      for (const { source, seconds } of expiries
        .sort((a, b) => a.seconds - b.seconds)
        .slice(0, limit)) {
        this.set({ secret_namespace: source.namespace, secret: source.name }, seconds);
      }
    },
  });
}
