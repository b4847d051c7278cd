import type { Note, Snippet } from '../snippets/snippet.ts';
import type { Syntax } from '../syntax.ts';

/** All that Holdfast knows of one annotation, or of one key of ingress-nginx's ConfigMap. */
export interface Row<T = unknown> {
  /** Left out for a key that is not supported. */
  readonly syntax?: Syntax<T>;
  /** What it does; for a key that is not supported, what to do instead. */
  readonly doc: string;
  /** Ignoring it would admit someone or send them astray, so routes close when it cannot be honoured. */
  readonly protects?: true;
  /** What follows if it is waived, where that is more than its name suggests. A clause. */
  readonly ifWaived?: string;
  /** Stands in for a value that cannot be read, where that is safer than having none. */
  readonly fallback?: string;
  /** An empty value is no value, as charts write it for a list that is not set. */
  readonly mayBeEmpty?: true;
  /** For a snippet: its directives that are not honoured. */
  notes?(value: T): readonly Note[];
  /** It closes the routes of every Ingress on its hosts, as it would have protected them. */
  readonly hostWide?: true;
  /** How the result always differs from ingress-nginx's. */
  readonly differs?: string;
  /** `differs` does not hold while this key has the same value. */
  readonly sameIfEqualTo?: string;
  /** How it differs for this value, which is worth a warning. */
  caveat?(value: T, written: string): string | undefined;
  /** The key without which it has no effect. */
  readonly needs?: string;
  /** The keys of which one must be on for it to be read. */
  readonly readWith?: readonly string[];
  /** The key without which this value is half a protection, which closes routes. */
  requires?(value: T): string | undefined;
}

export type Table = Readonly<Record<string, Row>>;

/** The values of a table's keys that were given and could be read. */
export type ValuesOf<T> = { readonly [K in keyof T]?: T[K] extends Row<infer V> ? V : never };

type Extras<T> = Omit<Row<T>, 'syntax' | 'doc' | 'protects'>;

export function setting<T>(syntax: Syntax<T>, doc: string, extras?: Extras<T>): Row<T> {
  return { syntax, doc, ...extras };
}

export function protection<T>(syntax: Syntax<T>, doc: string, extras?: Extras<T>): Row<T> {
  return { syntax, doc, protects: true, ...extras };
}

export function snippet(
  syntax: Syntax<Snippet>,
  doc: string,
  extras?: Extras<Snippet>,
): Row<Snippet> {
  return protection(syntax, doc, { ...extras, notes: ({ notes }) => notes });
}

/** Rows for keys that are not supported, and share their advice. */
export function unsupported(keys: string, doc: string, extras?: Pick<Row, 'protects'>): Table {
  return Object.fromEntries(keys.split(/\s+/).map((key) => [key, { doc, ...extras }]));
}
