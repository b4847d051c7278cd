// Lua runs a regex only in its bounded form (see config/src/bounded-regex.ts), and closes the route
// of one that has none. Only HAProxy's own PCRE2 can say whether it takes that form. Lua closes the
// route of one that it refuses without being told; asking it is how the refusal comes to be reported.
import { boundedRegex, type Match } from '@holdfast/config';
import type { Content } from './contents.ts';
import { document, type Fields, type Value } from './documents.ts';
import { literalRegex } from './literal-regex.ts';

/** A runtime command, and what to do with its reply. */
export interface Probe {
  readonly command: string;
  answer(reply: string): void;
}

/** For lua/regex.lua. Undefined if the regex has no bounded form. */
export function regexProgram(regex: string): Fields | undefined {
  const bounded = boundedRegex(regex);
  return 'fault' in bounded ? undefined : { source: bounded.source, steps: bounded.steps };
}

/** A part of a match, as lua/conditions.lua takes it. */
export function condition(part: { readonly type: string; readonly value: string }): Fields {
  if (part.type !== 'regex') return part;
  return { ...part, value: undefined, program: regexProgram(part.value) };
}

/** A decoded value can end in a newline, before which PCRE2's `$` would match too. */
export function queryCondition(part: Parameters<typeof condition>[0]): Fields {
  const isAnchored = part.type === 'regex' && part.value.endsWith(')$');
  return condition(isAnchored ? { ...part, value: `${part.value.slice(0, -1)}\\z` } : part);
}

/** Gives each capture in the templates of a step or an action the program of its regex. */
export function withCapturePrograms(fields: Fields): Fields {
  if (fields.from === 'capture' && typeof fields.regex === 'string')
    return { ...fields, program: regexProgram(fields.regex) };
  const visit = (value: Value): Value => {
    if (typeof value !== 'object') return value;
    return Array.isArray(value) ? value.map(visit) : withCapturePrograms(value as Fields);
  };
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [name, value && visit(value)]),
  );
}

/** Why one of the regexes has no bounded form, if one has none. `owner` says where they are. */
export function regexRefusal(owner: string, regexes: readonly string[]): string | undefined {
  for (const regex of new Set(regexes)) {
    const bounded = boundedRegex(regex);
    if ('fault' in bounded)
      return `${owner}: PCRE2's work on a regular expression cannot be bounded, since ${bounded.fault}`;
  }
  return undefined;
}

/** Those regexes of a match that PCRE2 might refuse. It takes every literal one. */
export function doubtfulRegexes({ path, headers = [], query = [] }: Match): string[] {
  return [path, ...headers, ...query].flatMap((part) =>
    part.type === 'regex' && !literalRegex(part.value) ? part.value : [],
  );
}

/** Those regexes of a policy's steps and templates that PCRE2 might refuse. */
export function regexesIn(value: Value | undefined): string[] {
  if (typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([name, inner]: [string, Value | undefined]) => {
    if (name !== 'regex' || typeof inner !== 'string') return regexesIn(inner);
    return literalRegex(inner) ? [] : inner;
  });
}

/** The regexes in the shape of a match, so that they are judged. Empty if there are none. */
export function regexDocument(regexes: readonly string[]): Content[] {
  const headers = [...new Set(regexes)].map((value) => condition({ type: 'regex', value }));
  return headers.length > 0 ? [document({ headers, query: [] })] : [];
}

/**
 * The plain text that a path regex starts with. If the regex is refused, it still claims the paths
 * that begin so, and they cannot fall through; but it never claims a whole host.
 */
export function literalStart(regex: string): string | undefined {
  const start = /^(?:\^|\(\?i\)|\((?:\?:)?)*((?:[-\w/~%]|\\[-./])*)/.exec(regex)?.[1] ?? '';
  const text = start.replaceAll('\\', '');
  return /^\/./.test(text) ? text : undefined;
}

/** An owner is a route, or a set of policies. */
export class RegexChecks {
  /** By owner, the documents that HAProxy has not judged yet. */
  readonly #unanswered = new Map<string, Set<string>>();
  readonly #refused = new Set<string>();

  /** Forgets what was known of the owner. */
  expect(owner: string, documents: readonly string[]): void {
    this.#refused.delete(owner);
    if (documents.length > 0) this.#unanswered.set(owner, new Set(documents));
    else this.#unanswered.delete(owner);
  }

  probes(): Probe[] {
    return [...this.#unanswered].flatMap(([owner, documents]) =>
      [...documents].map((id) => ({
        command: `holdfast check-regexes ${id}`,
        answer: (reply: string): void => {
          const verdict = reply.trim();
          if (this.#unanswered.get(owner) !== documents) return;
          if (verdict === 'refused') this.#refused.add(owner);
          if (verdict === 'refused' || verdict === 'accepted') documents.delete(id);
          if (documents.size === 0) this.#unanswered.delete(owner);
        },
      })),
    );
  }

  get refused(): ReadonlySet<string> {
    return this.#refused;
  }
}
