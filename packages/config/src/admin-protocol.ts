// The admin API between a manager and a proxy: JSON over HTTP. docs/internals/admin-protocol.md explains it.
import { z } from 'zod';
import { entryKey } from './values.ts';

export const ADMIN_PATHS = {
  /** GET answers a `ProxyState`. */
  state: '/v1/state',
  /** POST takes a `SessionClaim` and answers a `Session`. It ends the session before it. */
  session: '/v1/session',
  /** POST takes a `Push` and answers a `ProxyState`, once the change is live. */
  config: '/v1/config',
  /** GET takes `?from=N` and answers a `RefusedPage`. Release 0.1 does not have it. */
  refused: '/v1/refused',
} as const;

/** The only name that a proxy accepts in a client's certificate: fleets' come from the same CA. */
export const MANAGER_NAME = 'manager.holdfast.internal';

/** About 500,000 routes. */
export const MAX_PUSH_BYTES = 256 * 1024 * 1024;

/** How many refused entries a `ProxyState` lists at most. */
export const MAX_REFUSED_IN_STATE = 100;

const configHash = z.string().regex(/^[0-9a-f]{64}$/);
/** A tenant can run code in its fleet's pods, and the leader repeats their words in its log. */
const cutAt = (length: number): z.ZodString =>
  z.string().overwrite((text) => text.slice(0, length));
const nonce = z.string().min(1).max(128);
/** The UID of a cluster's `kube-system` Namespace. */
export const clusterId = z.string().regex(/^[-\w]{1,128}$/);

/** An entry that a proxy holds but could not apply as sent. */
const refusedEntry = z.object({
  table: cutAt(64),
  key: cutAt(2048),
  reason: cutAt(2048),
  /** Set on a backend that is served, though all of its endpoints fail their health check. */
  unhealthy: z.boolean().optional(),
});
export type RefusedEntry = z.infer<typeof refusedEntry>;

/** Where the config that a proxy holds came from. */
const configOrigin = z.object({
  /** Left out if the manager that sent the config did not say. */
  cluster: clusterId.optional(),
  /** With no `cluster`: when a config read from disk was last written, in ms since the epoch. */
  savedAtMs: z.number().optional(),
});
export type ConfigOrigin = z.infer<typeof configOrigin>;

/** What a proxy needs to know that is not the same for its whole fleet, or changes with its pods. */
export const proxyFacts = z.object({
  /** A rate limit is shared among this many. */
  readyProxies: z.int().min(1).max(100_000),
  node: z.string().max(253).optional(),
  zone: z.string().max(253).optional(),
});
export type ProxyFacts = z.infer<typeof proxyFacts>;

export const DEFAULT_FACTS: ProxyFacts = { readyProxies: 1 };

/** Release 0.1 sends none of the optional fields. */
export const proxyState = z.object({
  /** The proxy's release. */
  version: cutAt(128),
  /** The names of the rows of `FEATURES` that it can read. A manager sends it nothing else. */
  features: z.array(z.string()).readonly().optional(),
  /** Of the config that is live; null before the first. */
  hash: configHash.nullable(),
  /** Changes with every claim and every start of the agent. */
  challenge: nonce,
  /** The start of the list of refused entries. */
  refused: z.array(refusedEntry),
  /** The whole list's length, and a revision that changes whenever the list does. */
  refusedList: z.object({ length: z.int().min(0), revision: nonce }).optional(),
  /** Left out while the proxy holds no config. */
  origin: configOrigin.optional(),
  /** True while writes to the state directory fail, so that a restart would lose changes. */
  unsaved: z.boolean().optional(),
  /** True once it has closed its ports. It serves that config only on connections already open. */
  draining: z.boolean().optional(),
  /** What its `/readyz` says. */
  ready: z.boolean().optional(),
  /** As it was last told. */
  facts: proxyFacts.optional(),
});
export type ProxyState = z.infer<typeof proxyState>;

/** As much of the list of refused entries as fits in one answer. Empty past its end. */
export const refusedPage = z.object({ revision: nonce, refused: z.array(refusedEntry) });
export type RefusedPage = z.infer<typeof refusedPage>;

/**
 * A manager reads the challenge, then renews its Lease, then claims. A deposed leader cannot
 * renew, and a challenge that it read earlier is spent by its successor's claim.
 */
export const sessionClaim = z.object({ holder: z.string().max(512), challenge: nonce });
export type SessionClaim = z.infer<typeof sessionClaim>;

/** The session's id, and the challenge that stands for as long as the session does. */
export const session = z.object({ session: nonce, challenge: nonce });
export type Session = z.infer<typeof session>;

export const push = z.object({
  session: nonce,
  /** The hash that a delta applies to. Null makes `changes` a snapshot, which replaces all. */
  base: configHash.nullable(),
  /** The hash afterwards. */
  hash: configHash,
  /** Each entry at most once. */
  changes: z.array(z.tuple([z.string().max(64), entryKey, z.unknown()])),
  /** The cluster that the config was made from. The proxy remembers it. */
  cluster: clusterId.optional(),
  /** The proxy remembers these too. Left out, they stay as they are. */
  facts: proxyFacts.optional(),
});
export type Push = z.infer<typeof push>;

export const ADMIN_ERROR_STATUS = {
  'bad-request': 400,
  /** The session or the challenge is not the current one. */
  fenced: 403,
  /** `base` is not the proxy's hash, or the changes do not lead to `hash`. Send a snapshot. */
  'hash-mismatch': 409,
  /** HAProxy or the UDP relay did not take the change. Try again. */
  'not-applied': 503,
} as const;
export type AdminErrorCode = keyof typeof ADMIN_ERROR_STATUS;

export const adminError = z.object({ error: cutAt(64), message: cutAt(2048) });

/** Where an admin API listens: `unix:PATH` or `HOST:PORT`. */
export type AdminAddress =
  | { readonly type: 'unix'; readonly path: string }
  | { readonly type: 'tcp'; readonly host: string; readonly port: number };
