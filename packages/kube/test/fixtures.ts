import { onCleanUp } from '@holdfast/envtest';
import { ApiClient, loadKubeconfig, systemClock, type ClientOptions } from '../src/index.ts';

export const CONFIG_MAPS = { group: '', version: 'v1', kind: 'ConfigMap', plural: 'configmaps' };
export const NEVER = new AbortController().signal;

export function clientFor(kubeconfig: string, options: Partial<ClientOptions> = {}) {
  const ignore = () => undefined;
  const client = new ApiClient(loadKubeconfig(kubeconfig), {
    clock: systemClock,
    logger: { debug: ignore, info: ignore, warn: ignore },
    userAgent: 'holdfast/test',
    ...options,
  });
  onCleanUp(() => client.close());
  return client;
}

/** Runs a long-lived part until the test ends. `ended` gives its error, if it has one. */
export function inBackground(run: (signal: AbortSignal) => Promise<void>) {
  const controller = new AbortController();
  const ended = run(controller.signal).catch((error: unknown) => error);
  const stop = () => {
    controller.abort();
    return ended;
  };
  onCleanUp(stop);
  return { ended, stop };
}

/** A clock that moves only when told to. */
export function manualClock() {
  let now = 0;
  const timers = new Set<{ due: number; callback: () => void }>();
  return {
    now: () => now,
    date: () => new Date(),
    after(ms: number, callback: () => void) {
      const timer = { due: now + ms, callback };
      if (ms > 0) timers.add(timer);
      else queueMicrotask(callback);
      return () => void timers.delete(timer);
    },
    advance(ms: number) {
      now += ms;
      for (const timer of [...timers])
        if (timer.due <= now && timers.delete(timer)) timer.callback();
    },
  };
}
