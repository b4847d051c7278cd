import * as http from 'node:http';
import * as https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { onCleanUp } from '../clean-up.ts';
import { request, type RequestOptions } from './request.ts';

export interface TrafficOptions extends RequestOptions {
  /** The pause after each request, in milliseconds. */
  readonly interval?: number;
  /** By default all requests share one connection, as a client's pool would have them. */
  readonly keepAlive?: boolean;
}

export interface Traffic {
  readonly sent: number;
  /** A line for each request that got anything but a 200. Nothing is retried. */
  readonly failures: readonly string[];
  /** Sends one last request, so that the final state is covered too. */
  stop(): Promise<Traffic>;
}

const MAX_REQUESTS = 100_000;

/** Repeats a request in the background: `expect((await traffic.stop()).failures).toEqual([])`. */
export function startTraffic(options: TrafficOptions): Traffic {
  const { interval = 20, keepAlive = true } = options;
  const agent = new (options.tls ? https : http).Agent({ keepAlive });
  const failures: string[] = [];
  let sent = 0;
  let stopping = false;

  async function sendOne(): Promise<void> {
    const outcome = await request({ ...options, agent }).then(({ status }) => status, String);
    sent++;
    if (outcome !== 200) failures.push(`${new Date().toISOString()} request ${sent}: ${outcome}`);
  }

  async function run(): Promise<void> {
    while (!stopping && sent < MAX_REQUESTS) {
      await sendOne();
      await sleep(interval);
    }
    if (!stopping) failures.push(`Gave up after ${MAX_REQUESTS} requests, before being stopped`);
    await sendOne();
    agent.destroy();
  }

  const finished = run();
  const traffic: Traffic = {
    get sent() {
      return sent;
    },
    failures,
    async stop() {
      stopping = true;
      await finished;
      return traffic;
    },
  };
  onCleanUp(() => traffic.stop());
  return traffic;
}
