import { hash } from 'node:crypto';
import type { Endpoint } from '@holdfast/config';
import type { Share } from '../protocol.ts';
import { addressKey } from './sockets.ts';

/**
 * Picks a new flow's endpoint by a hash of its client. So a client of a share that has no endpoints
 * stays dropped without being remembered, and other replicas and a restarted relay pick the same.
 */
export class Balancer {
  readonly #shares: readonly Share[];
  readonly #totalWeight: number;
  readonly #known: ReadonlySet<string>;

  constructor(shares: readonly Share[]) {
    const all = shares.flatMap(({ endpoints, distant }) => [...endpoints, ...distant]);
    this.#shares = shares;
    this.#totalWeight = shares.reduce((sum, { weight }) => sum + weight, 0);
    this.#known = new Set(all.map(({ host, port }) => addressKey(host, port)));
  }

  has({ host, port }: Endpoint): boolean {
    return this.#known.has(addressKey(host, port));
  }

  pick(client: string): Endpoint | undefined {
    const digest = hash('sha256', client, 'buffer');
    let point = digest.readUIntBE(0, 6) % this.#totalWeight;
    for (const { weight, endpoints } of this.#shares) {
      if (point < weight) return endpoints[digest.readUIntBE(6, 6) % endpoints.length];
      point -= weight;
    }
    return undefined;
  }
}
