// Loads that keep a fixed number of requests in flight, and so find how many a proxy can take.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as env from '@holdfast/envtest';
import { hostOf, MATCHED_HEADER, PATH } from '../cluster/routes.ts';
import { sum } from '../statistics.ts';
import { parseH2load, parseWrk, type Summary } from './summaries.ts';

const IN_FLIGHT = 64;
const HEADER = ['--header', `${MATCHED_HEADER.name}: ${MATCHED_HEADER.value}`];

export type Load = (port: number, names: readonly string[], seconds: number) => Promise<Summary>;

async function output(program: string, args: string[], seconds: number): Promise<string> {
  return (await promisify(execFile)(program, args, { timeout: (seconds + 30) * 1000 })).stdout;
}

export const wrk: Load = async (port, names, seconds) => {
  const hosts = join(env.scratchDirectory('wrk'), 'hosts');
  writeFileSync(hosts, names.map(hostOf).join('\n'));
  const script = env.inRepository('bench/src/load/hosts.lua');
  const shape = ['-t1', `-c${IN_FLIGHT}`, `-d${seconds}s`, '--timeout', '10s', '--script', script];
  const args = [...shape, ...HEADER, `http://127.0.0.1:${port}${PATH}`, '--', hosts];
  return parseWrk(await output('wrk', args, seconds));
};

/** Over TLS. h2load takes one host, so each has a process; over HTTP/2, with one connection. */
export function h2load(protocol: 'http/1.1' | 'h2'): Load {
  return async (port, names, seconds) => {
    const each = Math.ceil(IN_FLIGHT / names.length);
    const shape = protocol === 'h2' ? ['-c1', `-m${each}`] : ['--h1', `-c${each}`];
    // The warm-up keeps handshakes out of the figure.
    const timing = ['--warm-up-time=300ms', `--duration=${seconds}s`];
    const runs = await Promise.all(
      names.map(async (name) => {
        const target = [`--connect-to=127.0.0.1:${port}`, `https://${hostOf(name)}${PATH}`];
        const text = await output('h2load', [...shape, ...timing, ...HEADER, ...target], seconds);
        if (!text.includes(`Application protocol: ${protocol}`))
          throw new Error(`The proxy did not agree to ${protocol}:\n${text}`);
        return parseH2load(text);
      }),
    );
    return {
      requests: sum(runs.map(({ requests }) => requests)),
      perSecond: sum(runs.map(({ perSecond }) => perSecond)),
    };
  };
}
