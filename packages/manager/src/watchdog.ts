import type { Clock } from '@holdfast/kube';

/** All I/O has a far shorter deadline, so no outage of the API server or a proxy can reach this. */
const STUCK_AFTER_MS = 5 * 60_000;

/** Notices a step of work that never ends, so that `/healthz` can have the process restarted. */
export class Watchdog {
  /** Oldest first. */
  private readonly steps = new Set<{ readonly work: string; readonly since: number }>();

  constructor(private readonly clock: Clock) {}

  async watch<T>(work: string, step: () => Promise<T>): Promise<T> {
    const entry = { work, since: this.clock.now() };
    this.steps.add(entry);
    try {
      return await step();
    } finally {
      this.steps.delete(entry);
    }
  }

  stuck(): string | undefined {
    const [oldest] = this.steps;
    const age = oldest ? this.clock.now() - oldest.since : 0;
    if (!oldest || age <= STUCK_AFTER_MS) return undefined;
    return `${oldest.work} has been stuck for ${Math.round(age / 1000)}s`;
  }
}
