import { z } from 'zod';
import { weight } from './backend.ts';
import { hostPattern } from './hosts.ts';
import { match } from './match.ts';
import { messageChanges, pathChange, policies } from './policies.ts';
import { template } from './template.ts';
import { dnsName, entryKey, portNumber, source, statusCode } from './values.ts';

const MAX_ROUTE_HOSTS = 4096;
export const MAX_ROUTE_POLICIES = 64;

const hosts = z
  .array(z.strictObject({ table: entryKey, pattern: hostPattern }))
  .max(MAX_ROUTE_HOSTS);

/** An entry of the `hostLists` table: hosts that many routes have in common. */
export const hostList = z.strictObject({ hosts });
export type HostList = z.infer<typeof hostList> & {
  /** Never sent. A proxy sets it on what it could read of a list, and closes the list's routes. */
  unreadable?: true;
};

/** A share with no backend answers 500. One whose backend is not in the config answers 503. */
const share = z.strictObject({
  /** At 0 it only keeps the sessions that it has, under `sessionPersistence`. */
  weight: weight.or(z.literal(0)),
  backend: entryKey.optional(),
  changes: messageChanges.optional(),
});
export type Share = z.infer<typeof share>;

const shares = z
  .array(share)
  .min(1)
  .max(64)
  .refine((all) => all.some((one) => one.weight > 0), 'expected a weight above 0');

const action = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('forward'), shares }),
  z.strictObject({ type: z.literal('respond'), status: statusCode }),
  /**
   * What is left out is taken from the request. With no `port`, it is that of `scheme` if set, and
   * otherwise a template's `port`. A scheme's own port is not written.
   */
  z.strictObject({
    type: z.literal('redirect'),
    status: z.int().min(300).max(308),
    scheme: z.enum(['http', 'https']).optional(),
    host: dnsName.optional(),
    port: portNumber.optional(),
    path: pathChange.optional(),
    /** The whole Location, in place of the four fields above. */
    url: template.optional(),
  }),
]);
export type Action = z.infer<typeof action>;

/**
 * One rule. In its listener's table, a request tries the host patterns from the most specific
 * (`patternsMatching`), and within each the matches in the order of `byPrecedence`. The first match
 * wins for good, whatever its action then does. With none, the answer is 404.
 */
export const route = z.strictObject({
  source,
  hosts,
  /** A key of the `hostLists` table. Its hosts are added to `hosts`. */
  hostList: entryKey.optional(),
  /** Any one of them is enough. */
  matches: z.array(match).min(1).max(128),
  /**
   * Breaks a tie, the lowest first. It is never changed by a change to another route. Entries share
   * one only if they come from the same rule.
   */
  rank: entryKey,
  action,
  /**
   * It refuses some clients. So a request that another route would take gets 400, if a backend could
   * read its path as one of this route's: once `decoded`, or also in the `lenient` way of path-readings.ts.
   */
  guarded: z.enum(['decoded', 'lenient']).optional(),
  /**
   * Keys of the `policies` table, in order. Where several have the same feature, every protection
   * and every change to a message applies in turn. A `clientLimits` that is listed after a login counts only those who pass it.
   * Of any other feature, the last one wins. While one is missing, the route answers 503.
   */
  uses: z.array(entryKey).max(MAX_ROUTE_POLICIES).optional(),
  /** Policies written into the route, as release 0.1 has them. They come after those of `uses`. */
  policies: policies.optional(),
});
export type Route = z.infer<typeof route>;

/** A rule with many hosts has several entries, and counts once. */
export function countRules(routes: Iterable<Route>): number {
  return new Set(Array.from(routes, ({ rank }) => rank)).size;
}
