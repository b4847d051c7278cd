// Services of several pods under steady traffic, on a data plane whose clock runs fast.
import { once } from 'node:events';
import { Agent } from 'node:http';
import { connect } from 'node:net';
import { Worker } from 'node:worker_threads';
import * as env from '@holdfast/envtest';
import { systemClock } from '../../src/system.ts';
import { backend, http, route } from '../engine/entries.ts';
import { startDataPlane, type Fixture } from '../engine/fixture.ts';

const SPEED = 4;
export const FAST_CLOCK = {
  tickMs: 1000,
  clock: {
    now: () => systemClock.now() * SPEED,
    sleep: (ms, signal) => systemClock.sleep(ms / SPEED, signal),
  },
};

export const MUTE = { delay: 3_600_000 };
export const BROKEN = { status: 500 };

export const startPlane = (...changes) => startDataPlane([http(), ...changes], FAST_CLOCK);

export const startPods = (count: number, options?: env.BackendOptions) =>
  Promise.all(Array.from({ length: count }, (_, n) => env.startBackend(`pod${n}`, options)));

/** A listener whose thread never accepts. Once its queue is full, the kernel drops every SYN. */
export async function startBlackHole(): Promise<env.Endpoint> {
  const endpoint = { address: env.freeAddress(), port: 7080 };
  const thread = new Worker(
    `const { parentPort, workerData: { address, port } } = require('node:worker_threads');
    require('node:net').createServer().listen({ host: address, port, backlog: 1 }, () => {
      parentPort.postMessage('listening');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    });`,
    { eval: true, workerData: endpoint, execArgv: [] },
  );
  env.onCleanUp(() => thread.terminate());
  await once(thread, 'message');
  for (let queued = 0; queued < 2; queued++) {
    const socket = connect(endpoint.port, endpoint.address).on('error', () => undefined);
    env.onCleanUp(() => socket.destroy());
    await once(socket, 'connect');
  }
  return endpoint;
}

/** Calls `send` up to 200 times a second until the test ends, without waiting for its results. */
export function keepSending<T>(send: () => Promise<T>) {
  const results: Promise<T | 'failed'>[] = [];
  const timer = setInterval(() => results.push(send().catch(() => 'failed' as const)), 5);
  const stop = () => clearInterval(timer);
  env.onCleanUp(stop);
  return {
    stop,
    get sent() {
      return results.length;
    },
    /** The results of those sent from number `first` on. */
    from: (first: number) => Promise.all(results.slice(first)),
    /** The results of the next `count` to be sent. */
    async next(count: number) {
      const first = results.length;
      await env.eventually(() => results.length >= first + count, { interval: 10 });
      return Promise.all(results.slice(first, first + count));
    },
  };
}

export function ejectionsOf(plane: Fixture, name: string) {
  const series = async (metric: string) => {
    const { values } = await plane.registry.getSingleMetric(`holdfast_proxy_${metric}`)!.get();
    return values.filter(({ labels }) => labels.service_name === name);
  };
  const total = async (metric: string) =>
    (await series(metric)).reduce((sum, { value }) => sum + value, 0);
  return {
    out: () => total('ejected_endpoints'),
    ejections: () => total('ejections_total'),
    reasons: async () => (await series('ejections_total')).map(({ labels }) => labels.reason),
    /** Resolves once so many are out, and HAProxy has been told. */
    untilOut: async (count: number) => {
      await env.eventually(async () => expect(await total('ejected_endpoints')).toBe(count), {
        timeout: 30_000,
        interval: 10,
      });
      await plane.plane.idle();
    },
  };
}

/** Serves `name.test` from the pods, and keeps sending requests there. */
export async function serve(
  plane: Fixture,
  name: string,
  pods: readonly env.Endpoint[],
  { backend: more = {}, route: extra = {}, request = {} } = {},
) {
  const host = `${name}.test`;
  await plane.apply(backend(name, pods, more), route(host, name, extra));
  const agent = new Agent({ keepAlive: true });
  env.onCleanUp(() => agent.destroy());
  const traffic = keepSending(() => plane.answer(`http://${host}/`, { agent, ...request }));
  return { traffic, ...ejectionsOf(plane, name) };
}

async function servers(plane: Pick<Fixture, 'ask'>) {
  return (await plane.ask('show servers state')).split('\n').map((row) => {
    const [, slot, , name, address, , state, weight] = row.split(' ');
    return { path: `${slot}/${name}`, address, ready: state === '0', weight };
  });
}

export async function serverAt(plane: Pick<Fixture, 'ask'>, pod: env.Endpoint) {
  return (await servers(plane)).find(({ address }) => address === pod.address)!.path;
}

/** The addresses of those pods whose servers are ready, and get nothing from HAProxy. */
export async function weightless(plane: Pick<Fixture, 'ask'>, pods: readonly env.Endpoint[]) {
  return (await servers(plane))
    .filter(({ ready, weight }) => ready && weight === '0')
    .map(({ address }) => address)
    .filter((address) => pods.some((pod) => pod.address === address));
}
