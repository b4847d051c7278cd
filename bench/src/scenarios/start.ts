import * as env from '@holdfast/envtest';
import { duration, startClock, type Figure } from '../figures.ts';
import type { Product, Site } from '../site.ts';

function mebibytes(pids: readonly number[]): string {
  return `${Math.round(pids.reduce((sum, pid) => sum + env.residentMebibytes(pid), 0))} MiB`;
}

export function memory({ manager, proxy }: Product, when: string): Figure[] {
  const parts = { manager: [manager.pid], agent: [proxy.pid], HAProxy: proxy.haproxyPids() };
  const value = Object.entries(parts).map(([part, pids]) => `${part} ${mebibytes(pids)}`);
  return [{ measure: `Resident memory ${when}`, value: value.join(', ') }];
}

/** The clock runs from spawning the proxy until it is Ready. Every route must then answer at once. */
export async function coldStart(site: Site): Promise<Figure[]> {
  const elapsed = startClock();
  const product = await site.startProduct();
  const value = duration(elapsed());
  await site.requireAllServed(product.proxy);
  return [
    { measure: 'Cold start to all routes served', value },
    ...memory(product, 'after a cold start'),
  ];
}

/** A cold start among routes that no controller has seen yet. */
export async function status(site: Site): Promise<Figure[]> {
  const elapsed = startClock();
  const { proxy } = await site.startProduct();
  const served = elapsed();
  const [withStatus] = await Promise.all([
    site.untilAllHaveStatus().then(elapsed),
    site.requireAllServed(proxy),
  ]);
  const value = `served in ${duration(served)}, all with status in ${duration(withStatus)}`;
  return [{ measure: 'First start among existing routes', value }];
}
