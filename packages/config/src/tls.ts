import { z } from 'zod';
import { source } from './values.ts';

export const MIN_RSA_BITS = 2048;

/** As large as a Kubernetes Secret can be. */
const pem = z.string().max(1024 * 1024);

export const certificate = z.strictObject({
  source,
  /** PEM, the leaf first. */
  chain: pem,
  /** PEM. Must never reach a log, an error message or a debug endpoint. */
  privateKey: pem,
});
export type Certificate = z.infer<typeof certificate>;

/** The CA certificates that a client's or a backend's certificate must chain to. */
export const authority = z.strictObject({ bundle: pem });
export type Authority = z.infer<typeof authority>;
