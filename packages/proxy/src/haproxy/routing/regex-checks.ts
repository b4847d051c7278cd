// Only HAProxy's own PCRE2 can say whether it takes a regex. Lua closes the route of one that it
// refuses without being told; asking it is how the refusal comes to be reported.
import type { Match, RefusedEntry } from '@holdfast/config';
import { document, type Document, type Value } from './documents.ts';

/** A runtime command, and what to do with its reply. */
export interface Probe {
  readonly command: string;
  answer(reply: string): void;
}

export function hasRegex({ path, headers = [], query = [] }: Match): boolean {
  return [path, ...headers, ...query].some(({ type }) => type === 'regex');
}

function regexesIn(value: Value | undefined): string[] {
  if (typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([name, inner]: [string, Value | undefined]) =>
    name === 'regex' && typeof inner === 'string' ? inner : regexesIn(inner),
  );
}

/** The regexes of a plan's policies and templates, in the shape of a match so that they are judged. */
export function planRegexes(plan: Value): Document | undefined {
  const headers = [...new Set(regexesIn(plan))].map((value) => ({ type: 'regex', value }));
  return headers.length > 0 ? document({ headers, query: [] }) : undefined;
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

export class RegexChecks {
  /** By route, the documents that HAProxy has not judged yet. */
  readonly #unanswered = new Map<string, Set<string>>();
  readonly #refused = new Set<string>();

  /** Forgets what was known of the route. */
  expect(route: string, documents: readonly string[]): void {
    this.#refused.delete(route);
    if (documents.length > 0) this.#unanswered.set(route, new Set(documents));
    else this.#unanswered.delete(route);
  }

  probes(): Probe[] {
    return [...this.#unanswered].flatMap(([route, documents]) =>
      [...documents].map((id) => ({
        command: `holdfast check-regexes ${id}`,
        answer: (reply: string): void => {
          const verdict = reply.trim();
          if (this.#unanswered.get(route) !== documents) return;
          if (verdict === 'refused') this.#refused.add(route);
          if (verdict === 'refused' || verdict === 'accepted') documents.delete(id);
          if (documents.size === 0) this.#unanswered.delete(route);
        },
      })),
    );
  }

  *refused(): Iterable<RefusedEntry> {
    for (const key of this.#refused)
      yield {
        table: 'routes',
        key,
        reason: 'matches or policies: PCRE2 refuses a regular expression',
      };
  }
}
