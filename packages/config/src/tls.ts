import { z } from 'zod';
import { redacted } from './redacted.ts';
import { source } from './values.ts';

export const MIN_RSA_BITS = 2048;

/** As large as a Kubernetes Secret can be. */
const pem = z.string().max(1024 * 1024);

export const certificate = z.strictObject({
  source,
  /** PEM, the leaf first. */
  chain: pem,
  /** PEM. */
  privateKey: redacted(pem),
});
export type Certificate = z.infer<typeof certificate>;

/** The CA certificates that a client's or a backend's certificate must chain to. */
export const authority = z.strictObject({ bundle: pem });
export type Authority = z.infer<typeof authority>;
