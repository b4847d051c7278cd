import { z } from 'zod';
import { access, clientCertificate, clientLimits, externalAuth } from './access.ts';
import { affinity, sessionPersistence } from './affinity.ts';
import { login } from './login.ts';
import { rateLimits } from './rate-limits.ts';
import { MAX_ANSWER_BYTES, script } from './script.ts';
import { template, templatedHeaders, templatedResponseHeaders } from './template.ts';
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

export const MAX_RETRY_ATTEMPTS = 100;

const replacement = z.strictObject({ from: lineText, to: template });

export const MAX_COOKIE_FLAGS = 32;

/** True adds an attribute, false removes it, and one that is left out stays as the backend sent it. */
const cookieFlags = z.strictObject({
  /** Compared without case. Left out to match every cookie. */
  name: token.optional(),
  secure: z.boolean().optional(),
  httpOnly: z.boolean().optional(),
  sameSite: z.literal(['Strict', 'Lax', 'None', false]).optional(),
});
export type CookieFlags = z.infer<typeof cookieFlags>;

/**
 * The features that a route needs beyond forwarding, one key each. Every schema is strict, so a
 * proxy that is older than a key, or than one of its fields, closes that route (see `readEntry`).
 * docs/internals/policies.md has the order in which they run.
 */
export const policies = messageChanges.extend({
  /** Removes request headers with `_` in their names, which some backends read as `-`. */
  dropUnderscoreHeaders: z.literal(true).optional(),
  /** Forwards the path as it was sent, if every reading of it reaches this route. */
  keepPath: z.boolean().optional(),
  script: script.optional(),
  /** The Strict-Transport-Security of every response whose `scheme` is `https`. */
  hsts: lineText.optional(),
  /** A request whose `scheme` is `http` is sent to its host, with no port, path and query. */
  httpsRedirect: z
    .strictObject({
      status: z.int().min(300).max(308),
      /** Drops one final slash, if the path is more than that and there is no query. */
      dropFinalSlash: z.literal(true).optional(),
    })
    .optional(),
  clientCertificate: clientCertificate.optional(),
  /** A longer body gets 413. One of unstated length never reaches the backend whole. */
  maxBodyBytes: z.int().min(1).optional(),
  clientLimits: clientLimits.optional(),
  access: access.optional(),
  /** Removed from the request, also when spelt with `_`, before any policy can set them. */
  reservedHeaders: z.array(token).max(256).optional(),
  login: login.optional(),
  externalAuth: externalAuth.optional(),
  rateLimits: rateLimits.optional(),
  /** Answers every request that the protections have admitted. */
  respond: z
    .strictObject({
      status: statusCode,
      headers: z.array(header).max(8),
      body: z.string().refine((text) => Buffer.byteLength(text) <= MAX_ANSWER_BYTES, {
        error: `Expected at most ${MAX_ANSWER_BYTES} bytes`,
      }),
    })
    .optional(),
  /** Whether text responses are compressed with gzip, for clients that accept it. */
  compression: z.boolean().optional(),
  /**
   * Replaces the whole path; a slash is put first if there is none. What follows a `?` in its plain
   * text goes before the request's own query. A result with a dot segment gets 400.
   */
  templatedPath: template.optional(),
  /** The request's may set Host. */
  templatedHeaders: z
    .strictObject({
      request: templatedHeaders.optional(),
      response: templatedResponseHeaders.optional(),
    })
    .optional(),
  responseRewrites: z
    .strictObject({
      /** Replaces the start of the URL in Location and Refresh. */
      location: replacement.optional(),
      /** Replaces the start of each Set-Cookie's Path. */
      cookiePath: replacement.optional(),
      /** Replaces each Set-Cookie's whole Domain, compared without case or a leading dot. */
      cookieDomain: replacement.optional(),
      /** Each Set-Cookie gets the first of these that matches it. */
      cookieFlags: z.array(cookieFlags).max(MAX_COOKIE_FLAGS).optional(),
    })
    .optional(),
  /**
   * A response with one of these statuses, a backend's or a policy's, is replaced by what `backend`
   * answers to `GET /` with these headers. If that fails, the status is answered with no body.
   */
  errorPages: z
    .strictObject({
      statuses: z.array(statusCode).min(1).max(200),
      backend: entryKey,
      headers: templatedHeaders,
      /** The page is sent with the status that it replaces, and only if it is a 2xx itself. */
      keepsStatus: z.literal(true).optional(),
    })
    .optional(),
  /** Replaces the fleet's `idle` and `tunnel` timeouts. A client's `idle` is only ever lengthened. */
  idleTimeout: milliseconds.min(1).optional(),
  /** Replaces the fleet's. HAProxy fixes it per pool, as it does retries. */
  connectTimeout: milliseconds.min(1).optional(),
  affinity: affinity.optional(),
  sessionPersistence: sessionPersistence.optional(),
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
      attempts: z.int().min(0).max(MAX_RETRY_ATTEMPTS),
      codes: z.array(statusCode).max(200),
      backoff: milliseconds.optional(),
      /** Once sent, a request is sent again only if its method is idempotent. */
      idempotentOnly: z.literal(true).optional(),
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

/** The statuses that a proxy can retry on. */
export const RETRIABLE_CODES: readonly number[] = [
  401, 403, 404, 408, 425, 500, 501, 502, 503, 504,
];
