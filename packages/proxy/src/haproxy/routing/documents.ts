// Documents carry matches and plans to lua/documents.lua. They are named after their content and
// never change, so each thread may cache what it has decoded.
import { hex, idOf } from './ids.ts';
import type { Maps } from './maps.ts';

export type Value = string | number | boolean | readonly Value[] | Fields;
export interface Fields {
  readonly [name: string]: Value | undefined;
}

export interface Document {
  readonly id: string;
  readonly text: string;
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

export function document(fields: Fields): Document {
  const text = encode(fields);
  return { id: idOf('document', text), text };
}

/** Each chunk but the last ends in `~`. */
function chunks({ id, text }: Document): [key: string, value: string][] {
  const count = Math.ceil(text.length / CHUNK_LENGTH);
  return Array.from({ length: count }, (_, index) => [
    `${id}.${index + 1}`,
    text.slice(index * CHUNK_LENGTH, (index + 1) * CHUNK_LENGTH) + (index + 1 < count ? '~' : ''),
  ]);
}

/** Keeps a document in its map for as long as any route holds it. */
export class Documents {
  readonly #maps: Maps;
  readonly #holders = new Map<string, number>();

  constructor(maps: Maps) {
    this.#maps = maps;
  }

  hold(held: Document): void {
    const holders = this.#holders.get(held.id) ?? 0;
    this.#holders.set(held.id, holders + 1);
    if (holders > 0) return;
    for (const [key, value] of chunks(held)) this.#maps.write('documents', key, value);
  }

  release(held: Document): void {
    const holders = (this.#holders.get(held.id) ?? 0) - 1;
    this.#holders.set(held.id, holders);
    if (holders > 0) return;
    this.#holders.delete(held.id);
    for (const [key] of chunks(held)) this.#maps.write('documents', key, undefined);
  }
}
