// Real requests that show a proxy to do the work that is about to be timed.
import { Agent } from 'node:http';
import { Agent as TlsAgent } from 'node:https';
import * as env from '@holdfast/envtest';
import { limitsPolicy } from '../cluster/policies.ts';
import * as routes from '../cluster/routes.ts';
import type { Site } from '../cluster/site.ts';
import type { Door } from '../contenders/running.ts';
import { ECHO_PATH } from '../load/haproxy.ts';
import { ask } from '../load/probe.ts';

/** At a weight of a fifth, all of these miss the second backend once in 10^19 runs. */
const MOST_TRIES = 200;

export function requireEqual(what: string, actual: unknown, expected: unknown): void {
  if (actual !== expected)
    throw new Error(`${what} is ${String(actual)}, not ${String(expected)}.`);
}

async function seenByBackend(door: Door, name: string, credentials = {}): Promise<URLSearchParams> {
  const { status, body } = await ask(door, name, {
    path: ECHO_PATH,
    headers: { [routes.MATCHED_HEADER.name]: routes.MATCHED_HEADER.value, ...credentials },
  });
  requireEqual("The route's status", status, 200);
  return new URLSearchParams(body);
}

/** Throws unless the route of this name does all that the site's shape asks of it. */
export async function provePolicies(site: Site, door: Door, name: string): Promise<void> {
  const { shape, backend } = site;
  const statusOf = async (extras: Parameters<typeof ask>[2]): Promise<number> =>
    (await ask(door, name, extras)).status;
  requireEqual("Another path's status", await statusOf({ path: '/other' }), 404);
  requireEqual("Another host's status", (await ask(door, 'other')).status, 404);

  const seen = await seenByBackend(door, name, await site.credentials(name));
  const path = shape === 'rewrite' ? ECHO_PATH.slice(routes.PREFIX.length) : ECHO_PATH;
  requireEqual("The backend's path", seen.get('path'), path);
  if (routes.isAdopted(shape)) requireEqual('X-Real-IP', seen.get('realIp'), '127.0.0.1');
  if (door.tls) {
    const hsts = (await ask(door, name)).headers['strict-transport-security'];
    requireEqual('HSTS', hsts, `max-age=${routes.HSTS_SECONDS}; includeSubDomains`);
  }
  if (shape === 'tls' || shape === 'limits') {
    const agent = new (door.tls ? TlsAgent : Agent)({ localAddress: '127.0.0.2' });
    requireEqual("An unlisted address's status", await statusOf({ agent }), 403);
  }
  if (shape === 'headers') {
    requireEqual('The added header', seen.get('added'), routes.ADDED_HEADER.value);
    requireEqual('The status without the matched header', await statusOf({ headers: {} }), 404);
  }
  if (shape === 'token' || shape === 'session') {
    requireEqual("The user's header", seen.get('added'), routes.ADDED_HEADER.value);
    requireEqual('The status without a login', await statusOf({}), 401);
  }
  if (shape === 'weights') {
    const unseen = new Set([backend.address, backend.otherAddress]);
    for (let tries = 0; tries < MOST_TRIES && unseen.size > 0; tries++)
      unseen.delete((await seenByBackend(door, name)).get('address') ?? '');
    requireEqual('The number of backends that got no request', unseen.size, 0);
  }
}

/** For a proxy that follows the cluster: lowers a route's limit for a moment, if the site has limits. */
export async function proveRateLimit(site: Site, door: Door): Promise<void> {
  if (site.shape !== 'limits') return;
  const name = routes.standingName(0);
  await site.api.apply(limitsPolicy(site, name, { requests: 1, per: '1h' }));
  await env.eventually(async () => (await ask(door, name)).status === 429);
  await site.api.apply(limitsPolicy(site, name));
  await env.eventually(async () => (await ask(door, name)).status === 200);
}
