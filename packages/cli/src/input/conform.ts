import { isIP } from 'node:net';
import { likelyMeant } from '@holdfast/parser/spelling';
import type { Problem, Reason } from '@holdfast/parser';
import { Environment } from '@marcbachmann/cel-js';
import { SCHEMAS } from './generated/schemas.ts';
import type { Schema } from './schema.ts';

export type Fields = Record<string, unknown>;

const TYPE_NAMES = {
  object: 'a mapping',
  array: 'a list',
  string: 'a string',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
} as const;
const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;

const cel = new Environment()
  .registerVariable('self', 'dyn')
  .registerFunction('isIP(string): bool', (text: string) => isIP(text) !== 0);

function cached<S, T>(make: (source: S) => T): (source: S) => T {
  const made = new Map<S, T>();
  return (source) => {
    if (!made.has(source)) made.set(source, make(source));
    return made.get(source) as T;
  };
}
export const compileRule = cached((rule: string) => cel.parse(rule));
const compilePattern = cached((pattern: string) => new RegExp(pattern));

/** A pattern is hard to read, and the usual mistake is a URL or capitals where a name is wanted. */
function patternFix(value: string, pattern: string): string {
  const name = value
    .trim()
    .toLowerCase()
    .replace(/^https?:\/\/([^/:]+).*/, '$1');
  return compilePattern(pattern).test(name) ? `Did you mean ${name}?` : `Make it match ${pattern}`;
}
/** A default has defaults of its own, and is the same for every object. */
const defaultOf = cached((schema: Schema): unknown =>
  new Conformer().value(schema.default, schema),
);

