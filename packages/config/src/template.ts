import { z } from 'zod';
import { lineText, token } from './values.ts';

/** Each is of the request as it was matched, before any policy changed it. */
const requestValue = z.enum([
  /** `http` or `https`, as the client spoke it: a trusted proxy's X-Forwarded-Proto is believed. */
  'scheme',
  /** In lower case, without a port. */
  'host',
  /** The Host header as sent. */
  'authority',
  /** The listener's, unless a trusted proxy reports another port or scheme. */
  'port',
  'method',
  /** Normalised, or as it was sent if it is forwarded so. */
  'path',
  /** Without its question mark. */
  'query',
  /** With its question mark, or empty. */
  'search',
  /** The peer's; behind trusted proxies, the last one in X-Forwarded-For that is not trusted. */
  'clientAddress',
  /** `SUCCESS`, `NONE` or `FAILED`, by the authority of the route's `clientCertificate`. */
  'certificateVerdict',
  /** Of the client's certificate, as RFC 2253 writes names. Empty without one. */
  'certificateSubject',
  'certificateIssuer',
  /** Holds line breaks, so it is of use only when escaped. */
  'certificatePem',
  /** Of the response, once there is one. */
  'status',
]);
export type RequestValue = z.infer<typeof requestValue>;

/** Percent-encodes all but the unreserved characters. */
const escape = z.literal(true).optional();

export const templatePart = z.union([
  lineText,
  z.strictObject({ from: requestValue, escape }),
  /** A header's values joined by commas; the first cookie or query parameter of that name in any case, not decoded. */
  z.strictObject({ from: z.enum(['header', 'cookie', 'parameter']), name: token, escape }),
  /** As the client sent it, before the proxy set its forwarded headers. */
  z.strictObject({ from: z.literal('sentHeader'), name: token, escape }),
  /** A header or a cookie of the answer to `forwardAuth`; a variable of a `script`. */
  z.strictObject({ from: z.enum(['authHeader', 'authCookie', 'variable']), name: token, escape }),
  /** A group of a PCRE2 regex that is searched in the path, ignoring case. */
  z.strictObject({
    from: z.literal('capture'),
    regex: lineText,
    group: z.int().min(1).max(9),
    escape,
  }),
]);
export type TemplatePart = z.infer<typeof templatePart>;

/** Plain text and values of the request, joined. A value that the request lacks is empty. */
export const template = z.array(templatePart).max(64);
export type Template = z.infer<typeof template>;

/** Each replaces every header of its name. One that comes out empty only removes them. */
export const templatedHeaders = z.array(z.strictObject({ name: token, value: template })).max(64);

/** One that `adds` leaves the others of its name, and does nothing if it comes out empty. */
export const templatedResponseHeaders = z
  .array(templatedHeaders.element.extend({ adds: z.literal(true).optional() }))
  .max(64);
export type TemplatedHeaders = z.infer<typeof templatedResponseHeaders>;
