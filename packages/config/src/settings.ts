import { z } from 'zod';
import { cidr, entryKey, milliseconds } from './values.ts';

/** The key of the one entry in the `settings` table. */
export const SETTINGS_KEY = 'fleet';

const timeout = milliseconds.min(1);

/** What holds for a whole fleet. A field that is left out has its default. */
export const settings = z.object({
  /** For a listener with no certificate of its own. Without it, a proxy makes a self-signed one. */
  defaultCertificate: entryKey.optional(),
  /** Peers whose X-Forwarded-* and X-Request-ID headers are believed, not replaced. */
  trustedProxies: z.array(cidr).max(1024).default([]),
  /** Expect a PROXY protocol header: from the trusted proxies, or from all if there are none. */
  proxyProtocol: z.boolean().default(false),
  timeouts: z
    .object({
      connect: timeout.default(5_000),
      /** For a client to send its request's headers. */
      requestHeaders: timeout.default(10_000),
      /** Silence from either side during a request. */
      idle: timeout.default(60_000),
      /** Between a client's requests. */
      keepAlive: timeout.default(75_000),
      /** Silence on a WebSocket or a TCP stream. */
      tunnel: timeout.default(3_600_000),
      /** How long a worker replaced by a reload keeps its connections. */
      oldWorker: timeout.default(3_600_000),
    })
    .prefault({}),
  headerBufferBytes: z.int().min(16_384).max(262_144).default(24_576),
  mergeSlashes: z.boolean().default(true),
  /** Answer 400 to an encoded slash next to a dot segment or another slash. */
  refuseAmbiguousSlashes: z.boolean().default(true),
  /** Take out endpoints that keep failing while their siblings succeed. */
  ejection: z.object({ enabled: z.boolean().default(true) }).prefault({}),
  accessLog: z.boolean().default(false),
});
export type Settings = z.output<typeof settings>;
export type SettingsEntry = z.input<typeof settings>;

export const DEFAULT_SETTINGS: Settings = settings.parse({});