export function isMapping(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function typeOf(value: unknown): keyof typeof TYPE_NAMES {
  if (typeof value === 'number') return Number.isInteger(value) ? 'integer' : 'number';
  if (typeof value === 'string') return 'string';
  if (typeof value === 'boolean') return 'boolean';
  return Array.isArray(value) ? 'array' : 'object';
}

function resolve(schema: Schema | string): Schema {
  return typeof schema === 'string' ? (SCHEMAS.definitions[schema] ?? {}) : schema;
}

function retypingAdvice(wanted: keyof typeof TYPE_NAMES, value: unknown): string {
  if (wanted === 'string' && typeof value !== 'object') return 'Put it in quotes.';
  if (
    typeof value === 'string' &&
    /^(\d+|true|false)$/.test(value) &&
    ['integer', 'boolean'].includes(wanted)
  )
    return 'Remove the quotes.';
  if (wanted === 'array') return 'Start each item with "- ".';
  return `Write ${TYPE_NAMES[wanted]} here, and check the indentation.`;
}

/** A rule that cannot be worked out here is left to the API server. */
function holds(rule: string, self: unknown): boolean {
  const evaluate = compileRule(rule);
  try {
    return evaluate({ self }) !== false;
  } catch {
    return true;
  }
}

/** One object's way through its schema. No message quotes a value, which may be a Secret's. */
class Conformer {
  readonly problems: Problem[] = [];
  private readonly path: (string | number)[] = [];

  value(value: unknown, schema: Schema): unknown {
    const { type, rules } = schema;
    if (type === undefined) return value;
    const actual = value === null ? undefined : typeOf(value);
    if (actual !== type && !(type === 'number' && actual === 'integer')) {
      const found = actual === 'boolean' ? 'a boolean' : actual ? TYPE_NAMES[actual] : 'empty';
      this.report(
        'InvalidType',
        `must be ${TYPE_NAMES[type]}, but is ${found}`,
        retypingAdvice(type, value),
      );
      return value;
    }
    const before = this.problems.length;
    let result = value;
    if (Array.isArray(value)) result = this.list(value, schema);
    else if (isMapping(value)) result = this.mapping(value, schema);
    else this.scalar(value, schema);
    this.bounds(result, schema);
    // Rules assume that the shape is right, and may take time that is square in a list's length.
    if (rules && this.problems.length === before) {
      for (const [rule, message, ...field] of rules)
        if (!holds(rule, result))
          this.report('InvalidValue', message, 'Change it; the CRD refuses this.', ...field);
    }
    return result;
  }

  private part(step: string | number, value: unknown, schema: Schema | string): unknown {
    this.path.push(step);
    const result = this.value(value, resolve(schema));
    this.path.pop();
    return result;
  }

  private mapping(
    written: Fields,
    { properties, additionalProperties, required = [] }: Schema,
  ): Fields {
    if (!properties) {
      if (!additionalProperties) return written;
      const entries = Object.entries(written).filter(([, value]) => value !== null);
      return Object.fromEntries(
        entries.map(([key, value]) => [key, this.part(key, value, additionalProperties)]),
      );
    }
    const result: Fields = {};
    const misspelt: string[] = [];
    for (const name in written) {
      if (Object.hasOwn(properties, name)) continue;
      const known = Object.keys(properties);
      const meant = likelyMeant(name, known);
      if (meant) misspelt.push(meant);
      const fix = meant
        ? `Did you mean ${meant}?`
        : `Check its indentation. The fields here are ${known.join(', ')}.`;
      this.report('UnknownField', 'there is no such field', fix, name);
    }
    for (const name in properties) {
      const schema = resolve(properties[name] ?? {});
      const value = written[name] ?? undefined;
      if (value !== undefined) result[name] = this.part(name, value, schema);
      else if (schema.default !== undefined) result[name] = defaultOf(schema);
      else if (required.includes(name) && !misspelt.includes(name)) {
        const fix = schema.enum ? `Set it to one of ${schema.enum.join(', ')}.` : 'Add it.';
        this.report('MissingField', 'this field is required', fix, name);
      }
    }
    return result;
  }

  private list(written: readonly unknown[], { items = {}, uniqueBy }: Schema): unknown[] {
    const result = written.map((item, index) => this.part(index, item, items));
    if (!uniqueBy || result.length < 2) return result;
    const seen = new Set<string>();
    for (const [index, item] of result.entries()) {
      const identity = JSON.stringify(isMapping(item) ? uniqueBy.map((key) => item[key]) : item);
      if (seen.has(identity)) {
        const what = uniqueBy.join(' and ') || 'value';
        this.report(
          'InvalidValue',
          `an earlier item has the same ${what}`,
          'Change or remove one.',
          index,
        );
      }
      seen.add(identity);
    }
    return result;
  }

  private scalar(value: unknown, { enum: choices, pattern, example, base64 }: Schema): void {
    if (choices && !choices.includes(value)) {
      this.report('InvalidValue', 'this value is not allowed', `Use one of ${choices.join(', ')}.`);
    }
    if (typeof value !== 'string') return;
    if (pattern && !compilePattern(pattern).test(value)) {
      const fix = example ? `Write it like ${example}.` : patternFix(value, pattern);
      this.report('InvalidValue', 'this value has the wrong form', fix);
    }
    if (!base64) return;
    const packed = value.replaceAll('\n', '');
    if (packed.length % 4 !== 0 || !BASE64.test(packed)) {
      this.report(
        'InvalidValue',
        'this is not base64',
        'Encode it, or put the plain text in stringData.',
      );
    }
  }

  private bounds(value: unknown, { type, least, most }: Schema): void {
    if (least === undefined && most === undefined) return;
    const isNumber = typeof value === 'number';
    const size = isNumber
      ? value
      : (isMapping(value) ? Object.keys(value) : (value as string)).length;
    if (size >= (least ?? size) && size <= (most ?? size)) return;
    const limit = size < (least ?? size) ? `at least ${least ?? 0}` : `at most ${most ?? 0}`;
    const unit = type === 'string' ? 'characters' : 'items';
    if (isNumber) this.report('InvalidValue', 'the number is out of range', `Make it ${limit}.`);
    else this.report('InvalidValue', `it has ${size} ${unit}`, `Give it ${limit}.`);
  }

  private report(
    reason: Reason,
    message: string,
    fix: string,
    ...steps: (string | number)[]
  ): void {
    const field = [...this.path, ...steps]
      .map((step) => (typeof step === 'string' && /^\w+$/.test(step) ? `.${step}` : `[${step}]`))
      .join('')
      .replace(/^\./, '');
    this.problems.push({ severity: 'error', reason, field, message, fix });
  }
}

/** A copy of the object with its schema's defaults and no nulls, and why the API server would refuse it. */
export function conform(object: Fields, schema: string): { object: Fields; problems: Problem[] } {
  const conformer = new Conformer();
  return {
    object: conformer.value(object, resolve(schema)) as Fields,
    problems: conformer.problems,
  };
}
