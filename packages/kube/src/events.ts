import { createHash } from 'node:crypto';
import { Backoff } from './backoff.ts';
import type { ApiClient } from './client.ts';
import { isApiError } from './errors.ts';
import { TokenBucket, type Rate } from './rate-limit.ts';
import type { KubeObject, ObjectKey, Resource } from './resource.ts';
import { Notifier, sleep, untilAborted } from './waiting.ts';

export const EVENTS: Resource = { group: '', version: 'v1', kind: 'Event', plural: 'events' };

export interface EventSubject extends ObjectKey {
  readonly apiVersion: string;
  readonly kind: string;
  /** `kubectl describe` finds Events by it. For a Node, it also accepts the name here. */
  readonly uid?: string;
  /** Where to look the uid up when the Event is written, for a caller that does not hold it. */
  readonly resource?: Resource;
}

export interface Occurrence {
  readonly type: 'Normal' | 'Warning';
  readonly reason: string;
  readonly message: string;
}

export interface RecorderOptions {
  readonly component: string;
  /** Which process of the component this is. */
  readonly instance: string;
}

interface StoredEvent extends KubeObject {
  readonly count?: number;
}

/** Occurrences of one Event that are not written yet. */
interface Unwritten extends Occurrence {
  readonly subject: EventSubject;
  /** Its subject and reason. */
  readonly budgetKey: string;
  readonly first: Date;
  last: Date;
  count: number;
}

const OVERALL: Rate = { perSecond: 20, burst: 100 };
/** An object that flaps has its occurrences added up, and leaves the overall rate to the others. */
const PER_OBJECT_AND_REASON: Rate = { perSecond: 1 / 60, burst: 25 };
const MOST_UNWRITTEN = 4096;
/** Past this an object's oldest are dropped, so that it cannot take the room of all the others. */
const MOST_UNWRITTEN_PER_OBJECT = 50;
const LONGEST_MESSAGE = 1024;
/** An API server that has just come back refuses everyone, until it has read the roles. */
const STARTING_MS = 15_000;

function subjectKey({ kind, namespace, name, uid }: EventSubject): string {
  return JSON.stringify([kind, namespace, name, uid]);
}

/** The API server keeps the Events of cluster-scoped objects in `default`, but they take their own turn. */
function turnOf({ namespace = '' }: EventSubject): string {
  return namespace;
}

/**
 * Writes Events in the background, one for each namespace in turn. Repeats raise one Event's count,
 * across restarts too.
 */
export class EventRecorder {
  /** By namespace, the next to be served first. Within each, by the Event's name, oldest first. */
  private readonly unwritten = new Map<string, Map<string, Unwritten>>();
  private unwrittenCount = 0;
  private awayAt = -Infinity;
  /** The same names, by subject. */
  private readonly backlogs = new Map<string, Set<string>>();
  /** By subject and reason, least recently used first. */
  private readonly budgets = new Map<string, TokenBucket>();
  private readonly overall: TokenBucket;
  private readonly notifier: Notifier;
  private readonly backoff = new Backoff();
  private dropped = 0;

  constructor(
    private readonly client: ApiClient,
    private readonly options: RecorderOptions,
  ) {
    this.overall = new TokenBucket(client.clock, OVERALL);
    this.notifier = new Notifier(client.clock);
  }

  /** Returns at once and never throws. */
  record(subject: EventSubject, { type, reason, message: whole }: Occurrence): void {
    const message = whole.slice(0, LONGEST_MESSAGE);
    const digest = createHash('sha256')
      .update(JSON.stringify([this.options.component, subjectKey(subject), type, reason, message]))
      .digest('hex');
    const name = `${subject.name.slice(0, 200).replace(/[.-]+$/, '')}.${digest.slice(0, 16)}`;
    const now = this.client.clock.date();
    const event = this.unwritten.get(turnOf(subject))?.get(name);
    if (event) {
      event.count++;
      event.last = now;
    } else if (this.unwrittenCount < MOST_UNWRITTEN || this.makeRoomFor(subject)) {
      const budgetKey = subjectKey(subject) + reason;
      this.enqueue(name, {
        subject,
        budgetKey,
        type,
        reason,
        message,
        first: now,
        last: now,
        count: 1,
      });
    } else this.dropped++;
  }

  /** Resolves when the signal aborts. What is unwritten by then is lost, as Events may be. */
  run(signal: AbortSignal): Promise<void> {
    return untilAborted(signal, async () => {
      for (;;) await this.notifier.wait(signal, await this.writeDue(signal));
    });
  }

  /** Drops the oldest Event of the namespace that has the most, unless that is the subject's own. */
  private makeRoomFor(subject: EventSubject): boolean {
    const own = this.unwritten.get(turnOf(subject));
    let largest = own;
    for (const events of this.unwritten.values())
      if (events.size > (largest?.size ?? 0)) largest = events;
    const [oldest] = largest === own ? [] : (largest ?? []);
    if (!oldest) return false;
    this.dequeue(oldest[0], oldest[1].subject);
    this.dropped++;
    return true;
  }

