import { PORT_FRONTEND_PREFIX } from '../names.ts';
import type { Program } from '../program/program.ts';
import type { Wanted } from '../wanted/wanted.ts';
import { BARRIER } from './commands.ts';
import { readCounters, type BackendCounters } from './counters.ts';
import { CrtLists } from './crt-lists.ts';
import type { Holdings } from './layout.ts';
import { Maps } from './maps.ts';
import { PemStore } from './pem-store.ts';
import { Plan } from './plan.ts';
import type { Runtime } from './runtime.ts';

import { Slots } from './slots.ts';

const FRONTENDS = '-1 1 -1';

/** What a worker was started with, and so keeps for life. */
interface Traits {
  readonly pid: string;
  readonly programId: string;
  readonly ports: ReadonlySet<number>;
  readonly maps: Maps;
}

/** How an attempt to bring a worker up to date ended. */
export type Outcome = { readonly commands: number } | { readonly reloadReason: string };

/** One HAProxy worker process, and the changes that can be made to it while it runs. */
export class Worker {
  readonly runtime: Runtime;
  readonly traits: Traits;
  #holdings: Holdings | undefined;
  /** Whether the worker holds just what was wanted when the changes were last taken. */
  #inStep: boolean;

  /** With no `holdings`, the first `update` reads them back. */
  static async attach(runtime: Runtime, holdings?: Holdings): Promise<Worker> {
    const info = await runtime.socket.ask('show info');
    const field = (name: string): string =>
      new RegExp(`^${name}: (.*)$`, 'm').exec(info)?.[1] ?? '';
    const ports = [...(await runtime.statistics(FRONTENDS))]
      .map((cell) => cell('pxname'))
      .filter((name) => name.startsWith(PORT_FRONTEND_PREFIX))
      .map((name) => Number(name.slice(PORT_FRONTEND_PREFIX.length)));
    const traits = {
      pid: field('Pid'),
      programId: field('description'),
      ports: new Set(ports),
      maps: await Maps.read(runtime),
    };
    return new Worker(runtime, traits, holdings);
  }

  private constructor(runtime: Runtime, traits: Traits, holdings: Holdings | undefined) {
    this.runtime = runtime;
    this.traits = traits;
    this.#holdings = holdings;
    this.#inStep = holdings !== undefined;
  }

  get sparesAreLow(): boolean {
    return this.#holdings?.slots.low ?? false;
  }

  /** True once someone else has reloaded or stopped HAProxy. */
  async isStopping(): Promise<boolean> {
    return (await this.runtime.socket.ask('show info')).includes('\nStopping: 1');
  }

  /** Has the next `update` read everything back, rather than trust what it sent. */
  doubt(): void {
    this.#inStep = false;
  }

  /** Makes the worker hold what is wanted, unless only a reload can. */
  async update(wanted: Wanted, program: Program): Promise<Outcome> {
    const trusted = this.#inStep ? this.#holdings : undefined;
    this.#inStep = false;
    if (program.id !== this.traits.programId) {
      return { reloadReason: 'the ports, their kinds of listener or the settings changed' };
    }
    const plan = new Plan();
    const holdings = trusted ?? (await this.#readBack(wanted, program));
    if (trusted) this.#planChanges(plan, wanted, holdings);
    else await this.#planRepairs(plan, wanted, holdings);
    plan.needs(wanted.bindPems(program));
    const loading = holdings.pems.provide(plan, program.settings.headerBufferBytes);
    if (plan.reloadReason) return { reloadReason: plan.reloadReason };

    this.#holdings = holdings;
    const retiring = plan.retire.length > 0 ? [BARRIER, ...plan.retire] : [];
    await this.runtime.run(loading);
    holdings.pems.provided(plan);
    for (const stage of [plan.make, plan.move, retiring]) await this.runtime.run(stage);
    await holdings.crtLists.learnNumbers(this.runtime);
    this.#inStep = true;
    return { commands: loading.length + plan.size };
  }

  /** Deletes what has drained. `onFreed` gets the last counters of each slot that becomes free. */
  async sweep(onFreed: (counters: BackendCounters[]) => void): Promise<void> {
    if (!this.#inStep) return;
    await this.#holdings?.slots.sweep(this.runtime, async (slots) => {
      onFreed(await readCounters(this.runtime, this.traits.pid, slots));
    });
  }

  async collectPems(wanted: Wanted, program: Program): Promise<void> {
    if (this.#inStep) await this.#holdings?.pems.collect(this.runtime, wanted.pems(program));
  }

  counters(): Promise<BackendCounters[]> {
    return readCounters(this.runtime, this.traits.pid, this.#holdings?.slots.all() ?? []);
  }

  async #readBack(wanted: Wanted, program: Program): Promise<Holdings> {
    const { runtime } = this;
    const before = this.#holdings;
    const slots = await Slots.read(runtime, wanted.backends.targets.current);
    if (before) slots.carryOver(before.slots);
    return {
      slots,
      crtLists: await CrtLists.read(runtime, program),
      pems: await PemStore.read(runtime, wanted.pems(program), before?.pems),
    };
  }

  #planChanges(plan: Plan, wanted: Wanted, { slots, crtLists }: Holdings): void {
    const { targets } = wanted.backends;
    const { crtLines } = wanted.listeners;
    for (const id of targets.takeChanged().keys()) slots.plan(plan, id, targets.current.get(id));
    for (const key of crtLines.takeChanged().keys()) {
      crtLists.plan(plan, key, crtLines.current.get(key));
    }
    this.traits.maps.planChanges(plan, wanted);
  }

  async #planRepairs(plan: Plan, wanted: Wanted, { slots, crtLists }: Holdings): Promise<void> {
    wanted.forgetChanges();
    const targets = wanted.backends.targets.current;
    const crtLines = wanted.listeners.crtLines.current;
    slots.planStrays(plan);
    for (const id of new Set([...targets.keys(), ...slots.ids()])) {
      slots.plan(plan, id, targets.get(id));
    }
    for (const key of new Set([...crtLines.keys(), ...crtLists.keys()])) {
      crtLists.plan(plan, key, crtLines.get(key));
    }
    await this.traits.maps.planRepairs(plan, this.runtime, wanted);
  }
}
