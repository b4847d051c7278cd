import type { Route, Source } from '@holdfast/config';
import type { Maps } from './maps.ts';

/** As a log line names it. A route's has the path that it matches, for the `http.route` of spans. */
export type LoggedSource = Source & { readonly path?: string };

const MAX_PATH_LENGTH = 256;
/** So many that have gone are still known, so that their last requests can be counted. */
const MAX_GONE = 4096;

/** Only the known fields, whose length is bounded: a newer manager may send more. */
export function encodedSource(source: LoggedSource | null): string {
  const json = JSON.stringify(source, ['kind', 'namespace', 'name', 'section', 'path']);
  return Buffer.from(json).toString('base64url');
}

export function withPath({ source, matches }: Route): LoggedSource {
  const [path = '', ...others] = new Set(
    matches.map(({ path }) => ('value' in path ? path.value : '')),
  );
  return path && others.length === 0 && path.length <= MAX_PATH_LENGTH
    ? { ...source, path }
    : source;
}

/** The entries behind one table's ids. HAProxy holds their objects, as JSON, only while it logs. */
export class Sources<Entry extends { readonly source: Source }> {
  readonly #maps: Maps;
  readonly #describe: (entry: Entry) => LoggedSource;
  readonly #entries = new Map<string, Entry>();
  readonly #gone = new Map<string, Source>();
  #logging = false;

  constructor(maps: Maps, describe: (entry: Entry) => LoggedSource = ({ source }) => source) {
    this.#maps = maps;
    this.#describe = describe;
  }

  set logging(logging: boolean) {
    if (logging === this.#logging) return;
    this.#logging = logging;
    for (const [id, entry] of this.#entries) this.#write(id, logging ? entry : undefined);
  }

  get(id: string): Source | undefined {
    return this.#entries.get(id)?.source ?? this.#gone.get(id);
  }

  set(id: string, entry: Entry | null | undefined): void {
    const before = this.#entries.get(id);
    if (entry) this.#entries.set(id, entry);
    else if (before) this.#remove(id, before);
    if (this.#logging) this.#write(id, entry ?? undefined);
  }

  #remove(id: string, { source }: Entry): void {
    this.#entries.delete(id);
    this.#gone.delete(id);
    this.#gone.set(id, source);
    const [oldest = ''] = this.#gone.keys();
    if (this.#gone.size > MAX_GONE) this.#gone.delete(oldest);
  }

  #write(id: string, entry: Entry | undefined): void {
    this.#maps.write('sources', id, entry && encodedSource(this.#describe(entry)));
  }
}
