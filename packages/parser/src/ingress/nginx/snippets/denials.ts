// What a waiver would stop refusing, in the snippet's own words.
import { flattened, type Directive } from './directives.ts';

/** Directives whose very purpose is to refuse some requests, or that may hide one that does. */
const MAY_REFUSE =
  /^(?:deny|internal|include|limit_(?:req|conn|except)|valid_referers|auth_\w+|secure_link\w*|modsecurity\w*|(?:access|rewrite|content)_by_lua\w*|ssl_verify_client|proxy_ssl_verify)$/;

function denialsIn(directives: readonly Directive[]): string[] {
  return flattened(directives)
    .filter(({ name, words: [first = ''] }) =>
      name === 'return' ? /^[45]/.test(first) : MAY_REFUSE.test(name),
    )
    .map(({ name, words }) => [name, ...words.slice(0, 1)].join(' '));
}

const variablesIn = (words: readonly string[]): string[] =>
  [...words.join(' ').matchAll(/\$\{?(\w+)/g)].map(([, name = '']) => name.toLowerCase());

/** Those within one directive of a snippet, and those that depend on a variable which it sets. */
export function denialsOf(directive: Directive, snippet: readonly Directive[]): string[] {
  const affected = [directive];
  const others = new Set(flattened(snippet));
  for (const one of affected) {
    const set = flattened([one]).filter(({ name }) => name === 'set');
    const names = set.flatMap(({ words }) => variablesIn(words.slice(0, 1)));
    for (const other of names.length > 0 ? others : [])
      if (variablesIn(other.words).some((name) => names.includes(name)) && others.delete(other))
        affected.push(other);
  }
  return denialsIn(affected);
}

/** For a snippet that cannot be read: any word is taken for the name of a directive. */
export function denialsInText(text: string): string[] {
  const words = text.match(/[^\s;{}]+/g) ?? [];
  return denialsIn(
    words.map((name, index) => ({ name, words: words.slice(index + 1, index + 2) })),
  );
}
