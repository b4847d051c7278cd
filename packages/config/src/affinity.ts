import { z } from 'zod';
import { template } from './template.ts';
import { token } from './values.ts';

/** What may stand in a cookie's attribute. */
export const cookieAttribute = z
  .string()
  .max(1024)
  .regex(/^[!-:<-~]+$/);

/** Sends a client's requests to one endpoint. Every proxy of a fleet picks the same one. */
export const affinity = z.discriminatedUnion('type', [
  /**
   * An HttpOnly cookie names a share of the route and an endpoint, and reveals no address. It holds
   * for as long as both are there, whatever the weights; otherwise a new one is set.
   */
  z.strictObject({
    type: z.literal('cookie'),
    name: token,
    path: cookieAttribute,
    domain: cookieAttribute.optional(),
    /** Without it, the cookie lasts for the browser's session. */
    maxAgeSeconds: z.int().min(0).optional(),
    sameSite: z.enum(['Strict', 'Lax', 'None']).optional(),
    /** By default, Secure is set when the scheme is `https`. */
    secure: z.literal(true).optional(),
  }),
  /** A consistent hash picks the endpoint, within the share that the weights picked. */
  z.strictObject({ type: z.literal('hash'), key: template }),
]);
export type Affinity = z.infer<typeof affinity>;

/** Gateway API's form of the cookie above. The token may also travel in a header, and may expire. */
export const sessionPersistence = z.strictObject({
  carrier: z.enum(['cookie', 'header']),
  name: token,
  /** After this long a client gets a new token, and so perhaps another endpoint. */
  lifetimeSeconds: z.int().min(1).optional(),
  /** The cookie outlasts the browser's session, for `lifetimeSeconds`. */
  permanent: z.literal(true).optional(),
});
export type SessionPersistence = z.infer<typeof sessionPersistence>;
