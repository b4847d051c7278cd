import { Redacted, reveal } from './redacted.ts';

const NOTHING_TO_ESCAPE = /^[ !#-[\]-~]*$/;

/** As `JSON.stringify`, which is slow to enter for a short text. */
function quoted(text: string): string {
  return NOTHING_TO_ESCAPE.test(text) ? `"${text}"` : JSON.stringify(text);
}

/** JSON with sorted keys, so that equal values have equal bytes. It reveals secrets: never print it. */
export function canonicalJson(value: unknown): string {
  if (typeof value === 'string') return quoted(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  if (value instanceof Redacted) return quoted(reveal(value));
  const fields = value as Record<string, unknown>;
  let members = '';
  for (const name of Object.keys(fields).sort()) {
    if (fields[name] !== undefined)
      members += `${members && ','}${quoted(name)}:${canonicalJson(fields[name])}`;
  }
  return `{${members}}`;
}
