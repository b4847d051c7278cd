import { z } from 'zod';
import { dnsName, entryKey, ipAddress, portNumber, source } from './values.ts';

export const MAX_ENDPOINTS = 10_000;

const backendTls = z.strictObject({
  /** Sent as SNI, and the name that the certificate must have unless `subjectAltNames` is set. */
  serverName: dnsName.optional(),
  verify: z.discriminatedUnion('by', [
    z.strictObject({ by: z.literal('nothing') }),
    z.strictObject({ by: z.literal('system') }),
    z.strictObject({ by: z.literal('authority'), authority: entryKey }),
  ]),
  /** The certificate must have at least one of these. */
  subjectAltNames: z
    .array(z.strictObject({ type: z.enum(['dns', 'uri']), value: z.string().max(253) }))
    .max(16)
    .optional(),
  clientCertificate: entryKey.optional(),
});

/** A host is an IP address, or a DNS name that the proxy keeps resolving. */
const endpoints = z
  .array(z.strictObject({ host: z.union([ipAddress, dnsName]), port: portNumber }))
  .max(MAX_ENDPOINTS);

/** One port of a Service, and how to speak to it. With no endpoints it answers 503. */
export const backend = z.strictObject({
  source,
  protocol: z.enum(['http1', 'http2', 'tcp']),
  endpoints,
  tls: backendTls.optional(),
});
export type Backend = z.infer<typeof backend>;
export type Endpoint = Backend['endpoints'][number];

/** More endpoints of a backend. A large Service has many of these, so that a change sends only one. */
export const endpointList = z.strictObject({ backend: entryKey, endpoints });
export type EndpointList = z.infer<typeof endpointList>;

/** A share of traffic is its weight over the sum of all weights in its list. */
export const weight = z.int().min(1).max(1_000_000);
