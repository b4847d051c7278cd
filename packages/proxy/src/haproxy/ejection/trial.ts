// Lets an ejected endpoint have a few real requests. It takes no more than that however busy its
// backend is: the agent reads the counters every few milliseconds, and shuts the endpoint out
// again at its first failure, or while it has three requests that it has not answered.
import type { Clock } from '../../system.ts';
import { between, NOTHING, type Reading, type Tally } from './readings.ts';

export const TRIAL_REQUESTS = 3;
/** While all its siblings fail, an endpoint gets this many chances to show that it sometimes succeeds. */
export const LAST_RESORT_REQUESTS = 8;
const TRIAL_MS = 5_000;
const MIN_PAUSE_MS = 2;
/**
 * An endpoint that comes back waits up to 16 rounds for its first request. So the time that has
 * passed is a measure of the traffic, and a pause of this share of it lets in about two requests.
 */
const PAUSE_SHARE = 1 / 8;

export interface TrialSubject {
  readonly server: string;
  /** The trial ends at this many failures. */
  readonly mostFailures: number;
  /** A reading from just before the trial. */
  readonly start: Reading;
  /** Undefined once the trial has lost its point, as when the endpoint has left. */
  read(): Promise<Reading | undefined>;
  admit(admitted: boolean): Promise<void>;
}

/** Returns what the endpoint did. It may be left admitted. */
export async function runTrial(subject: TrialSubject, clock: Clock): Promise<Tally | undefined> {
  const { start, mostFailures } = subject;
  let tally = NOTHING;
  await subject.admit(true);
  const began = clock.now();
  for (let elapsed = 0; elapsed < TRIAL_MS; elapsed = clock.now() - began) {
    await clock.sleep(Math.max(MIN_PAUSE_MS, elapsed * PAUSE_SHARE));
    const reading = await subject.read();
    if (reading?.origin !== start.origin) return undefined;
    tally = between(start, reading, subject.server);
    if (tally.failed >= mostFailures || tally.succeeded >= TRIAL_REQUESTS) break;
    await subject.admit(tally.attempts - tally.succeeded - tally.failed < TRIAL_REQUESTS);
  }
  return tally;
}
