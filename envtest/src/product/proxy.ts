import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { freePort } from '../addresses.ts';
import { onCleanUp, scratchDirectory } from '../clean-up.ts';
import { eventually } from '../eventually.ts';
import { request, type Reply, type RequestOptions } from '../traffic/request.ts';
import { HoldfastProcess, type ProcessOptions } from './holdfast-process.ts';

export interface ProxyOptions extends ProcessOptions {
  /** The listeners' ports, each of which is mapped to a free one. By default 80 and 443. */
  readonly ports?: readonly number[];
  /** By default a new scratch directory. */
  readonly stateDir?: string;
}

type Extras = Partial<RequestOptions>;

function isHaproxyIn(directory: string, pid: number): boolean {
  try {
    // -W tells a master and its workers from a passing `haproxy -c`.
    const serves = /^[^\0]*haproxy\0(.*\0)?-W/.test(readFileSync(`/proc/${pid}/cmdline`, 'utf8'));
    return serves && readlinkSync(`/proc/${pid}/cwd`).startsWith(`${directory}/`);
  } catch {
    return false; // It ended meanwhile.
  }
}

/** The UDP relay of the proxy that has this state directory, if one runs. */
export function relayPids(stateDir: string): number[] {
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  return pids.filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(`\0${stateDir}/udp\0`);
    } catch {
      return false; // It ended meanwhile.
    }
  });
}

async function killAll(find: () => number[]): Promise<void> {
  const pids = find();
  for (const pid of pids) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  }
  await eventually(() => !find().some((pid) => pids.includes(pid)));
}

/** `holdfast proxy`. Signals, `stop` and `kill` go to the agent alone, not to its HAProxy or its relay. */
export class Proxy extends HoldfastProcess {
  /** For the manager's `--proxy FLEET=ADDRESS`. */
  readonly admin: string;

  constructor(
    readonly stateDir: string,
    healthPort: number,
    readonly portMap: ReadonlyMap<number, number>,
    options: ProcessOptions,
  ) {
    const admin = `unix:${stateDir}/admin.sock`;
    const mappings = [...portMap].flatMap(([from, to]) => ['--port-map', `${from}=${to}`]);
    const flags = ['--state-dir', stateDir, '--admin', admin, '--threads', '1', ...mappings];
    super('proxy', healthPort, flags, options);
    this.admin = admin;
  }

  /** Where a listener's port is really bound. */
  port(listenerPort = 80): number {
    const port = this.portMap.get(listenerPort);
    if (port === undefined) throw new Error(`Start the proxy with ${listenerPort} in its ports.`);
    return port;
  }

  /** Options for `request`, `startTraffic` or `openWebSocket`. The path is taken as written. */
  target(url: string, extras: Extras = {}): RequestOptions {
    const [, scheme, host, port, path] =
      /^(?:(https?):\/\/)?([^/:]*(?::(\d+))?)(.*)$/s.exec(url) ?? [];
    const tls = scheme === 'https';
    const listenerPort = port === undefined ? (tls ? 443 : 80) : Number(port);
    return { port: this.port(listenerPort), host, path: path === '' ? '/' : path, tls, ...extras };
  }

  /** `proxy.request('shop.test/cart')`, `proxy.request('https://shop.test', { http2: true })`. */
  request(url: string, extras?: Extras): Promise<Reply> {
    return request(this.target(url, extras));
  }

  /** Waits until `url` is answered with a 200 by the named backend, or else with this status. */
  serves(url: string, expected: string | number = 200, extras?: Extras): Promise<Reply> {
    return eventually(async () => {
      const reply = await this.request(url, extras);
      const { status, backend } = reply;
      if (status === expected || (status === 200 && backend === expected)) return reply;
      throw new Error(`${url} answers ${status} from ${backend ?? 'the proxy'}, not ${expected}`);
    });
  }

  /** HAProxy's master and workers, known by their working directory. A reload changes them. */
  haproxyPids(): number[] {
    const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
    return pids.filter((pid) => isHaproxyIn(this.stateDir, pid));
  }

  /** The agent starts its helper only once a policy needs it. */
  helperPids(): number[] {
    const children =
      readFileSync(`/proc/${this.pid}/task/${this.pid}/children`, 'utf8').match(/\d+/g) ?? [];
    const relays = relayPids(this.stateDir);
    return children
      .map(Number)
      .filter((pid) => !isHaproxyIn(this.stateDir, pid) && !relays.includes(pid));
  }

  killHaproxy(): Promise<void> {
    return killAll(() => this.haproxyPids());
  }

  killRelay(): Promise<void> {
    return killAll(() => relayPids(this.stateDir));
  }
}

/** Waits for nothing. */
export async function spawnProxy(options: ProxyOptions = {}): Promise<Proxy> {
  const portMap = new Map<number, number>();
  for (const port of options.ports ?? [80, 443]) portMap.set(port, await freePort());
  const stateDir = options.stateDir ?? scratchDirectory('proxy');
  return runProxy(stateDir, portMap, options);
}

/** Another agent on the state directory and the ports of one that has ended. Waits for nothing. */
export function replaceProxy(
  { stateDir, portMap }: Proxy,
  options: ProcessOptions = {},
): Promise<Proxy> {
  return runProxy(stateDir, portMap, options);
}

async function runProxy(
  stateDir: string,
  portMap: ReadonlyMap<number, number>,
  options: ProcessOptions,
): Promise<Proxy> {
  const proxy = new Proxy(stateDir, await freePort(), portMap, options);
  onCleanUp(async () => {
    await proxy.kill();
    await proxy.killHaproxy();
    await proxy.killRelay();
  });
  return proxy;
}

/** Resolves once the agent is alive. It is not Ready until it has a config. */
export async function startProxy(options?: ProxyOptions): Promise<Proxy> {
  const proxy = await spawnProxy(options);
  await proxy.until('/healthz');
  return proxy;
}
