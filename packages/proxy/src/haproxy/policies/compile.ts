// Turns a route's policy entries into what HAProxy holds for them: a plan of steps for Lua, and a
// record for the native rules. The record is `flags:plan:value:value…`, with one bit of `flags` and
// one place for each field of each policy.
import type { Policies } from '@holdfast/config';
import type { Content } from '../routing/contents.ts';
import { document, type Fields } from '../routing/documents.ts';
import type { NameUse } from '../routing/listed-names.ts';
import { regexDocument, regexesIn } from '../routing/regex-checks.ts';
import { POLICIES } from './index.ts';
import type { NativeForm, Policy } from './policy.ts';

export const NEEDS_LUA = 1;
export const READS_CLIENT = 2;
export const PLAN_POSITION = 2;

const FIELDS = POLICIES.flatMap((policy) =>
  (policy.native?.fields ?? []).map((field) => ({ policy, field })),
);

/** The field's bit in `flags`, and its position in the record as HAProxy counts, from 1. */
export function placeOf(policy: Policy, field: string): { bit: number; position: number } {
  const index = FIELDS.findIndex((each) => each.policy === policy && each.field === field);
  return { bit: READS_CLIENT * 2 ** (index + 1), position: PLAN_POSITION + index + 1 };
}

export interface CompiledPolicies {
  readonly record: string;
  readonly contents: readonly Content[];
  /** The ids of the documents whose regexes HAProxy must judge. */
  readonly regexes: readonly string[];
  readonly names: readonly NameUse[];
}

interface Steps {
  readonly documents: readonly Content[];
  readonly regexes: readonly string[];
}

/** By setting, so that an entry is compiled once however many routes combine it with others. */
const compiledSteps = new WeakMap<object, Steps>();

function fieldsOf(policy: Policy, setting: unknown): Fields[] {
  return [policy.step(setting)].flat().map((step) => ({ ...step, module: policy.name }));
}

function stepsOf(policy: Policy, setting: unknown): Steps {
  const key = typeof setting === 'object' && setting !== null ? setting : {};
  let steps = compiledSteps.get(key);
  if (!steps) {
    const fields = fieldsOf(policy, setting);
    steps = { documents: fields.map(document), regexes: regexesIn(fields) };
    compiledSteps.set(key, steps);
  }
  return steps;
}

/** The steps of a share's own changes, which have no templates and no native form. */
export function shareSteps(changes: Policies | undefined): Fields[] {
  return POLICIES.flatMap((policy) =>
    policy.select(changes ? [changes] : []).flatMap((setting) => fieldsOf(policy, setting)),
  );
}

interface Selected {
  readonly policy: Policy;
  readonly settings: readonly unknown[];
}

/** Undefined unless every policy has one. */
function nativeForms(
  selected: readonly Selected[],
  entries: readonly Policies[],
): Map<Policy, NativeForm> | undefined {
  const forms = new Map<Policy, NativeForm>();
  for (const { policy, settings } of selected) {
    const form = policy.native?.compile(settings, entries);
    if (!form) return undefined;
    forms.set(policy, form);
  }
  const effects = new Set([...forms.values()].map(({ response }) => response));
  return effects.has('edits') && effects.has('replaces') ? undefined : forms;
}

function record(plan: string, forms: ReadonlyMap<Policy, NativeForm> | undefined): string {
  if (!forms) return `${NEEDS_LUA}:${plan}`;
  let flags = [...forms.values()].some(({ readsClient }) => readsClient) ? READS_CLIENT : 0;
  const values = FIELDS.map(({ policy, field }) => {
    const value = forms.get(policy)?.fields[field];
    if (value !== undefined) flags += placeOf(policy, field).bit;
    return value;
  });
  return [flags, plan, ...values].join(':');
}

export function compilePolicies(entries: readonly Policies[]): CompiledPolicies {
  const selected = POLICIES.map((policy) => ({ policy, settings: policy.select(entries) })).filter(
    ({ settings }) => settings.length > 0,
  );
  const steps = selected.flatMap(({ policy, settings }) =>
    settings.map((setting) => stepsOf(policy, setting)),
  );
  const documents = steps.flatMap((each) => each.documents);
  const regexes = regexDocument(steps.flatMap((each) => each.regexes));
  const plan = document({
    steps: documents.map(({ id }) => id),
    regexes: regexes.map(({ id }) => id),
    readsOriginal: selected.some(({ policy, settings }) =>
      settings.some((setting) => policy.readsOriginal(setting)),
    ),
  });
  const forms = nativeForms(selected, entries);
  const natives = [...(forms ?? [])];
  return {
    record: record(plan.id, forms),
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
