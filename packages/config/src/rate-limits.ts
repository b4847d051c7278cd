// Rate limits that count for a whole fleet.
import { z } from 'zod';
import { claimName } from './login.ts';
import { reach } from './reach.ts';
import { redacted } from './redacted.ts';
import { entryKey, lineText, token } from './values.ts';

/** On one route, with its `clientLimits`. Each takes one of HAProxy's stick counters. */
export const MAX_ROUTE_LIMITS = 8;
const MAX_RATE_PERIOD_MS = 24 * 3_600_000;
export const requestCount = z.int().min(1).max(100_000_000);

/** A request that lacks a header or a claim shares one bucket with all others that lack it. */
const bucketKey = z.discriminatedUnion('type', [
  /** An IPv4 address, or the first 64 bits of an IPv6 address. */
  z.strictObject({ type: z.literal('address') }),
  z.strictObject({ type: z.literal('header'), name: token }),
  z.strictObject({ type: z.literal('claim'), name: claimName }),
]);

/** A token bucket: `burst` requests may come at once, and `requests` more in each `periodMs`. */
const rateLimit = z.strictObject({
  requests: requestCount,
  periodMs: z.int().min(1).max(MAX_RATE_PERIOD_MS),
  burst: requestCount,
  by: z.array(bucketKey).max(4),
});
export type RateLimit = z.infer<typeof rateLimit>;

/** A Valkey or a Redis, in which the proxies of a fleet count together. */
const rateStore = z.strictObject({
  url: z.url({ protocol: /^(?:redis|valkey)s?$/ }).max(2048),
  password: redacted(lineText).optional(),
  /** Begins each key, so that fleets can share a store. */
  prefix: entryKey,
  reach,
});
export type RateStore = z.infer<typeof rateStore>;

/** A request over a limit gets 429. Without a store that answers, each proxy enforces its share. */
export const rateLimits = z.strictObject({
  /** Routes whose limits have the same scope and values share their buckets. */
  scope: entryKey,
  limits: z.array(rateLimit).min(1).max(MAX_ROUTE_LIMITS),
  store: rateStore.optional(),
  /** Among how many proxies. A manager leaves it out, and a proxy fills it in from its facts. */
  shares: z.int().min(1).optional(),
});
export type RateLimits = z.infer<typeof rateLimits>;
