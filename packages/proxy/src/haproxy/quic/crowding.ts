// Who keeps others from a port's QUIC handshake slots. A flood may stall, abandon or finish its
// handshakes, and the harm is the same. Many honest clients may share one address, so nobody is
// named while the port has room, and an address that finishes them is given longer.
import type { QuicConnection } from '../live/quic-connections.ts';

/** A port is full from this part of its slots on. Even under a flood, a few are free at any moment. */
const FULL = 15 / 16;
/** No address with less than this part of the slots is to blame for a full port. */
const SHARE = 1 / 8;

function groups(
  all: readonly QuicConnection[],
  keyOf: (one: QuicConnection) => string,
): Map<string, QuicConnection[]> {
  const found = new Map<string, QuicConnection[]>();
  for (const one of all) {
    const group = found.get(keyOf(one));
    if (group) group.push(one);
    else found.set(keyOf(one), [one]);
  }
  return found;
}

/** The handshakes of each listening socket that is full. A port has one for each address family. */
export function fullSockets(
  all: readonly QuicConnection[],
  slots: number,
): Map<string, QuicConnection[]> {
  const sockets = groups(
    all.filter(({ isHandshake }) => isHandshake),
    ({ bound, family }) => `${bound} ${family}`,
  );
  return new Map([...sockets].filter(([, taken]) => taken.length >= FULL * slots));
}

/** The handshakes of the address that has the most of them, or none if that is within its share. */
export function ofLargestClient(taken: readonly QuicConnection[], slots: number): QuicConnection[] {
  const clients = [...groups(taken, ({ client }) => client).values()];
  const [largest = []] = clients.sort((a, b) => b.length - a.length);
  return largest.length >= Math.max(2, SHARE * slots) ? largest : [];
}

/** Whether their address also has connections that got through, as honest clients behind a NAT have. */
export function finishesHandshakes(
  handshakes: readonly QuicConnection[],
  all: readonly QuicConnection[],
): boolean {
  const open = all.filter((one) => !one.isHandshake && one.client === handshakes[0]?.client);
  return 2 * open.length >= handshakes.length;
}