  private enqueue(name: string, event: Unwritten): void {
    const key = subjectKey(event.subject);
    const backlog = this.backlogs.get(key) ?? new Set();
    this.backlogs.set(key, backlog.add(name));
    const events = this.unwritten.get(turnOf(event.subject)) ?? new Map<string, Unwritten>();
    this.unwritten.set(turnOf(event.subject), events.set(name, event));
    this.unwrittenCount++;
    const [oldest = name] = backlog;
    if (backlog.size > MOST_UNWRITTEN_PER_OBJECT) {
      this.dequeue(oldest, event.subject);
      this.dropped++;
    }
    this.notifier.notify();
  }

  private dequeue(name: string, subject: EventSubject): void {
    const key = subjectKey(subject);
    const backlog = this.backlogs.get(key);
    backlog?.delete(name);
    if (backlog?.size === 0) this.backlogs.delete(key);
    const events = this.unwritten.get(turnOf(subject));
    if (events?.delete(name)) this.unwrittenCount--;
    if (events?.size === 0) this.unwritten.delete(turnOf(subject));
  }

  /** Writes what the budgets allow, and says how long until there is more to write. */
  private async writeDue(signal: AbortSignal): Promise<number | undefined> {
    const { clock, logger } = this.client;
    for (;;) {
      if (this.dropped > 0) logger.warn('too many Events; dropped some', { count: this.dropped });
      this.dropped = 0;
      const next = this.nextDue();
      if (typeof next !== 'object') return next;
      const [name, event] = next;
      await sleep(clock, this.overall.take(), signal);
      if (await this.tryWrite(name, event, signal)) this.budgetOf(event).take();
      if (event.count === 0) this.dequeue(name, event.subject);
    }
  }

  /** The Event whose turn it is, or else how long until one is within its budget. */
  private nextDue(): [name: string, event: Unwritten] | number | undefined {
    let soonest: number | undefined;
    for (const [namespace, events] of this.unwritten) {
      for (const [name, event] of events) {
        const wait = this.budgets.get(event.budgetKey)?.waitMs() ?? 0;
        soonest = Math.min(soonest ?? wait, wait);
        if (wait > 0) continue;
        // Both go to the back, so that neither a namespace nor an Event that fails holds up the rest.
        events.delete(name);
        this.unwritten.delete(namespace);
        this.unwritten.set(namespace, events.set(name, event));
        return [name, event];
      }
    }
    return soonest;
  }

  private async tryWrite(name: string, event: Unwritten, signal: AbortSignal): Promise<boolean> {
    const { clock, logger } = this.client;
    const { count, reason } = event;
    try {
      await this.write(name, { ...event }, signal);
      this.backoff.reset();
    } catch (error) {
      if (!isApiError(error)) throw error;
      if (error.transient) this.awayAt = clock.now();
      const mayPass =
        error.errorClass === 'forbidden'
          ? clock.now() - this.awayAt < STARTING_MS
          : error.transient || ['conflict', 'unauthorised'].includes(error.errorClass);
      if (mayPass) {
        logger.debug('cannot write an Event; retrying', { reason, error });
        await sleep(clock, this.backoff.next(error), signal);
        return false;
      }
      logger.warn('an Event was refused', { reason, error });
    }
    event.count -= count;
    return true;
  }

  private async write(name: string, event: Unwritten, signal: AbortSignal): Promise<void> {
    const { subject, type, reason, message, count, first, last } = event;
    const { component, instance } = this.options;
    // The API server keeps the Events of cluster-scoped objects in `default`.
    const key = { namespace: subject.namespace ?? 'default', name };
    const involvedObject = await this.identify(subject, signal);
    const fresh = {
      metadata: key,
      involvedObject,
      type,
      reason,
      message,
      count,
      firstTimestamp: first,
      lastTimestamp: last,
      source: { component },
      reportingComponent: component,
      reportingInstance: instance,
    };
    try {
      await this.client.create(EVENTS, fresh, signal);
    } catch (error) {
      if (!isApiError(error, 'conflict')) throw error;
      // An empty patch reads the count with no more than the usual rights to Events.
      const stored = await this.client.patch<StoredEvent>(EVENTS, key, {}, signal);
      const repeat = {
        metadata: { resourceVersion: stored.metadata.resourceVersion },
        involvedObject,
        count: (stored.count ?? 1) + count,
        lastTimestamp: last,
        reportingInstance: instance,
      };
      await this.client.patch(EVENTS, key, repeat, signal);
    }
  }

  /** An object that is gone, or may not be read, still gets its Event: by name alone. */
  private async identify(
    { resource, ...subject }: EventSubject,
    signal: AbortSignal,
  ): Promise<EventSubject> {
    if (!resource) return subject;
    try {
      const stored = await this.client.get(resource, subject, signal, { metadataOnly: true });
      return { ...subject, uid: stored?.metadata.uid };
    } catch (error) {
      if (isApiError(error, 'forbidden')) return subject;
      throw error;
    }
  }

  private budgetOf({ budgetKey: key }: Unwritten): TokenBucket {
    const budget =
      this.budgets.get(key) ?? new TokenBucket(this.client.clock, PER_OBJECT_AND_REASON);
    this.budgets.delete(key);
    this.budgets.set(key, budget);
    const [oldest = key] = this.budgets.keys();
    if (this.budgets.size > MOST_UNWRITTEN) this.budgets.delete(oldest);
    return budget;
  }
}
