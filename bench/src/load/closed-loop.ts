// Loads that keep a fixed number of requests in flight, and so find how many a proxy can take.
import { execFile } from 'node:child_process';
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import * as env from '@holdfast/envtest';
import { PATIENCE, startClock, until } from '../clock.ts';
import type { Credentials } from '../cluster/policies.ts';
import { hostOf, MATCHED_HEADER, PATH } from '../cluster/routes.ts';
import type { Door } from '../contenders/running.ts';
import { sum } from '../statistics.ts';
import { LARGE_PATH } from './haproxy.ts';
import { parseH2load, parseWrk } from './summaries.ts';

const IN_FLIGHT = 64;
const CONNECTIONS_AT_ONCE = 256;
const HEADER = ['--header', `${MATCHED_HEADER.name}: ${MATCHED_HEADER.value}`];
const RESPONSES_PER_BYTE = 16;

export interface Load {
  /** Gives the number of requests that were answered during the next `seconds`. */
  round(seconds: number): Promise<number>;
  /** Gives the number answered since the start, or throws if a request failed. */
  stop(): Promise<number>;
}

/** `seconds` is the length of all the rounds that will be asked for. */
export type StartLoad = (
  door: Door,
  names: readonly string[],
  seconds: number,
  credentials: Credentials,
) => Promise<Load>;

/**
 * One wrk runs through all rounds, so that none includes TLS handshakes, whose cost would hide
 * differences between proxies. It reports only at its end, so its script keeps a tally in a file.
 */
export const wrk: StartLoad = async ({ port, tls }, names, seconds, credentials) => {
  const directory = env.scratchDirectory('wrk');
  const [hosts, tally] = [join(directory, 'hosts'), join(directory, 'tally')];
  const lines = names.map(async (name) =>
    [hostOf(name), ...Object.entries(await credentials(name)).flat()].join(' '),
  );
  writeFileSync(hosts, (await Promise.all(lines)).join('\n'));
  writeFileSync(tally, '');
  const script = env.inRepository('bench/src/load/hosts.lua');
  const limit = `-d${seconds + (2 * PATIENCE) / 1000}s`;
  const shape = ['-t1', `-c${IN_FLIGHT}`, limit, '--timeout', '10s', '--script', script];
  const url = `${tls ? 'https' : 'http'}://${hostOf(names[0] ?? '')}:${port}${PATH}`;
  const scriptArguments = [hosts, tally, String(RESPONSES_PER_BYTE)];
  const child = new env.Child('wrk', ['wrk', ...shape, ...HEADER, url, '--', ...scriptArguments], {
    quiet: true,
  });
  const answered = (): number => {
    if (!child.running) throw new Error(`wrk ended early: ${child.log}`);
    return statSync(tally).size * RESPONSES_PER_BYTE;
  };
  await until('the load is under way', () => answered() >= 4 * IN_FLIGHT, 50);
  return {
    async round(length) {
      const before = answered();
      await sleep(length * 1000);
      return answered() - before;
    },
    async stop() {
      child.signal('SIGINT');
      await child.exited;
      return parseWrk(child.log);
    },
  };
};

/** Gives what h2load printed. It takes one host. */
async function runH2load(
  { port, tls }: Door,
  name: string,
  shape: readonly string[],
  path = PATH,
): Promise<string> {
  const url = `${tls ? 'https' : 'http'}://${hostOf(name)}${path}`;
  const flags = [...shape, ...HEADER, `--connect-to=127.0.0.1:${port}`, url];
  return (await promisify(execFile)('h2load', flags, { timeout: PATIENCE })).stdout;
}

/** A load that starts anew for each round. */
function inRounds(round: Load['round']): Promise<Load> {
  let total = 0;
  return Promise.resolve({
    async round(seconds) {
      const requests = await round(seconds);
      total += requests;
      return requests;
    },
    stop: () => Promise.resolve(total),
  });
}

/** HTTP/2 over TLS, with one connection for each host. */
export const h2load: StartLoad = (door, names) => {
  const run = async (name: string, seconds: number): Promise<number> => {
    const shape = ['-c1', `-m${Math.ceil(IN_FLIGHT / names.length)}`, `--duration=${seconds}s`];
    const output = await runH2load(door, name, shape);
    if (!output.includes('Application protocol: h2'))
      throw new Error(`The proxy did not agree to HTTP/2:\n${output}`);
    return parseH2load(output);
  };
  return inRounds(async (seconds) =>
    sum(await Promise.all(names.map((name) => run(name, seconds)))),
  );
};

/** A new connection for each request. Unlike wrk, h2load never resumes a TLS session. */
export const newConnections: StartLoad = (door, [name = '']) =>
  inRounds(async (seconds) => {
    const shape = ['--h1', `-c${CONNECTIONS_AT_ONCE}`, `-n${CONNECTIONS_AT_ONCE}`];
    const elapsed = startClock();
    let requests = 0;
    while (elapsed() < seconds * 1000) requests += parseH2load(await runH2load(door, name, shape));
    return requests;
  });

export const largeBodies: StartLoad = (door, [name = '']) =>
  inRounds(async (seconds) =>
    parseH2load(await runH2load(door, name, ['--h1', '-c4', `--duration=${seconds}s`], LARGE_PATH)),
  );
