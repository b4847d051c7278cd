import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import type { Binding } from '../names.ts';

export const HAS_IPV6 = existsSync('/proc/net/if_inet6');

export function whyUnbound(binding: Binding, code: string): string {
  const name = binding.replace('udp/', 'UDP port ').replace('tcp/', 'port ');
  return `${name} cannot be bound (${code}): free it, or map the listener to another`;
}

async function tryTcp(port: number): Promise<void> {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen({ port, host: HAS_IPV6 ? '::' : '0.0.0.0' }), 'listening');
  await once(server.close(), 'close');
}

async function tryUdp(port: number): Promise<void> {
  const socket = createSocket(HAS_IPV6 ? 'udp6' : 'udp4');
  try {
    await once(socket.bind(port), 'listening');
  } finally {
    await once(socket.close(), 'close');
  }
}

/**
 * Why a port cannot be bound, if it cannot. HAProxy must never be the one to find out: it would
 * pause every other port while it tried, and then refuse the whole config.
 */
async function bindFailure(binding: Binding): Promise<string | undefined> {
  const [transport, port] = binding.split('/');
  try {
    await (transport === 'udp' ? tryUdp : tryTcp)(Number(port));
    return undefined;
  } catch (error) {
    const { code = 'unknown error' } = error as NodeJS.ErrnoException;
    return whyUnbound(binding, code);
  }
}

/** The reason for each of these ports that cannot be bound. */
export async function bindFailures(bindings: readonly Binding[]): Promise<Map<Binding, string>> {
  const failures = new Map<Binding, string>();
  for (const binding of bindings) {
    const failure = await bindFailure(binding);
    if (failure) failures.set(binding, failure);
  }
  return failures;
}
