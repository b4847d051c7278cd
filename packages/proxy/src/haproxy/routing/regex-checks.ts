// Only HAProxy's own PCRE2 can say whether it takes a regex. Lua closes the route of one that it
// refuses without being told; asking it is how the refusal comes to be reported.
import type { Match } from '@holdfast/config';
import type { Content } from './contents.ts';
import { document, type Value } from './documents.ts';
import { literalRegex } from './literal-regex.ts';

/** A runtime command, and what to do with its reply. */
export interface Probe {
  readonly command: string;
  answer(reply: string): void;
}

/** Whether a match has a regex that PCRE2 might refuse. It takes every literal one. */
export function hasDoubtfulRegex({ path, headers = [], query = [] }: Match): boolean {
  return [path, ...headers, ...query].some(
    (part) => part.type === 'regex' && !literalRegex(part.value),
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
  const headers = [...new Set(regexes)].map((value) => ({ type: 'regex', value }));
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
