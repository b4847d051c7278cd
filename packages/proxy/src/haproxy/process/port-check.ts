import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import type { Binding } from '../names.ts';

export const HAS_IPV6 = existsSync('/proc/net/if_inet6');

/** The UDP ports that HAProxy's workers may hold, each with the newest worker that may. */
export type QuicHolders = ReadonlyMap<Binding, 'current' | 'old'>;

const HELD_FOR_QUIC = {
  current: 'HAProxy has it for HTTP/3 until its next reload. It is bound after that',
  old: 'an old HAProxy worker still has HTTP/3 connections on it. It is bound once they have ended',
};

export function whyUnbound(binding: Binding, code: string, holders: QuicHolders): string {
  const name = binding.replace('udp/', 'UDP port ').replace('tcp/', 'port ');
  const holder = code === 'EADDRINUSE' ? holders.get(binding) : undefined;
  if (holder) return `${name} is not free yet: ${HELD_FOR_QUIC[holder]}`;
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
async function bindFailure(binding: Binding, holders: QuicHolders): Promise<string | undefined> {
  const [transport, port] = binding.split('/');
  try {
    await (transport === 'udp' ? tryUdp : tryTcp)(Number(port));
    return undefined;
  } catch (error) {
    const { code = 'unknown error' } = error as NodeJS.ErrnoException;
    return whyUnbound(binding, code, holders);
  }
}

/** The reason for each of these ports that cannot be bound. */
export async function bindFailures(
  bindings: readonly Binding[],
  holders: QuicHolders,
): Promise<Map<Binding, string>> {
  const failures = new Map<Binding, string>();
  for (const binding of bindings) {
    const failure = await bindFailure(binding, holders);
    if (failure) failures.set(binding, failure);
  }
  return failures;
}
