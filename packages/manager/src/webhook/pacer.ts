import { Turns } from '@holdfast/config';
import { Notifier, sleep, type Clock } from '@holdfast/kube';
import { setImmediate } from 'node:timers/promises';

/** A step that takes longer is followed by a rest of the same length. */
const COSTLY_STEP_MS = 20;

/**
 * Runs the steps of reviews one at a time, with namespaces taking turns. The event loop runs between
 * any two, so however many reviews wait, the Lease and the translation wait for one step at most.
 */
export class Pacer {
  private readonly steps = new Turns<() => void>();
  private readonly notifier: Notifier;

  constructor(private readonly clock: Clock) {
    this.notifier = new Notifier(clock);
  }

  inTurn<T>(namespace: string, step: () => T): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      this.steps.push(namespace, () => {
        try {
          resolve(step());
        } catch (error) {
          reject(error instanceof Error ? error : new Error(String(error)));
        }
      });
      this.notifier.notify();
    });
  }

  async run(signal: AbortSignal): Promise<void> {
    const { clock } = this;
    for (;;) {
      if (this.steps.size === 0) await this.notifier.wait(signal);
      await setImmediate();
      signal.throwIfAborted();
      const began = clock.now();
      this.steps.take()?.();
      const tookMs = clock.now() - began;
      if (tookMs > COSTLY_STEP_MS) await sleep(clock, tookMs, signal);
    }
  }
}
