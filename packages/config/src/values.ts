import { z } from 'zod';

/** The key of an entry in one of the config's tables. Opaque text: never syntax, never a path. */
export const entryKey = z.string().min(1).max(2048);

export const portNumber = z.int().min(1).max(65_535);
export const statusCode = z.int().min(200).max(599);

/** HAProxy counts time in 31 bits of milliseconds, a little under 25 days. */
export const MAX_DURATION_MS = 2 ** 31 - 1;
export const milliseconds = z.int().min(0).max(MAX_DURATION_MS);

export const ipAddress = z.union([z.ipv4(), z.ipv6()]);
export const cidr = z.union([z.cidrv4(), z.cidrv6()]);

const LABEL = '[a-z0-9_](?:[-a-z0-9_]{0,61}[a-z0-9_])?';
export const DNS_NAME_SOURCE = `${LABEL}(?:\\.${LABEL})*`;
export const dnsName = z
  .string()
  .max(253)
  .regex(new RegExp(`^${DNS_NAME_SOURCE}$`));

/** An RFC 9110 token: a method or the name of a header. */
export const token = z
  .string()
  .max(256)
  .regex(/^[-!#$%&'*+.^_`|~0-9A-Za-z]+$/);

/** Any text that fits on one line of an HTTP message. */
export const lineText = z
  .string()
  .max(4096)
  .regex(/^[\t\x20-\x7e\x80-\uffff]*$/);

/** The object that an entry was made from, for logs, metrics and explanations. */
export const source = z.object({
  kind: z.string().max(63),
  namespace: z.string().max(63),
  name: z.string().max(253),
  /** The part of the object: a rule, a listener or a port. */
  section: z.string().max(253).optional(),
});
export type Source = z.infer<typeof source>;
