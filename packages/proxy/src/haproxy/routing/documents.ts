// Documents carry matches, actions and policies' steps to lua/documents.lua. They are named after their content and
// never change, so each thread may cache what it has decoded.
import { rememberingLast } from '../names.ts';
import type { Content } from './contents.ts';
import { hex, idOf } from './ids.ts';

export type Value = string | number | boolean | readonly Value[] | Fields;
export interface Fields {
  readonly [name: string]: Value | undefined;
}

/** Far below the smallest runtime buffer, which a command must fit in. */
const CHUNK_LENGTH = 4000;

/** Tokens of a type letter, a payload and `!`. Lists and dictionaries run until an `e` token. */
function encode(value: Value): string {
  if (typeof value === 'string') return `s${hex(value)}!`;
  if (typeof value === 'number') return `n${value}!`;
  if (typeof value === 'boolean') return value ? 't!' : 'f!';
  if (Array.isArray(value)) return `l!${value.map(encode).join('')}e!`;
  const fields = Object.entries(value as Fields)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, field]) => (field === undefined ? '' : encode(name) + encode(field)));
  return `d!${fields.join('')}e!`;
}

/** Each chunk but the last ends in `~`. */
function chunks(id: string, text: string): [key: string, value: string][] {
  const count = Math.ceil(text.length / CHUNK_LENGTH);
  return Array.from({ length: count }, (_, index) => [
    `${id}.${index + 1}`,
    text.slice(index * CHUNK_LENGTH, (index + 1) * CHUNK_LENGTH) + (index + 1 < count ? '~' : ''),
  ]);
}

const documentId = rememberingLast((text) => idOf('document', text));

export function document(fields: Fields): Content {
  const text = encode(fields);
  const id = documentId(text);
  return { id, map: 'documents', entries: () => chunks(id, text) };
}
