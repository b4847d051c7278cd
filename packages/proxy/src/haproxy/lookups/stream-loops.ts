// A TCP stream has no header in which to count its passes, as program/loops.ts does for HTTP. So the
// agent looks for an endpoint that is the very listener which sends streams to it. An endpoint that
// is another replica is found by that replica, which has the same config.
import { networkInterfaces } from 'node:os';
import type { Endpoint } from '@holdfast/config';
import { addressesOf } from './dns.ts';

/** A listener's own port, which is also its Service's, and the one that is bound for it. */
export type StreamPort = readonly [listener: number, bound: number];

export class StreamLoops {
  readonly #serviceHost: string | undefined;
  /** A Service keeps its addresses, so they are looked up until there are some. */
  #serviceAddresses: Promise<string[]> | undefined;

  constructor(serviceHost: string | undefined) {
    this.#serviceHost = serviceHost;
  }

  /** The first endpoint that leads back to one of the ports. */
  async find(
    endpoints: readonly Endpoint[],
    ports: readonly StreamPort[],
  ): Promise<Endpoint | undefined> {
    const suspects = endpoints.filter(({ port }) => ports.some((pair) => pair.includes(port)));
    if (suspects.length === 0) return undefined;
    const interfaces = Object.values(networkInterfaces()).flatMap((each) => each ?? []);
    const among = (addresses: readonly string[], side: 0 | 1): Endpoint | undefined =>
      suspects.find(
        ({ host, port }) => addresses.includes(host) && ports.some((pair) => pair[side] === port),
      );
    const own = interfaces.map(({ address }) => address);
    return among(own, 1) ?? among(await this.#service(), 0);
  }

  async #service(): Promise<string[]> {
    if (this.#serviceHost === undefined) return [];
    this.#serviceAddresses ??= addressesOf(this.#serviceHost).catch(() => []);
    const addresses = await this.#serviceAddresses;
    if (addresses.length === 0) this.#serviceAddresses = undefined;
    return addresses;
  }
}
