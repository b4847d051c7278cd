import type { RefusedEntry } from '@holdfast/config';
import type { Logger } from '@holdfast/telemetry';
import { waitUntil } from '../haproxy/process/polling.ts';
import { whyUnbound, type QuicHolders } from '../haproxy/process/port-check.ts';
import type { UdpListeners, UdpPort, UdpTarget } from '../haproxy/wanted/udp-listeners.ts';
import { atMost, type Clock } from '../system.ts';
import type { RelayConnection } from './connection.ts';
import { RelayProcess } from './process.ts';
import {
  PROTOCOL_VERSION,
  type Limits,
  type PortReport,
  type Request,
  type TargetUpdate,
} from './protocol.ts';

/** A relay that has owed a report for this many checks is frozen. */
const FROZEN_AFTER_CHECKS = 5;
const SCRAPE_WAIT_MS = 500;

export interface RelaySupervisorOptions {
  readonly directory: string;
  readonly listeners: UdpListeners;
  readonly limits: () => Limits;
  readonly quicHolders: () => QuicHolders;
  readonly clock: Clock;
  readonly logger: Logger;
  /** Called when a relay that was serving is gone. The next `sync` starts another. */
  readonly onLost: () => void;
}

/** What a relay has confirmed. */
interface Held {
  readonly ports: ReadonlyMap<number, UdpPort>;
  readonly limits: Limits;
}

/** By backend. A port that is only kept comes last, and so gives way with its older endpoints. */
function targetsOf(ports: Held['ports'] = new Map()): Map<string, UdpTarget> {
  return new Map([...ports.values()].reverse().flatMap(({ targets }) => [...targets]));
}

function changedTargets(
  held: ReadonlyMap<string, UdpTarget>,
  wanted: ReadonlyMap<string, UdpTarget>,
): TargetUpdate[] {
  return [...wanted].flatMap(([backend, target]) => {
    const before = held.get(backend);
    if (before === target) return [];
    return { backend, target, isProvisional: !target.complete && !before?.complete };
  });
}

/** Keeps a relay running and equal to the config's `udp` listeners, for as long as there are any. */
export class RelaySupervisor {
  readonly #options: RelaySupervisorOptions;
  readonly #process: RelayProcess;
  #connection: RelayConnection | undefined;
  #held: Held | undefined;
  /** What the last `sync` asked for. Unlike `#held`, it outlives a relay. */
  #ports: Held['ports'] = new Map();
  #reports: readonly PortReport[] = [];
  /** As they were just before the relay last tried its ports. */
  #quicHolders: QuicHolders = new Map();
  /** At first, one may be left from an earlier agent. */
  #mayBeRunning = true;
  /** From the loss of a relay, or a failure to start one, until the next holds the config. */
  #isDown = false;

  constructor(options: RelaySupervisorOptions) {
    this.#options = options;
    this.#process = new RelayProcess(options.directory);
  }

  /** Whether the last `sync` kept a port whose listener is gone. */
  get keepsPorts(): boolean {
    return this.#ports !== this.#options.listeners.ports();
  }

