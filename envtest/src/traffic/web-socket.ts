import { once } from 'node:events';
import { WebSocket } from 'ws';
import { hostAndPort } from '../addresses.ts';
import { onCleanUp } from '../clean-up.ts';
import { tlsOptions, type Target } from './request.ts';

export interface EchoSocket {
  readonly socket: WebSocket;
  /** Sends a message and gives the next one that arrives. Rejects if the socket has closed. */
  echo(message: string): Promise<string>;
}

export async function openWebSocket(target: Target & { path?: string }): Promise<EchoSocket> {
  const { address = '127.0.0.1', port, host, path = '/', timeout = 20_000 } = target;
  const socket = new WebSocket(
    `${target.tls ? 'wss' : 'ws'}://${hostAndPort(address, port)}${path}`,
    {
      ...(target.tls && tlsOptions(target)),
      headers: host === undefined ? {} : { host },
      handshakeTimeout: timeout,
    },
  );
  socket.on('error', () => socket.terminate());
  onCleanUp(() => socket.terminate());
  await once(socket, 'open');
  return {
    socket,
    async echo(message) {
      if (socket.readyState !== WebSocket.OPEN) throw new Error('The WebSocket has closed');
      socket.send(message);
      const signal = AbortSignal.timeout(timeout);
      const [data] = (await once(socket, 'message', { signal })) as [Buffer];
      return data.toString();
    },
  };
}
