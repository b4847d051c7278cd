// A DataPlane on a real HAProxy. Call `useCleanUp()` in the test file, and it ends with the test.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { readEntry, type Change } from '@holdfast/config';
import {
  freePort,
  onCleanUp,
  request,
  scratchDirectory,
  type RequestOptions,
} from '@holdfast/envtest';
import { createLogger } from '@holdfast/telemetry';
import { Registry } from 'prom-client';
import { DataPlane, type DataPlaneOptions } from '../../src/haproxy/data-plane.ts';
import { askOnce } from '../../src/haproxy/process/runtime-socket.ts';

/** The listener ports that are mapped to free ones. */
const PORTS = [80, 443, 8443, 9000, 9001];

/** Periodic work then never runs, so it cannot make up for a change that went wrong. */
const NO_TICKS = { tickMs: 3_600_000 };
export const FAST_TICKS = { tickMs: 10 };

export async function freePortMap() {
  const portMap = new Map<number, number>();
  for (const port of PORTS) portMap.set(port, await freePort());
  return portMap;
}

/** From now on the real HAProxy runs with one more config file, which a test can break. */
export function useExtraConfig() {
  const bin = scratchDirectory('bin');
  const extraConfig = join(bin, 'extra.cfg');
  const { PATH } = process.env;
  writeFileSync(extraConfig, '');
  const script = `#!/bin/sh\nPATH=\${PATH#*:} exec haproxy "$@" -f ${extraConfig}\n`;
  writeFileSync(join(bin, 'haproxy'), script, { mode: 0o700 });
  process.env.PATH = `${bin}:${PATH}`;
  onCleanUp(() => (process.env.PATH = PATH));
  return extraConfig;
}

export type Fixture = Awaited<ReturnType<typeof startDataPlane>>;

export async function startDataPlane(
  changes: readonly Change[],
  options: Partial<DataPlaneOptions> = {},
) {
  const { stateDir = scratchDirectory('plane'), portMap = await freePortMap() } = options;
  const log: string[] = [];
  const stream = new Writable({
    write(line, _encoding, done) {
      log.push(String(line));
      if (process.env.ENVTEST_LOGS) process.stderr.write(line);
      done();
    },
  });
  const logger = createLogger({ level: 'debug', format: 'json', stream });
  const registry = new Registry();
  const plane = new DataPlane({
    threads: 2,
    drainTimeoutMs: 0,
    ...NO_TICKS,
    ...options,
    stateDir,
    portMap,
    logger,
    registry,
  });
  const controller = new AbortController();
  const running = plane.run(controller.signal);
  const stop = () => {
    controller.abort();
    return running;
  };
  onCleanUp(stop);

  const directory = join(stateDir, 'haproxy');
  const port = (listenerPort: number) => portMap.get(listenerPort)!;
  /** `https://shop.test:8443/cart` is that request, sent to wherever the listener's port is bound. */
  const target = (url: string) => {
    const { protocol, hostname, port: given, pathname, search } = new URL(url);
    const tls = protocol === 'https:';
    return {
      port: port(Number(given || (tls ? 443 : 80))),
      host: hostname,
      path: pathname + search,
      tls,
    };
  };
  const send = (url: string, more: Partial<RequestOptions> = {}) =>
    request({ ...target(url), ...more });
  const fixture = {
    plane,
    stateDir,
    directory,
    portMap,
    log,
    registry,
    stop,
    port,
    target,
    request: send,
    /** The name of the backend that answers, or else the status. */
    async answer(url: string, more?: Partial<RequestOptions>) {
      const { backend, status } = await send(url, more);
      return status === 200 ? backend : status;
    },
    apply(...more: Change[]) {
      for (const change of more) expect(readEntry(change).refusal).toBeUndefined();
      return plane.apply(more);
    },
    refused: () => [...plane.refused()],
    /** Speaks to HAProxy behind the data plane's back. */
    ask: async (command: string) => (await askOnce(join(directory, 'worker.sock'), command)) ?? '',
    async processes() {
      const listing = (await askOnce(join(directory, 'master.sock'), 'show proc')) ?? '';
      const [master, worker, ...old] = [...listing.matchAll(/^\d+/gm)].map(Number);
      return { master: master!, worker: worker!, old };
    },
    async count(name: 'reloads' | 'reload_failures' | 'restarts' | 'drift_repairs') {
      const metric = await registry.getSingleMetric(`holdfast_proxy_${name}_total`)!.get();
      return metric.values[0]!.value;
    },
  };
  await fixture.apply(...changes);
  return fixture;
}
