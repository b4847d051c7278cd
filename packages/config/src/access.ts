// Who may use a route. Whatever goes wrong in one of these checks refuses the request.
import { z } from 'zod';
import { redacted } from './redacted.ts';
import { template, templatedHeaders } from './template.ts';
import { cidr, entryKey, lineText, statusCode, token } from './values.ts';

export const MAX_RANGES = 4096;
export const MAX_USERS = 1000;

/** Compared with a template's `clientAddress`. */
export const addressRanges = z.array(cidr).max(MAX_RANGES);

/** As htpasswd writes them: apr1 and MD5, bcrypt, SHA-2 and DES crypt, {SHA}, {SSHA}, {PLAIN}. */
export const passwordHash = z
  .string()
  .max(256)
  .regex(/^(?:(?:\$(?:apr1|1|2[aby]|5|6)\$|\{S?SHA\})[!-~]+|\{PLAIN\}[ -~]+|[./\w]{13})$/);

const user = z.strictObject({ name: lineText, hash: redacted(passwordHash) });
export type User = z.infer<typeof user>;

const users = z.array(user).max(MAX_USERS);

/** An entry of the `secrets` table: the contents of one htpasswd file. */
export const secretEntry = z.strictObject({ users });
export type SecretEntry = z.infer<typeof secretEntry>;

/** Others get 401 with a challenge for `realm`. Hashing never holds up other requests. */
const basicAuth = z
  .strictObject({
    realm: lineText,
    users: users.optional(),
    /** A key of the `secrets` table, in place of `users`. */
    secret: entryKey.optional(),
  })
  .refine((auth) => (auth.users === undefined) !== (auth.secret === undefined), {
    error: 'Expected either users or secret',
  });
export type BasicAuth = z.infer<typeof basicAuth>;

/**
 * Asks a backend, with the client's headers and no body. 2xx admits; 401 (with its challenge) and
 * 403 are the client's answer; anything else, or no reply, gives 500. The reply's Set-Cookie
 * headers reach the client when it is admitted or sent to sign in.
 */
const forwardAuth = z.strictObject({
  backend: entryKey,
  method: token,
  /** The path and the query. What cannot stand in a request line is percent-encoded. */
  target: template,
  /** Of the auth subrequest. Host is among them. */
  headers: templatedHeaders,
  /** Copied from the reply to the request. The client's own never pass, however it was admitted. */
  copyHeaders: z.array(token).max(64),
  /** Turns 401 into a 302 to this URL. */
  signIn: template.optional(),
});
export type ForwardAuth = z.infer<typeof forwardAuth>;

/**
 * Asks a backend, as `forwardAuth` does for ingress-nginx. The differences are that this comes after
 * every login, and that an answer of 3xx or 4xx goes to the client as it is, with its body.
 */
export const externalAuth = z.strictObject({
  backend: entryKey,
  /** By default the client's. */
  method: token.optional(),
  target: template,
  /** Which of the client's headers are sent. By default, all. */
  clientHeaders: z.array(token).max(128).optional(),
  headers: templatedHeaders,
  /** The client's body is sent too, and a longer one gets 413. */
  maxBodyBytes: z.int().min(1).optional(),
  admits: z.enum(['200', '2xx']),
  /** Copied from the answer to the request. The client's own headers of listed names never pass. */
  copyHeaders: z.union([z.literal('all'), z.array(token).max(64)]),
});
export type ExternalAuth = z.infer<typeof externalAuth>;

/** Checked in the order of its fields. */
export const access = z.strictObject({
  /** These get 403, whatever else holds. */
  deny: addressRanges.optional(),
  /** Others get 403. */
  allow: addressRanges.optional(),
  basicAuth: basicAuth.optional(),
  forwardAuth: forwardAuth.optional(),
  /**
   * By default all of `allow`, `basicAuth` and `forwardAuth` must admit. With `any`, the first that
   * admits is enough; if none does, a 401 or sign-in is answered rather than a 403.
   */
  satisfy: z.literal('any').optional(),
});
export type Access = z.infer<typeof access>;

/**
 * A certificate is valid only if the connection's own listener checked it against this very
 * `authority`. Plain HTTP has none. A refusal is 400, or 403 for the wrong subject.
 */
export const clientCertificate = z.strictObject({
  authority: entryKey,
  /** `nothing` only gives templates their `certificateVerdict`. */
  require: z.enum(['valid', 'validIfSent', 'nothing']),
  /** A PCRE2 regex that is searched in `certificateSubject`. */
  subject: lineText.optional(),
  /** Turns the 400 into a 302 to this URL. */
  errorPage: template.optional(),
});
export type ClientCertificate = z.infer<typeof clientCertificate>;

const count = z.int().min(1).max(100_000_000);

/** Counted by each proxy, for each client address, over all routes with the same `scope`. */
export const clientLimits = z.strictObject({
  scope: entryKey,
  /** Leaky buckets: `burst` requests beyond the first may come at once, and none is delayed. */
  rates: z
    .array(z.strictObject({ requests: count, per: z.enum(['second', 'minute']), burst: count }))
    .max(2),
  /** Requests in progress. */
  concurrent: count.optional(),
  /** Not counted. */
  exempt: addressRanges.optional(),
  /** The answer to a request over a limit. */
  status: statusCode,
});
export type ClientLimits = z.infer<typeof clientLimits>;
