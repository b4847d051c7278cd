// A ListenerSet's listener that cannot be served, as for a missing Secret, must not take a port or a
// host from one that can. But a Secret that is deleted and made again should not hand a live host to
// a rival either. So a listener that has worked keeps its place for a while:
//
//   its Secret has never been there   it stands aside
//   its Secret is there               it competes by age
//   its Secret goes                   it still competes for an hour, and closes its connections
//
// That memory is in this process alone. A manager that starts in between does not have it.
import { CERTIFICATE_GRACE_MS } from '../../core/index.ts';
import { memo, type Reader } from '../../engine/index.ts';
import { objectKey } from '../../translation/index.ts';
import { clientValidation, serverCertificates } from '../tls/termination.ts';
import { socketKey, socketOf } from './addresses.ts';
import { listenerSetParents, type Listener } from './parents.ts';

type Standing =
  { readonly state: 'works' | 'aside' } | { readonly state: 'lapsed'; readonly until: number };

function works(read: Reader, listener: Listener): boolean {
  return (
    listener.kinds.length > 0 &&
    (!listener.terminates || serverCertificates(read, listener).length > 0) &&
    clientValidation(read, listener)?.authorities.length !== 0
  );
}

/** By address too, since having worked at one gives no right to another. */
const standingOf = memo(
  (listener: Listener) => `${listener.id} ${socketKey(socketOf(listener))} ${listener.family}`,
  (read, { id, owner }, previous: Standing | undefined): Standing => {
    // The argument is that of the first call, so the rest of it may be out of date.
    const set = read.get(listenerSetParents, objectKey(owner));
    const listener = set?.listeners.find((one) => one.id === id);
    if (listener && works(read, listener)) return { state: 'works' };
    if (!previous || previous.state === 'aside' || read.now === undefined)
      return { state: 'aside' };
    const until = previous.state === 'lapsed' ? previous.until : read.now + CERTIFICATE_GRACE_MS;
    return read.isBefore(until) ? { state: 'lapsed', until } : { state: 'aside' };
  },
);

/** Whether it gives way to the listeners that can be served. A Gateway's own never does. */
export function standsAside(read: Reader, listener: Listener): boolean {
  return listener.owner.kind === 'ListenerSet' && standingOf(read, listener).state === 'aside';
}
