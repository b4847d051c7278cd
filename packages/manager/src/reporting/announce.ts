import type { EventSubject, Occurrence } from '@holdfast/kube';
import type { ObjectRef } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import type { Context } from '../context.ts';

/** Says something about an object both in the log and as an Event. */
export function announce(
  { logger, events }: Context,
  subject: EventSubject,
  what: Occurrence,
): void {
  const { apiVersion, kind, namespace, name, uid, resource } = subject;
  const fields = { object: describeRef(subject), reason: what.reason };
  logger.log(what.type === 'Warning' ? 'warn' : 'info', what.message, fields);
  events.record({ apiVersion, kind, namespace, name, uid, resource }, what);
}

/** The same for an object that the parser holds, unless it is gone. */
export function announceOn(context: Context, ref: ObjectRef, what: Occurrence): void {
  const identity = context.translation.outputs.identify(ref);
  if (identity) announce(context, { ...ref, ...identity }, what);
}
