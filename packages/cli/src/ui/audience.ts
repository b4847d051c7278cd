import { Notifier, sleep, type Clock } from '@holdfast/kube';

const IDLE_AFTER_MS = 15 * 60_000;

interface Polled {
  poll(signal: AbortSignal): Promise<void>;
  pause(): void;
}

/** Polls only while someone looks: a forgotten terminal must not port-forward to every pod for days. */
export class Audience {
  private lookedAt: number;
  private readonly asleep: Notifier[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly intervalMs: number,
  ) {
    this.lookedAt = clock.now();
  }

  look(): void {
    this.lookedAt = this.clock.now();
    for (const notifier of this.asleep.splice(0)) notifier.notify();
  }

  async poll(part: Polled, signal: AbortSignal): Promise<never> {
    for (;;) {
      await Promise.all([part.poll(signal), sleep(this.clock, this.intervalMs, signal)]);
      if (this.clock.now() - this.lookedAt < IDLE_AFTER_MS) continue;
      part.pause();
      const notifier = new Notifier(this.clock);
      this.asleep.push(notifier);
      await notifier.wait(signal);
    }
  }
}
