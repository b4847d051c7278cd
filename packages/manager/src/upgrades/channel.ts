import { firstOf, sleep, type Clock } from '@holdfast/kube';
import { describeError } from '@holdfast/telemetry';
import { IMAGE_TAG } from './spec.ts';

export type Resolution = { readonly version: string } | { readonly failure: string };

const DEADLINE_MS = 10_000;

/** The redirect is never followed, so a channel can neither name an image nor send us elsewhere. */
async function ask(channel: string, signal: AbortSignal): Promise<string> {
  const response = await fetch(channel, { redirect: 'manual', signal });
  await response.body?.cancel();
  const location = response.headers.get('location');
  if (response.status < 300 || response.status >= 400 || location === null)
    throw new Error(`it answered ${response.status}, not a redirect`);
  const segment = new URL(location, channel).pathname.split('/').findLast(Boolean) ?? '';
  // The digit tells a version from the end of a redirect to a login page or to HTTPS.
  if (IMAGE_TAG.test(segment) && /^v?\d/.test(segment)) return segment;
  throw new Error(
    `its redirect ends in "${segment.slice(0, 130)}", not in a version such as 1.1.0`,
  );
}

/** Rejects only when the signal aborts. */
export async function resolveChannel(
  channel: string,
  clock: Clock,
  signal: AbortSignal,
): Promise<Resolution> {
  let resolution: Resolution = { failure: `it did not answer within ${DEADLINE_MS / 1000}s` };
  try {
    await firstOf(signal, [
      async (signal) => void (resolution = { version: await ask(channel, signal) }),
      (signal) => sleep(clock, DEADLINE_MS, signal),
    ]);
    return resolution;
  } catch (error) {
    signal.throwIfAborted();
    return { failure: describeError(error) };
  }
}
