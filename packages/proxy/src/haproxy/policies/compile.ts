// Turns a route's policy entries into what HAProxy holds for them: a plan of steps for Lua, and a
// record for the native rules. The record is `flags:value:value…:plan`, with one bit of `flags` and
// one place for each field of each policy.
import type { Policies } from '@holdfast/config';
import { onceEach } from '../wanted/collections.ts';
import type { Content } from '../routing/contents.ts';
import { document, type Fields } from '../routing/documents.ts';
import type { NameUse } from '../routing/listed-names.ts';
import {
  regexDocument,
  regexesIn,
  regexRefusal,
  withCapturePrograms,
} from '../routing/regex-checks.ts';
import { POLICIES } from './index.ts';
import type { NativeForm, Policy } from './policy.ts';

export const NEEDS_LUA = 1;
export const READS_CLIENT = 2;
/** In no record. The program sets it for a request whose response Lua, a span or the latency sample awaits. */
export const AWAITS_RESPONSE = 4;
/** In no record either. It marks a request that has brought a trace context, or is to begin a sampled one. */
export const MAY_BE_TRACED = 8;

/** HAProxy finds a field by reading up to it, and the first policy's, HSTS, is long. So it goes last. */
const FIELDS = POLICIES.flatMap((policy) =>
  (policy.native?.fields ?? []).map((field) => ({ policy, field })),
).reverse();

function bitAt(index: number): number {
  return MAY_BE_TRACED * 2 ** (index + 1);
}

/** The field's bit in `flags`, and its position in the record as HAProxy counts, from 1. */
export function placeOf(policy: Policy, field: string): { bit: number; position: number } {
  const index = FIELDS.findIndex((each) => each.policy === policy && each.field === field);
  return { bit: bitAt(index), position: index + 2 };
}

export interface CompiledPolicies {
  readonly record: string;
  readonly contents: readonly Content[];
  /** The ids of the documents whose regexes HAProxy must judge. */
  readonly regexes: readonly string[];
  readonly names: readonly NameUse[];
  /** Why Lua closes the routes, if that is known without asking it. */
  readonly refusal?: string | undefined;
}

/** What one policy adds to a route. */
interface Part {
  readonly policy: Policy;
  readonly steps: readonly Content[];
  readonly regexes: readonly string[];
  readonly refusal: string | undefined;
  readonly readsOriginal: boolean;
  readonly form: NativeForm | undefined;
}

function stepFields(policy: Policy, settings: readonly unknown[]): Fields[] {
  return settings
    .flatMap<Fields>((setting) => policy.step(setting))
    .map((step) => ({ ...step, module: policy.name }));
}

/** For a step that a policy gives again, as the same object, each time that it is combined with others. */
const stepCompilerOf = onceEach((policy: Policy) =>
  onceEach((step: Fields) => ({
    content: document(withCapturePrograms({ ...step, module: policy.name })),
    regexes: regexesIn(step),
  })),
);

function compilePart(policy: Policy, entries: readonly Policies[]): Part | null {
  const settings = policy.select(entries);
  if (settings.length === 0) return null;
  const steps = settings
    .flatMap<Fields>((setting) => policy.step(setting))
    .map(stepCompilerOf(policy));
  const regexes = steps.flatMap((step) => step.regexes);
  return {
    policy,
    steps: steps.map(({ content }) => content),
    regexes,
    refusal: regexRefusal(`policies (${policy.name})`, regexes),
    readsOriginal: settings.some((setting) => policy.readsOriginal(setting)),
    form: policy.native?.compile(settings, entries),
  };
}

/** A tree whose branches are a policy and then each entry that it reads. It goes with the entries. */
interface Cache {
  next?: WeakMap<object, Cache>;
  part?: Part | null;
}
const cache: Cache = {};

/** So a long list that thousands of routes combine with policies of their own is compiled once. */
function partOf(policy: Policy, all: readonly Policies[]): Part | null {
  const entries = all.filter((entry) => policy.features.some((name) => entry[name] !== undefined));
  let node = cache;
  for (const key of [policy, ...entries]) {
    node.next ??= new WeakMap();
    const child = node.next.get(key) ?? {};
    node.next.set(key, child);
    node = child;
  }
  if (node.part === undefined) node.part = compilePart(policy, entries);
  return node.part;
}

/** The steps of a share's own changes, which have no templates and no native form. */
export function shareSteps(changes: Policies | undefined): Fields[] {
  return changes ? POLICIES.flatMap((policy) => stepFields(policy, policy.select([changes]))) : [];
}

/** Undefined unless every part has one. */
function nativeForms(parts: readonly Part[]): Map<Policy, NativeForm> | undefined {
  const forms = new Map<Policy, NativeForm>();
  for (const { policy, form } of parts) {
    if (!form) return undefined;
    forms.set(policy, form);
  }
  const effects = new Set([...forms.values()].map(({ response }) => response));
  return effects.has('edits') && effects.has('replaces') ? undefined : forms;
}

function record(plan: string, forms: ReadonlyMap<Policy, NativeForm> | undefined): string {
  if (!forms) return `${NEEDS_LUA}:${plan}`;
  let flags = [...forms.values()].some(({ readsClient }) => readsClient) ? READS_CLIENT : 0;
  const values = FIELDS.map(({ policy, field }, index) => {
    const value = forms.get(policy)?.fields[field];
    if (value !== undefined) flags += bitAt(index);
    return value;
  });
  return [flags, ...values, plan].join(':');
}

export function compilePolicies(entries: readonly Policies[]): CompiledPolicies {
  const parts = POLICIES.map((policy) => partOf(policy, entries)).filter((part) => !!part);
  const documents = parts.flatMap(({ steps }) => steps);
  const regexes = regexDocument(parts.flatMap((part) => part.regexes));
  const plan = document({
    steps: documents.map(({ id }) => id),
    regexes: regexes.map(({ id }) => id),
    readsOriginal: parts.some(({ readsOriginal }) => readsOriginal),
  });
  const forms = nativeForms(parts);
  const natives = [...(forms ?? [])];
  return {
    record: record(plan.id, forms),
    refusal: parts.find(({ refusal }) => refusal)?.refusal,
    contents: [
      ...documents,
      ...regexes,
      plan,
      ...natives.flatMap(([, { contents = [] }]) => contents),
    ],
    regexes: regexes.map(({ id }) => id),
    names: natives.flatMap(([policy, { names = [] }]) =>
      names.map((name) => ({ list: policy.name, name })),
    ),
  };
}

const CLOSED_PLAN = document({ closed: true, steps: [], regexes: [] });

/** For policies that cannot be applied. Their routes answer 503. */
export const CLOSED: CompiledPolicies = {
  record: record(CLOSED_PLAN.id, undefined),
  contents: [CLOSED_PLAN],
  regexes: [],
  names: [],
};
