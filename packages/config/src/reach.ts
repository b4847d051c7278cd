import { z } from 'zod';
import { endpoint } from './backend.ts';

export const MAX_REACHED_ENDPOINTS = 16;
export const MAX_CA_BUNDLE_BYTES = 1024 * 1024;

/** Where a proxy's helper may connect for one policy. */
export const reach = z.strictObject({
  /** The Services that the policy's URLs name, each under its `hostAndPort`. */
  services: z
    .array(
      z.strictObject({
        address: z.string().max(260),
        endpoints: z.array(endpoint).max(MAX_REACHED_ENDPOINTS),
      }),
    )
    .max(16),
  /** Whether other hosts may be asked too. Loopback and link-local addresses never are. */
  outside: z.boolean(),
  /** In PEM. It is trusted in place of the well-known authorities. */
  caBundle: z.string().max(MAX_CA_BUNDLE_BYTES).optional(),
});
export type Reach = z.infer<typeof reach>;

const DEFAULT_PORTS: Readonly<Record<string, number>> = { 'http:': 80, 'https:': 443 };
const VALKEY_PORT = 6379;

/** Where a URL leads. The host is in lower case, without brackets or a final dot. */
export function serverOf({ hostname, port, protocol }: URL): { host: string; port: number } {
  const host = hostname.toLowerCase().replace(/^\[|[.\]]$/g, '');
  return { host, port: port ? Number(port) : (DEFAULT_PORTS[protocol] ?? VALKEY_PORT) };
}

export function hostAndPort(url: URL): string {
  const { host, port } = serverOf(url);
  return `${host}:${port}`;
}
