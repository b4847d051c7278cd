// Jest's workers share one network namespace, so each draws from ranges of its own.
import { once } from 'node:events';
import { createServer, isIPv6 } from 'node:net';

const WORKER = Number(process.env.JEST_WORKER_ID ?? 0);
const PORTS_PER_WORKER = 1000;
/** Below the ephemeral range, so that no outgoing connection takes a port before its owner binds. */
const FIRST_PORT = 20_000 + WORKER * PORTS_PER_WORKER;

let addressesTaken = 0;
let portsTaken = 0;

export function requireIsolation(): void {
  if (process.env.HOLDFAST_TEST_ISOLATED) return;
  throw new Error('Run this under scripts/isolated.sh, as `make test` does.');
}

/** A new local address that an EndpointSlice accepts. */
export function freeAddress(family: 'IPv4' | 'IPv6' = 'IPv4'): string {
  requireIsolation();
  const n = addressesTaken++ % 2000;
  if (family === 'IPv6') return `fd99::${100 + WORKER}:${n + 1}`;
  return `10.99.${100 + WORKER * 8 + Math.floor(n / 250)}.${(n % 250) + 1}`;
}

/** A port that is free on every address, and that no other worker will be given. */
export async function freePort(): Promise<number> {
  requireIsolation();
  for (let tries = 0; tries < PORTS_PER_WORKER; tries++) {
    const port = FIRST_PORT + (portsTaken++ % PORTS_PER_WORKER);
    const probe = createServer().listen(port);
    try {
      await once(probe, 'listening');
    } catch {
      continue;
    }
    await once(probe.close(), 'close');
    return port;
  }
  throw new Error(`All ports from ${FIRST_PORT} are in use.`);
}

export function hostAndPort(address: string, port: number): string {
  return isIPv6(address) ? `[${address}]:${port}` : `${address}:${port}`;
}