  /**
   * Resolves once the relay holds what is wanted. A port whose listener is gone is served as before
   * if `keeps` says so. Calls must not overlap.
   */
  async sync(keeps: (port: number) => boolean = () => false): Promise<void> {
    const listed = this.#options.listeners.ports();
    const kept =
      listed === this.#ports
        ? []
        : [...this.#ports].filter(([port]) => !listed.has(port) && keeps(port));
    this.#ports = kept.length > 0 ? new Map([...listed, ...kept]) : listed;
    const wanted = { ports: this.#ports, limits: this.#options.limits() };
    if (wanted.ports.size === 0) return this.#end();
    try {
      await this.#update(wanted);
      this.#isDown = false;
    } catch (error) {
      this.#isDown = true;
      throw error;
    }
  }

  /** To be called after HAProxy has had its changes, which may have freed a port that HTTP/3 had. */
  async retryPorts(): Promise<void> {
    if (this.#reports.some(({ bindError }) => bindError)) await this.#ask({ type: 'report' });
  }

  /** To be called every second, whatever else is under way. Ends a relay that is frozen. */
  async check(): Promise<void> {
    const silence = this.#connection?.countSilence();
    if (silence === 0) void this.#ask({ type: 'report' });
    if (silence === undefined || silence < FROZEN_AFTER_CHECKS) return;
    this.#options.logger.error('The UDP relay is frozen; ending it');
    await this.#process.kill();
  }

  /** Takes no new flows, gives the others this long to fall silent, and ends the relay. */
  async stop(graceMs: number): Promise<void> {
    this.#held = undefined;
    const drained = async (): Promise<boolean> =>
      !(await this.#ask({ type: 'drain' })) || this.#reports.every((one) => one.openFlows === 0);
    if (graceMs > 0) await waitUntil(drained, graceMs);
    await this.#end();
  }

  *refused(): Iterable<RefusedEntry> {
    const bindErrors = new Map(this.#reports.map(({ port, bindError }) => [port, bindError]));
    for (const [port, { key }] of this.#options.listeners.ports()) {
      const code = bindErrors.get(port);
      if (code)
        yield {
          table: 'listeners',
          key,
          reason: whyUnbound(`udp/${port}`, code, this.#quicHolders),
        };
      else if (this.#isDown)
        yield { table: 'listeners', key, reason: "the UDP relay is down; see the proxy's log" };
    }
  }

  /** By the port of the listener, which may not be the one that is bound. */
  async reports(): Promise<Map<number, PortReport>> {
    await atMost(SCRAPE_WAIT_MS, this.#ask({ type: 'report' }), this.#options.clock);
    const ports = this.#options.listeners.ports();
    return new Map(
      this.#reports.flatMap((report) => {
        const listener = ports.get(report.port);
        return listener ? [[listener.port, report]] : [];
      }),
    );
  }

  async #update(wanted: Held): Promise<void> {
    if (!this.#connection) await this.#attach();
    const { ports, limits } = wanted;
    const held = this.#held;
    const hasLimits =
      held?.limits.idleMs === limits.idleMs && held.limits.maxFlows === limits.maxFlows;
    if (hasLimits && held.ports === ports) return;
    const shares = [...ports]
      .filter(([port, listener]) => held?.ports.get(port) !== listener)
      .map(([port, listener]) => [port, listener.shares] as const);
    const targets = changedTargets(targetsOf(held?.ports), targetsOf(ports));
    if (!(await this.#ask({ type: 'update', limits, ports: [...ports.keys()], targets, shares }))) {
      const stderr = await this.#process.lastWords();
      throw new Error(`the UDP relay ended before it took the change${stderr && `: ${stderr}`}`);
    }
    this.#held = wanted;
  }

  /** Adopts the relay of an earlier agent, with its flows, or else starts one. */
  async #attach(): Promise<void> {
    this.#mayBeRunning = true;
    const found = await this.#process.connect();
    if (found) this.#use(found);
    if ((await found?.ask({ type: 'report' }))?.version === PROTOCOL_VERSION) return;
    found?.close();
    this.#use(await this.#process.start());
    this.#options.logger.info('Started the UDP relay');
  }

  #use(connection: RelayConnection): void {
    this.#connection = connection;
    void connection.closed.then(async () => {
      if (this.#connection !== connection) return;
      const wasServing = this.#held !== undefined;
      this.#forget();
      if (!wasServing) return;
      this.#isDown = true;
      const stderr = await this.#process.lastWords();
      this.#options.logger.error('The UDP relay has ended; starting it again', { stderr });
      this.#options.onLost();
    });
  }

  /** Returns whether the relay answered. */
  async #ask(request: Request): Promise<boolean> {
    const holders = this.#options.quicHolders();
    const report = await this.#connection?.ask(request);
    if (report?.version === PROTOCOL_VERSION) {
      this.#reports = report.ports;
      this.#quicHolders = holders;
    }
    return report !== undefined;
  }

  #forget(): void {
    this.#connection?.close();
    this.#connection = undefined;
    this.#held = undefined;
    this.#reports = [];
  }

  async #end(): Promise<void> {
    if (!this.#mayBeRunning) return;
    this.#forget();
    await this.#process.kill();
    this.#mayBeRunning = false;
    this.#isDown = false;
  }
}
