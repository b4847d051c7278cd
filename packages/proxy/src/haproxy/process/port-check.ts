import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';

export const HAS_IPV6 = existsSync('/proc/net/if_inet6');

export function whyUnbound(port: number, code: string): string {
  return `port ${port} cannot be bound (${code}): free it, or map the listener to another`;
}

/**
 * Why a port cannot be bound, if it cannot. HAProxy must never be the one to find out: it would
 * pause every other port while it tried, and then refuse the whole config.
 */
async function bindFailure(port: number): Promise<string | undefined> {
  const server = createServer((socket) => socket.destroy());
  try {
    await once(server.listen({ port, host: HAS_IPV6 ? '::' : '0.0.0.0' }), 'listening');
  } catch (error) {
    const { code = 'unknown error' } = error as NodeJS.ErrnoException;
    return whyUnbound(port, code);
  }
  await once(server.close(), 'close');
  return undefined;
}

/** The reason for each of these ports that cannot be bound. */
export async function bindFailures(ports: readonly number[]): Promise<Map<number, string>> {
  const failures = new Map<number, string>();
  for (const port of ports) {
    const failure = await bindFailure(port);
    if (failure) failures.set(port, failure);
  }
  return failures;
}
