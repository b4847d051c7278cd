import { once } from 'node:events';
import type { Server, Socket } from 'node:net';
import { onCleanUp } from './clean-up.ts';

export interface Listening {
  /** The connections that are open now. */
  readonly sockets: ReadonlySet<Socket>;
  /** Stops listening and cuts every connection, as a process that dies does. */
  readonly stop: () => Promise<void>;
  /** Listens again on the same address. */
  readonly start: () => Promise<void>;
}

export async function listen(server: Server, host: string, port: number): Promise<Listening> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket)).on('error', () => socket.destroy());
  });
  const start = async (): Promise<void> => {
    if (!server.listening) await once(server.listen(port, host), 'listening');
  };
  const stop = async (): Promise<void> => {
    if (server.listening) server.close();
    await Promise.all(
      [...sockets].map((socket) => new Promise((closed) => socket.once('close', closed).destroy())),
    );
  };
  await start();
  onCleanUp(stop);
  return { sockets, start, stop };
}
