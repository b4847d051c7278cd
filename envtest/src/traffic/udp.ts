import { createSocket, type Socket } from 'node:dgram';
import { once } from 'node:events';
import { isIPv6 } from 'node:net';
import { onCleanUp } from '../clean-up.ts';
import { place, type Endpoint, type Placement } from './backends.ts';

function socketFor(address: string): Socket {
  const socket = createSocket(isIPv6(address) ? 'udp6' : 'udp4');
  onCleanUp(() => socket[Symbol.asyncDispose]());
  return socket;
}

export interface UdpReply {
  readonly backend: string;
  readonly text: string;
  /** Tells one of the relay's flows from another. */
  readonly remotePort: number;
}

export interface UdpBackend extends Endpoint {
  /** Sends the replies to the datagrams that said `later`. */
  release(): void;
  readonly held: readonly unknown[];
}

/** Answers each datagram with a `UdpReply`. */
export async function startUdpBackend(name: string, at: Placement = {}): Promise<UdpBackend> {
  const { address, port } = place(at);
  const socket = socketFor(address);
  const held: (() => void)[] = [];
  socket.on('message', (datagram, from) => {
    const reply: UdpReply = { backend: name, text: String(datagram), remotePort: from.port };
    const send = (): void => socket.send(JSON.stringify(reply), from.port, from.address);
    if (reply.text === 'later') held.push(send);
    else send();
  });
  await once(socket.bind(port, address), 'listening');
  return { address, port, held, release: () => held.splice(0).forEach((send) => send()) };
}

/** One flow. Its socket is connected, so it takes replies only from the address that it asked. */
export class UdpClient {
  private constructor(private readonly socket: Socket) {}

  static async open(port: number, address = '127.0.0.1', from?: string): Promise<UdpClient> {
    const socket = socketFor(address).on('error', () => undefined);
    await once(socket.bind(0, from), 'listening');
    socket.connect(port, address);
    await once(socket, 'connect');
    return new UdpClient(socket);
  }

  send(text: string): void {
    this.socket.send(text);
  }

  /** Rejects if the port is closed, or if nothing comes in time. */
  async next(timeoutMs = 5_000): Promise<UdpReply> {
    const signal = AbortSignal.timeout(timeoutMs);
    const received: unknown[] = await once(this.socket, 'message', { signal });
    return JSON.parse(String(received[0])) as UdpReply;
  }

  ask(text = 'ping', timeoutMs?: number): Promise<UdpReply> {
    this.send(text);
    return this.next(timeoutMs);
  }
}
