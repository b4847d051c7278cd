import { hash } from 'node:crypto';
import type { Endpoint } from '@holdfast/config';
import type { Share, UdpTarget } from '../protocol.ts';
import { addressKey } from './sockets.ts';

/** A backend's endpoints, held once for all the shares that name it. */
export interface Pool {
  /** For new flows. */
  readonly endpoints: readonly Endpoint[];
  /** The keys of all that may keep their flows. */
  readonly members: ReadonlySet<string>;
}

export function poolOf({ endpoints, distant }: UdpTarget): Pool {
  const keys = [...endpoints, ...distant].map(({ host, port }) => addressKey(host, port));
  return { endpoints, members: new Set(keys) };
}

/**
 * Picks a new flow's endpoint by a hash of its client. So a client of a share that has no endpoints
 * stays dropped without being remembered, and other replicas and a restarted relay pick the same.
 */
export class Balancer {
  readonly backends: readonly string[];
  readonly #shares: readonly Share[];
  readonly #pools: ReadonlyMap<string, Pool>;
  readonly #totalWeight: number;

  constructor(shares: readonly Share[], pools: ReadonlyMap<string, Pool>) {
    this.backends = [...new Set(shares.map(({ backend }) => backend))];
    this.#shares = shares;
    this.#pools = pools;
    this.#totalWeight = shares.reduce((sum, { weight }) => sum + weight, 0);
  }

  has({ host, port }: Endpoint): boolean {
    const key = addressKey(host, port);
    return this.backends.some((backend) => this.#pools.get(backend)?.members.has(key));
  }

  pick(client: string): Endpoint | undefined {
    const digest = hash('sha256', client, 'buffer');
    let point = digest.readUIntBE(0, 6) % this.#totalWeight;
    for (const { weight, backend } of this.#shares) {
      if (point < weight) {
        const endpoints = this.#pools.get(backend)?.endpoints ?? [];
        return endpoints[digest.readUIntBE(6, 6) % endpoints.length];
      }
      point -= weight;
    }
    return undefined;
  }
}
