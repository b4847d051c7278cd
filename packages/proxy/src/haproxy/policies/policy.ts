// What every policy implements. docs/internals/contributing.md follows one from its schema to its rules.
//
// A policy always has a Lua step, which is the reference for what it means. It may also have native
// rules, which HAProxy runs several times faster. Those need to handle only the common case: they
// leave every other request, untouched, to Lua. That includes most requests that are to be refused.
import type { Policies, Settings } from '@holdfast/config';
import type { Content } from '../routing/contents.ts';
import type { Fields } from '../routing/documents.ts';

/**
 * When a policy's step runs. Steps run in this order, and the first that answers ends the request.
 * `respond` is first because its policies act on every response, also on the others' refusals.
 */
export const POLICY_PHASES = ['respond', 'sanitise', 'admit', 'transform', 'choose'] as const;

export interface Policy<Setting = unknown, Field extends string = string> {
  /** Its folder, which holds `policy.lua`. */
  readonly name: string;
  readonly phase: (typeof POLICY_PHASES)[number];
  /** It is shown only the entries that have one of these, and is compiled once for each list of them. */
  readonly features: readonly Feature[];
  /** What a route's policy entries ask of it, in the order in which that applies. */
  select(entries: readonly Policies[]): readonly Setting[];
  /** What `policy.lua` is given as `step`. A list is several steps. An object that is given again is not encoded again. */
  step(setting: Setting): Fields | Fields[];
  /** Whether the step uses `exchange.original` or a template, which costs a copy of every header. */
  readsOriginal(setting: Setting): boolean;
  readonly native?: NativeTier<Setting, Field>;
  readonly support?: LuaSupport;
}

export interface NativeTier<Setting, Field extends string> {
  /** The fields that it has in a route's entry of the `policies` map. */
  readonly fields: readonly Field[];
  /** Undefined if only Lua can apply these settings. */
  compile(
    settings: readonly Setting[],
    entries: readonly Policies[],
  ): NativeForm<Field> | undefined;
  rules(context: RuleContext<Field>): Rules | readonly Rules[];
}

export interface NativeForm<Field extends string = string> {
  /** Those that are present. A value may be empty, and holds no colon. */
  readonly fields: Partial<Record<Field, string | number | undefined>>;
  /** What its rules look up in the `values` map. */
  readonly contents?: readonly Content[];
  /** The header names that it needs a rule for; see `RuleContext.names`. */
  readonly names?: readonly string[];
  /** Whether its rules use `RuleContext.client`. */
  readonly readsClient?: boolean;
  /** A native answer that replaces a response lacks others' edits, so both together need Lua. */
  readonly response?: 'edits' | 'replaces';
}

/** Who sent the request: the peer, or the client that a trusted proxy names. */
export interface Client {
  /** Whether the fleet has trusted proxies. */
  readonly mayBeForwarded: boolean;
  /** The variables that hold the address as text, and as `addressPrefixes` spells it. */
  readonly address: string;
  readonly addressKey: string;
  /** `http` or `https`, for a format string. */
  readonly scheme: string;
  /** The rules that `make` gives, under its condition. None if this frontend never sees the scheme. */
  over(scheme: 'http' | 'https', make: (condition: string) => string[]): string[];
}

export interface RuleContext<Field extends string = string> {
  /** A condition that holds if the request's route has this field. */
  readonly has: (field: Field) => string;
  /** A sample that gives the field's value. */
  readonly value: (field: Field) => string;
  /** The converter that finds the longest key of the `values` map that its input begins with. */
  readonly inValues: string;
  /**
   * A header's name must be literal in a rule. These are the most used of those that the policy's
   * forms have asked for, as of the last reload. A request that needs another goes to Lua.
   */
  readonly names: readonly string[];
  readonly client: Client;
  readonly settings: Settings;
}

/** Begins the rule that leaves a request to Lua. Later `admit` rules still run, but cannot undo that. */
export const LEAVE_TO_LUA = 'tcp-request content unset-var(txn.backend)';

/** Counts a request that went to Lua only for want of a rule for a name. Takes a condition. */
export const UNLISTED_COUNTER = 'proc.unlisted';
export const COUNT_UNLISTED = `http-request set-var(${UNLISTED_COUNTER}) var(${UNLISTED_COUNTER},0),add(1)`;

/**
 * Rules are written in these groups, and a request leaves a phase once no later group concerns it:
 * `named` header edits, what every route of an `adopted` class has, the `other` policies, and the
 * `costly` ones. Those include rate limits, which must count only what every other rule has admitted.
 */
export const RULE_GROUPS = ['named', 'adopted', 'other', 'costly'] as const;

/** Each must act only where `has` holds, and must not depend on the order of the policies. */
export interface Rules {
  /** By default `other`. */
  readonly group?: (typeof RULE_GROUPS)[number];
  /**
   * `tcp-request content` rules, which see the request as it was sent and change nothing. They may
   * leave it to Lua, or set `txn.answer` and then leave, to answer it in `fallback`.
   */
  readonly admit?: readonly string[];
  /** `http-request` rules. `has` holds here only for a request that every policy has admitted. */
  readonly transform?: readonly string[];
  /** `http-request` rules for a request that was not admitted, before Lua gets it. */
  readonly fallback?: readonly string[];
  /** `http-response` rules. */
  readonly respond?: readonly string[];
}

/** Config lines for what a policy's Lua cannot do by itself. */
export interface LuaSupport {
  /** Become fields of lua/constants.lua. */
  readonly constants?: Readonly<Record<string, string | number>>;
  readonly sections?: readonly string[];
  /** `http-request` rules that a step can pause for. They continue with `lua.resume`. */
  readonly resume?: readonly string[];
  /** For the backend that a step sends a request through by setting `exchange.detour`. */
  readonly detour?: readonly string[];
}

/** Holds if no header can pose as another. See `remove_lookalikes` in lua/headers.lua. */
export const HAS_PLAIN_NAMES = "req.hdr_names -m reg '^[-,a-z0-9]*$'";

type Feature = keyof Policies;
type SettingOf<F extends Feature> = NonNullable<Policies[F]>;

/** For a feature whose settings add up, as protections do. */
export function every<F extends Feature>(entries: readonly Policies[], feature: F): SettingOf<F>[] {
  return entries.map((entry) => entry[feature]).filter((each) => each !== undefined);
}

/** For a feature of which the last setting wins. */
export function last<F extends Feature>(entries: readonly Policies[], feature: F): SettingOf<F>[] {
  return every(entries, feature).slice(-1);
}
