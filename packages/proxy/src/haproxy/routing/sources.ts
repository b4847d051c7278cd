import type { Source } from '@holdfast/config';
import type { Maps } from './maps.ts';

/** Only the known fields, whose length is bounded: a newer manager may send more. */
export function encodedSource(source: Source | null): string {
  return Buffer.from(JSON.stringify(source, ['kind', 'namespace', 'name', 'section'])).toString(
    'base64url',
  );
}

/** The objects behind one table's ids, as JSON. HAProxy holds them only while it logs. */
export class Sources {
  readonly #maps: Maps;
  readonly #idOf: (key: string) => string;
  readonly #sources = new Map<string, Source>();
  #logging = false;

  constructor(maps: Maps, idOf: (key: string) => string) {
    this.#maps = maps;
    this.#idOf = idOf;
  }

  set logging(logging: boolean) {
    if (logging === this.#logging) return;
    this.#logging = logging;
    for (const [key, source] of this.#sources) this.#write(key, logging ? source : undefined);
  }

  set(key: string, source: Source | undefined): void {
    if (source) this.#sources.set(key, source);
    else this.#sources.delete(key);
    if (this.#logging) this.#write(key, source);
  }

  #write(key: string, source: Source | undefined): void {
    this.#maps.write('sources', this.#idOf(key), source && encodedSource(source));
  }
}
