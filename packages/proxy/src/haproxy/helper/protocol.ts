// What the agent, the helper process and HAProxy say to each other.
//
// HAProxy connects to the helper's socket, sends one line, `ID QUERY TENANT CLIENT`, and gets one
// line back. The id names some material that the agent has given to the helper, such as a password
// hash, so HAProxy never holds that. The material's kind decides what the query and the answer
// mean. The tenant stands for the namespace of the request's route. HAProxy hangs up when an HTTP/2
// client does; `CLIENT` names any other's connection, for closed-clients.ts, and may be empty.
//
// A new kind takes a field in `Materials`, a case in materials.ts, and an `Answerer` in helper-main.ts.
// Its policy asks through lua/helper.lua, and its answerer does slow work in a `FairQueue`.
import type { Login, RateStore, Redacted, Tracing } from '@holdfast/config';
import type { SpanCounts } from '../traces/span-counts.ts';

/** With its secrets as plain text, as `revealedJson` writes them. */
export type Revealed<T> = T extends Redacted ? string : { [Field in keyof T]: Revealed<T[Field]> };

export interface Materials {
  /** The query is a password in hex, and the answer is `right` or `wrong`. */
  password: { readonly hash: string };
  /** See logins/messages.ts. */
  login: Revealed<Login>;
  /** See rate-store.ts. */
  store: Revealed<RateStore>;
  /** Nothing is asked about it; see traces/collector.ts. */
  tracing: Tracing;
}

export type Kind = keyof Materials;
export type Material<K extends Kind = Kind> = {
  [One in K]: { kind: One; data: Materials[One] };
}[K];

export interface Asker {
  readonly tenant: string;
  /** The material's id. */
  readonly material: string;
  readonly query: string;
  /** Aborted once nobody waits for the answer. */
  readonly gone: AbortSignal;
}

export interface Answerer<K extends Kind> {
  /** It must leave the helper's main thread free. Undefined, like a rejection, answers `UNSURE`. */
  answer?(data: Materials[K], asker: Asker): Promise<string | undefined>;
  /** Called with all material of its kind, by id, whenever some has come, changed or gone. */
  keep?(all: ReadonlyMap<string, Materials[K]>): void;
}

/** HAProxy does not cache this. It answers its client 503, or for a store counts by itself. */
export const UNSURE = 'unsure';

/**
 * From the agent. The helper confirms each in turn, so an empty one tests that it is alive. Material
 * that is added again under its id has other endpoints.
 */
export interface Update {
  readonly add?: readonly (readonly [id: string, material: Material])[];
  readonly remove?: readonly string[];
}

/** From the helper. A problem never quotes material. */
export type Report =
  | { type: 'confirmed' }
  | { type: 'problem'; problem: string }
  | { type: 'store'; isDown: boolean }
  | { type: 'spans'; counts: SpanCounts };
