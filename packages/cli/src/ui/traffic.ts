import type { UnwellEndpoint } from '@holdfast/config';
import type { Clock } from '@holdfast/kube';
import { describeError } from '@holdfast/telemetry/describe-error';
import { trafficKey, type TrafficSource } from '@holdfast/web/api';
import type { ProxyCounts } from './coverage.ts';
import type { TrafficHistory } from './history.ts';
import type { ProxyAddress } from './proxy-addresses.ts';
import { ProxyReader, ProxyTooOld } from './proxy-reader.ts';
import { activityBetween, type Activities, type Reading } from './rates.ts';

/** A proxy that is too old or out of bounds stays so, and each try is a new port-forward. */
const ROUNDS_AFTER_FAILURE = 5;

interface Followed {
  readonly reader: ProxyReader;
  readonly fleet: ProxyAddress['fleet'];
  source: TrafficSource;
  last?: Reading;
  /** It takes two readings in a row. */
  hasRate?: boolean;
  roundsToSkip: number;
}

/** Reads every proxy's counts, one round at a time, into a history. */
export class Traffic {
  private readonly proxies = new Map<string, Followed>();

  constructor(
    private readonly addresses: () => readonly ProxyAddress[],
    readonly history: TrafficHistory,
    private readonly clock: Clock,
  ) {}

  get sources(): TrafficSource[] {
    return [...this.proxies.values()].map(({ source }) => source);
  }

  /** An endpoint is listed once for each proxy that finds it so. */
  get unwell(): UnwellEndpoint[] {
    return [...this.proxies.values()].flatMap(({ last }) => last?.page.unwell ?? []);
  }

  get counts(): ProxyCounts[] {
    return [...this.proxies.values()].map(({ fleet, last, hasRate }) => ({
      fleet,
      keys: hasRate
        ? last?.page.routes.flatMap(({ route }) => (route ? trafficKey(route) : []))
        : undefined,
    }));
  }

  async poll(signal: AbortSignal): Promise<void> {
    const addresses = this.addresses();
    const wanted = new Set(addresses.map(({ name }) => name));
    for (const [name, { reader }] of this.proxies) {
      if (wanted.has(name)) continue;
      reader.close();
      this.proxies.delete(name);
    }
    for (const { name, fleet, dial } of addresses) {
      if (this.proxies.has(name)) continue;
      const source = { name, state: 'connecting' } as const;
      this.proxies.set(name, { reader: new ProxyReader(dial), fleet, source, roundsToSkip: 0 });
    }
    const round = await Promise.all(
      [...this.proxies].map(async ([name, proxy]) => {
        const activities = await this.read(proxy, signal);
        proxy.hasRate = activities !== undefined;
        return [name, activities] as const;
      }),
    );
    this.history.add(Date.now(), new Map(round));
  }

  /** Closes the connections, and forgets the counts: a rate across a pause would be of the past. */
  pause(): void {
    for (const { reader } of this.proxies.values()) reader.close();
    this.proxies.clear();
    this.history.add(Date.now(), new Map());
  }

  private async read(proxy: Followed, signal: AbortSignal): Promise<Activities | undefined> {
    if (proxy.roundsToSkip-- > 0) return undefined;
    const { last, source } = proxy;
    try {
      proxy.last = { page: await proxy.reader.read(signal), atMs: this.clock.now() };
      proxy.source = { name: source.name, state: 'read' };
      return last && activityBetween(last, proxy.last);
    } catch (error) {
      signal.throwIfAborted();
      proxy.last = undefined;
      proxy.roundsToSkip = source.state === 'read' ? 0 : ROUNDS_AFTER_FAILURE;
      proxy.source =
        error instanceof ProxyTooOld
          ? { name: source.name, state: 'too-old' }
          : { name: source.name, state: 'unreachable', error: describeError(error) };
      return undefined;
    }
  }
}
