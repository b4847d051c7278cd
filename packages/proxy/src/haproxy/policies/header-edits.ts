// What request-headers and response-headers share: one form for plain and templated changes, and
// the native rules that make them.
import type { HeaderChanges, Template, TemplatedHeaders } from '@holdfast/config';
import { fixedContent } from '../routing/contents.ts';
import { isListable } from '../routing/listed-names.ts';
import { DECODE, encodeValue, fitsNatively } from './native-values.ts';
import {
  COUNT_UNLISTED,
  LEAVE_TO_LUA,
  type NativeForm,
  type RuleContext,
  type Rules,
} from './policy.ts';

/** With a template that comes out empty, `set` only removes and `add` does nothing. lua/templates.lua makes these edits. */
export type HeaderEdit =
  | Readonly<{ op: 'del'; name: string }>
  | Readonly<{ op: 'add' | 'set'; name: string; value: string | Template }>;

export function plainEdits({ remove = [], set = [], add = [] }: HeaderChanges): HeaderEdit[] {
  return [
    ...remove.map((name) => ({ op: 'del', name }) as const),
    ...set.map((header) => ({ op: 'set', ...header }) as const),
    ...add.map((header) => ({ op: 'add', ...header }) as const),
  ];
}

export function templatedEdits(headers: TemplatedHeaders = []): HeaderEdit[] {
  return headers.map(({ adds, ...header }) => ({ op: adds ? 'add' : 'set', ...header }));
}

export function isTemplated(edit: HeaderEdit): boolean {
  return edit.op !== 'del' && typeof edit.value !== 'string';
}

/** The same edit, with a template of plain text as that text. */
function simplified(edit: HeaderEdit): HeaderEdit {
  const name = edit.name.toLowerCase();
  if (edit.op === 'del' || typeof edit.value === 'string') return { ...edit, name };
  if (!edit.value.every((part) => typeof part === 'string')) return { ...edit, name };
  const value = edit.value.join('');
  if (value !== '') return { op: edit.op, name, value };
  return edit.op === 'set' ? { op: 'del', name } : { ...edit, name };
}

/** By name, the one edit that does what all of them do. Undefined if some name needs several. */
export function netEdits(edits: readonly HeaderEdit[]): Map<string, HeaderEdit> | undefined {
  const net = new Map<string, HeaderEdit>();
  for (const edit of edits.map(simplified)) {
    const before = net.get(edit.name);
    if (edit.op === 'add' && before && before.op !== 'del') return undefined;
    net.set(edit.name, edit.op === 'add' && before ? { ...edit, op: 'set' } : edit);
  }
  return net;
}

/**
 * The field is `id/set.x-a/del.x-b/`: the id of the values in the `values` map, and then the rules
 * that are needed. Undefined if some edit can have no rule.
 */
export function namedEdits(edits: readonly HeaderEdit[]): NativeForm<'edits'> | undefined {
  if (edits.length === 0) return { fields: {} };
  const names: string[] = [];
  const values: [string, string][] = [];
  for (const edit of edits) {
    const rule = `${edit.op}.${edit.name}`;
    if (!isListable(edit.name)) return undefined;
    names.push(rule);
    if (edit.op === 'del') continue;
    if (typeof edit.value !== 'string' || !fitsNatively(edit.value)) return undefined;
    values.push([`/${rule}/`, encodeValue(edit.value)]);
  }
  // The field is copied for each rule that reads it, and no program has rules for more.
  if (!fitsNatively(names.join('/'))) return undefined;
  const table = fixedContent(values);
  return { fields: { edits: [table.id, ...names, ''].join('/') }, contents: [table], names };
}

export function namedEditRules(
  side: 'request' | 'response',
  { has, value, inValues, names }: RuleContext<'edits'>,
): Required<Pick<Rules, 'admit' | 'fallback'>> & { edit: string[] } {
  const variable = `txn.${side}_edits`;
  const listed = `${side}_edits_listed`;
  const rules = names.map((name) => name.replace('.', '[.]')).join('|');
  return {
    admit: [
      // Most routes have one edit, which needs no regex.
      `acl ${listed} ${value('edits')},set-var(${variable}),field(2,/,0) -m str ${['none', ...names].map((name) => `${name}/`).join(' ')}`,
      `acl ${listed} var(${variable}) -m reg '^[^/]*/(?:(?:${rules})/)*$'`,
      `${LEAVE_TO_LUA} if ${has('edits')} !${listed}`,
    ],
    fallback: [`${COUNT_UNLISTED} if { var(${variable}) -m found } !${listed}`],
    edit: names.map((rule) => {
      const [op, name] = rule.split('.');
      const text = ` '%[var(${variable}),field(1,/),concat(/${rule}/),${inValues},${DECODE}]'`;
      return `http-${side} ${op}-header ${name}${op === 'del' ? '' : text} if ${has('edits')} { var(${variable}) -m sub /${rule}/ }`;
    }),
  };
}
