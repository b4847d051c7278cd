// Counts requests in a Valkey or a Redis, for all proxies of a fleet at once. The query is
// `MICROSECONDS,BURST,KEY`, the first being the time that one request takes to leak away. The answer
// is 0 for a request that is admitted, and otherwise the seconds until one will be.
import { setTimeout as sleep } from 'node:timers/promises';
import { describeError } from '@holdfast/telemetry/describe-error';
import { Redis } from 'iovalkey';
import type { Answerer, Materials, Report } from './protocol.ts';
import { endpointsFor, tlsOptions } from './reaching.ts';

/** Every limited request waits for the store, so a slow one is treated as one that is down. */
const COMMAND_TIMEOUT_MS = 250;
const CONNECT_TIMEOUT_MS = 2_000;
const RECONNECT_MS = 1_000;

/** A key holds the time at which its bucket will be empty, by the store's own clock. */
const TAKE = `
local time = redis.call('TIME')
local now, interval = time[1] * 1e6 + time[2], tonumber(ARGV[1])
local empty_at = math.max(tonumber(redis.call('GET', KEYS[1])) or 0, now)
local wait = empty_at - now - (ARGV[2] - 1) * interval
if wait > 0 then return math.ceil(wait / 1e6) end
empty_at = empty_at + interval
redis.call('SET', KEYS[1], string.format('%.0f', empty_at), 'PX', math.ceil((empty_at - now) / 1000) + 1)
return 0`;

type Client = Redis & { take(key: string, interval: string, burst: string): Promise<number> };

class Store {
  #client: Client | undefined;
  #closed = false;
  /** Why it cannot be used, while that is so. */
  problem: string | undefined;
  /** The first requests wait for this, rather than be counted apart. */
  readonly #firstAttempt: Promise<void>;

  constructor(
    public settings: Materials['store'],
    private readonly onChange: (problem?: string) => void,
  ) {
    this.#firstAttempt = Promise.race([this.#connect(), sleep(COMMAND_TIMEOUT_MS)]);
  }

  async take(query: string): Promise<string | undefined> {
    await this.#firstAttempt;
    const client = this.#client;
    const [interval = '', burst = '', key = ''] = query.split(',');
    try {
      return (await client?.take(`${this.settings.prefix}:${key}`, interval, burst))?.toString();
    } catch (error) {
      if (client === this.#client) void this.#startOver(error);
      return undefined;
    }
  }

  close(): void {
    this.#closed = true;
    this.#client?.disconnect();
  }

  /** Each attempt looks the address up anew, which the library's own reconnecting would not. */
  async #connect(): Promise<void> {
    const { password, reach } = this.settings;
    const url = new URL(this.settings.url);
    let cause: unknown;
    let client: Client | undefined;
    try {
      const [endpoint] = await endpointsFor(url, reach);
      client = new Redis({
        ...endpoint,
        username: decodeURIComponent(url.username) || undefined,
        password,
        db: Number(url.pathname.slice(1)),
        tls: ['rediss:', 'valkeys:'].includes(url.protocol) ? tlsOptions(url, reach) : undefined,
        scripts: { take: { numberOfKeys: 1, lua: TAKE } },
        lazyConnect: true,
        retryStrategy: () => null,
        enableOfflineQueue: false,
        connectTimeout: CONNECT_TIMEOUT_MS,
        commandTimeout: COMMAND_TIMEOUT_MS,
      }) as Client;
      await client.on('error', (error) => (cause ??= error)).connect();
      // The library goes on in database 0 if it cannot select the one that was asked for.
      if (cause) throw new Error('it has refused a command');
      this.#client = client;
      this.#setProblem(undefined);
      client.once('end', () => {
        if (client === this.#client) void this.#startOver(cause ?? 'it closed the connection');
      });
      if (this.#closed) this.close();
    } catch (error) {
      client?.disconnect();
      void this.#startOver(cause ?? error);
    }
  }

  async #startOver(cause: unknown): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    client?.disconnect();
    const problem = `each proxy enforces its share of the rate limits, since ${new URL(this.settings.url).host} cannot be used: ${describeError(cause)}`;
    this.#setProblem(problem);
    await sleep(RECONNECT_MS);
    if (!this.#closed) await this.#connect();
  }

  #setProblem(problem: string | undefined): void {
    if (this.#closed || problem === this.problem) return;
    this.problem = problem;
    this.onChange(problem);
  }
}

export function storeAnswerer(report: (report: Report) => void): Answerer<'store'> {
  const stores = new Map<string, Store>();
  const onChange = (problem?: string): void => {
    if (problem) report({ type: 'problem', problem });
    report({ type: 'store', isDown: [...stores.values()].some((store) => store.problem) });
  };
  return {
    answer: async (_settings, { material, query }) => stores.get(material)?.take(query),
    keep(all) {
      for (const [id, store] of stores) {
        if (all.has(id)) continue;
        store.close();
        stores.delete(id);
      }
      for (const [id, settings] of all)
        stores.set(
          id,
          Object.assign(stores.get(id) ?? new Store(settings, onChange), { settings }),
        );
      onChange();
    },
  };
}
