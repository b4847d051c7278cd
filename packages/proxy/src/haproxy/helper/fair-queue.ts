import { Turns } from '@holdfast/config';
import type { Asker } from './protocol.ts';

export interface QueueLimits {
  /** How many jobs may run at once, in all and for one tenant. */
  readonly running: number;
  readonly runningPerTenant: number;
  /** How many different queries about one material may be open, for one tenant. */
  readonly openPerMaterial: number;
}

interface Job<Answer> {
  readonly material: string;
  readonly query: string;
  readonly work: () => Promise<Answer>;
  readonly askers: Set<(answer: Answer | undefined) => void>;
}

interface Tenant<Answer> {
  readonly name: string;
  /** Its materials take turns too, so guesses at one user hold up another by one job. */
  readonly waiting: Turns<Job<Answer>>;
  /** The jobs that wait or run, by material and then by query. */
  readonly open: Map<string, Map<string, Job<Answer>>>;
  running: number;
}

/**
 * Runs an answerer's slow work for one tenant after another. Those who ask the same query share
 * one job, and a job that has not begun is dropped once all of them have gone. No limit on waiting
 * is common to all tenants, so none can take another's place.
 */
export class FairQueue<Answer> {
  readonly #limits: QueueLimits;
  readonly #tenants = new Map<string, Tenant<Answer>>();
  /** Each tenant that has a job waiting, under its own name. */
  readonly #turns = new Turns<Tenant<Answer>>();
  #running = 0;

  constructor(limits: QueueLimits) {
    this.#limits = limits;
  }

  /** Undefined if too many queries are open, if the work fails, or once the asker has gone. */
  async run(
    { tenant: name, material, query, gone }: Asker,
    work: () => Promise<Answer>,
  ): Promise<Answer | undefined> {
    if (gone.aborted) return undefined;
    const tenant = this.#tenantNamed(name);
    const open = tenant.open.get(material) ?? new Map<string, Job<Answer>>();
    const job: Job<Answer> = open.get(query) ?? { material, query, work, askers: new Set() };
    if (!open.has(query)) {
      if (open.size >= this.#limits.openPerMaterial) return undefined;
      tenant.open.set(material, open.set(query, job));
      tenant.waiting.push(material, job);
      this.#turns.push(name, tenant);
    }
    return new Promise((resolve) => {
      job.askers.add(resolve);
      gone.addEventListener('abort', () => {
        job.askers.delete(resolve);
        resolve(undefined);
        if (job.askers.size === 0) this.#dropIfWaiting(tenant, job);
      });
      this.#startNext();
    });
  }

  #tenantNamed(name: string): Tenant<Answer> {
    const tenant = this.#tenants.get(name) ?? {
      name,
      waiting: new Turns(),
      open: new Map(),
      running: 0,
    };
    this.#tenants.set(name, tenant);
    return tenant;
  }

  #dropIfWaiting(tenant: Tenant<Answer>, job: Job<Answer>): void {
    if (!tenant.waiting.remove(job.material, job)) return;
    if (tenant.waiting.size === 0) this.#turns.remove(tenant.name, tenant);
    this.#close(tenant, job);
  }

  #startNext(): void {
    const { running, runningPerTenant } = this.#limits;
    if (this.#running >= running) return;
    const tenant = this.#turns.take(
      (name) => (this.#tenants.get(name)?.running ?? 0) < runningPerTenant,
    );
    const job = tenant?.waiting.take();
    if (!tenant || !job) return;
    if (tenant.waiting.size > 0) this.#turns.push(tenant.name, tenant);
    void this.#perform(tenant, job);
  }

  async #perform(tenant: Tenant<Answer>, job: Job<Answer>): Promise<void> {
    this.#running++;
    tenant.running++;
    const answer = await job.work().catch(() => undefined);
    this.#running--;
    tenant.running--;
    this.#close(tenant, job);
    for (const resolve of job.askers) resolve(answer);
    this.#startNext();
  }

  #close(tenant: Tenant<Answer>, { material, query }: Job<Answer>): void {
    const open = tenant.open.get(material);
    open?.delete(query);
    if (open?.size === 0) tenant.open.delete(material);
    if (tenant.open.size === 0) this.#tenants.delete(tenant.name);
  }
}
