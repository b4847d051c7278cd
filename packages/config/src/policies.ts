import { z } from 'zod';
import { dnsName, entryKey, lineText, milliseconds, statusCode, token } from './values.ts';

const header = z.strictObject({ name: token, value: lineText });

/** Applied in this order: remove, set, add. */
export const headerChanges = z.strictObject({
  remove: z.array(token).max(64).optional(),
  set: z.array(header).max(64).optional(),
  add: z.array(header).max(64).optional(),
});
export type HeaderChanges = z.infer<typeof headerChanges>;

/** The query string is kept. */
export const pathChange = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('full'), value: lineText }),
  /** Replaces the whole segments `prefix` with `value`. The result has no doubled slash. */
  z.strictObject({ type: z.literal('prefix'), prefix: lineText, value: lineText }),
]);
export type PathChange = z.infer<typeof pathChange>;

/** What one share of a route's traffic may change, after the route's own changes. */
export const messageChanges = z.strictObject({
  requestHeaders: headerChanges.optional(),
  responseHeaders: headerChanges.optional(),
  rewrite: z.strictObject({ host: dnsName.optional(), path: pathChange.optional() }).optional(),
});
export type MessageChanges = z.infer<typeof messageChanges>;

/**
 * The features that a route needs beyond forwarding, one key each. Every schema is strict, so a
 * proxy that is older than a key, or than one of its fields, closes that route (see `readEntry`).
 */
export const policies = messageChanges.extend({
  /** Each answers 504 when it runs out. Zero means no limit. */
  timeouts: z
    .strictObject({
      /** For the whole request, retries included. */
      request: milliseconds.optional(),
      /** For each attempt on a backend. */
      backendRequest: milliseconds.optional(),
    })
    .optional(),
  retry: z
    .strictObject({
      attempts: z.int().min(0).max(100),
      codes: z.array(statusCode).max(200),
      backoff: milliseconds.optional(),
    })
    .optional(),
  /** Copies that never slow or fail the real request; `fraction` of the requests go to each. */
  mirrors: z
    .array(z.strictObject({ backend: entryKey, fraction: z.number().min(0).max(1) }))
    .max(16)
    .optional(),
  cors: z
    .strictObject({
      /** `*`, or `scheme://host[:port]`, where the host is a host pattern. */
      origins: z.array(lineText).max(256),
      /** In these three lists, `*` stands for all. */
      methods: z.array(token).max(64),
      headers: z.array(token).max(256),
      exposeHeaders: z.array(token).max(256),
      credentials: z.boolean(),
      maxAgeSeconds: z.int().min(0),
    })
    .optional(),
});
export type Policies = z.infer<typeof policies>;
export type Feature = keyof Policies;

/** The statuses that a proxy can retry on. */
export const RETRIABLE_CODES: readonly number[] = [
  401, 403, 404, 408, 425, 500, 501, 502, 503, 504,
];
