// The check that no request to an untouched route fails. Nothing is retried.
import { Agent } from 'node:http';
import { createSecureContext } from 'node:tls';
import { onCleanUp } from '../clean-up.ts';
import type { Proxy } from '../product/proxy.ts';
import { INGRESS_FLEET } from '../product/stack.ts';
import type { Reply, RequestOptions } from '../traffic/request.ts';
import { openWebSocket, type EchoSocket } from '../traffic/web-socket.ts';
import { Gate } from './gate.ts';
import type { Pod } from './pod.ts';
import type { Random } from './random.ts';
import type { Run } from './run.ts';
import {
  AUTH_URL,
  FORGED_HEADER,
  GUARDED,
  login,
  METERED,
  ROLLING,
  siteAt,
  STEADY,
  STREAMS,
  USER,
  type Site,
} from './sites.ts';

/** Routes that are made during the storm, which a proxy must keep once it has saved them. */
export interface NewRoutes {
  takenBy(proxy: Proxy): Promise<Site[]>;
  has(site: Site): boolean;
}

const PAUSE_MS = 100;

interface Probe {
  readonly url: string;
  readonly extras?: Partial<RequestOptions>;
  /** The start of the outcome, such as `200 from pod-`. */
  readonly expected?: string;
}

const hostOf = (name: string): string => siteAt(name).host;
const POST = { method: 'POST', body: 'never sent twice' };
const PLAIN: readonly Probe[] = [{ url: hostOf(STEADY), extras: POST }];
/** Only an Ingress can have these policies. Each takes a hop inside the proxy. */
const WITH_POLICIES: readonly Probe[] = [
  { url: hostOf(AUTH_URL) },
  { url: hostOf(METERED), extras: { ...POST, headers: { 'transfer-encoding': 'chunked' } } },
  // A route that had lost its Secret would answer 503. A password is checked by the agent, so it
  // is sent only while no fault can have that.
  { url: hostOf(GUARDED), expected: '401' },
];

/** The clients of one proxy. */
export class Clients {
  readonly #rotation = new Gate();
  readonly #pool = new Agent({ keepAlive: true });
  readonly #hasPolicies: boolean;
  #webSocket: EchoSocket | undefined;

  constructor(
    private readonly run: Run,
    private readonly pod: Pod<Proxy>,
    fleet: string,
  ) {
    this.#hasPolicies = fleet === INGRESS_FLEET;
    onCleanUp(() => this.#pool.destroy());
  }

  start(ca: string, newcomers: NewRoutes): void {
    const proxy = this.pod.process;
    const tls = { secureContext: createSecureContext({ ca }), rejectUnauthorized: true };
    this.#every(PAUSE_MS, async () => {
      for (const probe of PLAIN) await this.send(probe, this.#pool);
      await this.send({ url: hostOf(ROLLING), expected: '200 from pod-' });
      await this.send({ url: hostOf(STREAMS), expected: `200 from ${STREAMS}` }, this.#pool);
    });
    if (this.#hasPolicies)
      this.#every(PAUSE_MS, async () => {
        for (const probe of WITH_POLICIES) await this.send(probe, this.#pool);
      });
    this.#every(3 * PAUSE_MS, () =>
      this.send({ url: `https://${hostOf(STEADY)}`, extras: { tls } }),
    );
    this.#every(PAUSE_MS, async () => {
      // On new connections: after a reload, an old one gets its last answer from the old config.
      for (const site of (await newcomers.takenBy(proxy)).slice(-2))
        await this.send({ url: site.host }).catch((error: unknown) => {
          if (newcomers.has(site)) throw error;
        });
    });
    this.#every(10 * PAUSE_MS, () => this.#echo());
  }

  /** Whether the proxy serves the steady route now. */
  async probe(): Promise<boolean> {
    const { backend } = await this.pod.process.request(hostOf(STEADY), { timeout: 1_000 });
    return backend === STEADY;
  }

  /** Takes the proxy out of rotation, as a load balancer does one that is down. */
  awayWhile(outage: () => Promise<unknown>): Promise<void> {
    return this.#rotation.closedWhile(async () => {
      this.#hangUp();
      await outage();
    });
  }

  /**
   * Stops the proxy as a rollout does. It gets no new connections, but each client that has one
   * goes on using it, through every kind of route, until the proxy tells it to leave.
   */
  drain(random: Random): Promise<void> {
    const { run, pod } = this;
    const withPassword = { url: hostOf(GUARDED), extras: login(USER) };
    const probes = [...PLAIN, ...(this.#hasPolicies ? [...WITH_POLICIES, withPassword] : [])];
    return this.#rotation.closedWhile(async () => {
      await pod.ready();
      await this.#echo();
      const connections = [];
      for (const probe of probes) {
        const agent = new Agent({ keepAlive: true });
        const reply = await this.send(probe, agent);
        connections.push({ probe, agent, reply, pauseMs: random.between(0, 500) });
      }
      const stayUntilTold = connections.map(async ({ probe, agent, reply, pauseMs }) => {
        while (reply.headers.connection !== 'close') {
          await run.sleep(pauseMs);
          reply = await this.send(probe, agent);
          run.count('requests to draining proxies');
        }
        agent.destroy();
      });
      const leave = Promise.all(stayUntilTold).then(async () => {
        await this.#echo();
        this.#hangUp();
      });
      await Promise.all([pod.stop(), leave]);
      await pod.ready();
    });
  }

  /** A bystander's request, which fails the storm unless it has the expected outcome. */
  async send(
    { url, extras, expected = `200 from ${STEADY}` }: Probe,
    agent?: Agent,
  ): Promise<Reply> {
    const failure = (outcome: unknown): never => {
      const where = `${url} on ${this.pod.name}`;
      throw new Error(`A request to an untouched route failed: ${where}: ${String(outcome)}`);
    };
    const reply = await this.pod.process.request(url, { ...extras, agent }).catch(failure);
    this.run.count('requests');
    if (FORGED_HEADER in reply.headers) failure('the tenant has added a header to its response');
    const outcome = `${reply.status} from ${reply.backend ?? 'the proxy'}`;
    return outcome.startsWith(expected) ? reply : failure(outcome);
  }

  #every(pauseMs: number, step: () => Promise<unknown>): void {
    this.run.keep(async () => {
      await this.#rotation.pass(step);
      await this.run.sleep(pauseMs);
    });
  }

  async #echo(): Promise<void> {
    this.#webSocket ??= await openWebSocket(this.pod.process.target(hostOf(STEADY)));
    await this.#webSocket.echo('still here').catch((cause: unknown) => {
      throw new Error(`A WebSocket through ${this.pod.name} was cut: ${String(cause)}`);
    });
  }

  #hangUp(): void {
    this.#pool.destroy();
    this.#webSocket?.socket.terminate();
    this.#webSocket = undefined;
  }
}
