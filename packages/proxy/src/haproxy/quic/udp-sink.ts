import { createSocket, type Socket } from 'node:dgram';
import { once } from 'node:events';
import type { QuicConnection } from '../live/quic-connections.ts';

/** Linux reads a peer's port of 0 as any port. Node refuses the number 0, but passes this on. */
const ANY_PORT = '0' as unknown as number;

/**
 * Opens a socket that takes the datagrams of one client from HAProxy's listener, and drops them.
 * This needs no capability: Linux gives a datagram to the socket that fits it most closely. The
 * listener names no peer, this socket names the client's address, and the socket of an open QUIC
 * connection names its port too, so that connection goes on.
 *
 * With `clientPort` it fits as closely as that connection's socket, and takes its datagrams by being
 * the newer one. Before Linux 6.13, the socket that last received on the same CPU comes first.
 */
export async function openSink(
  { family, local, bound, client }: QuicConnection,
  clientPort = ANY_PORT,
): Promise<Socket> {
  const type = family === 'ipv6' ? 'udp6' : 'udp4';
  // With the smallest buffer, the kernel drops most of a flood unread.
  const socket = createSocket({ type, reuseAddr: true, recvBufferSize: 1 });
  try {
    await once(socket.bind(bound, local), 'listening');
    socket.connect(clientPort, client);
    await once(socket, 'connect');
    return socket.on('error', () => undefined).unref();
  } catch (error) {
    socket.close();
    throw error;
  }
}
