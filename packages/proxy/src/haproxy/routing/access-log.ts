import type { Source } from '@holdfast/config';
import { mapArgument, type Frontend, type RoutingContext } from './context.ts';
import { ID_LENGTH } from './ids.ts';
import type { Maps } from './maps.ts';

/** Only the known fields, whose length is bounded: a newer manager may send more. */
function encoded(source: Source | null): string {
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
    this.#maps.write('sources', this.#idOf(key), source && encoded(source));
  }
}

function jsonLine(fields: Record<string, string>): string {
  const members = Object.entries(fields).map(([name, value]) => `"${name}":${value}`);
  return `'{${members.join(',')}}'`;
}

/** Cut so that a line always fits, since a line that the logger cut would not be JSON. */
function text(sample: string, bytes: number): string {
  return `"%[${sample},bytes(0,${bytes}),json(utf8s)]"`;
}

/** A request's headers are gone by the time it is logged. */
export const LOG_CAPTURES = [
  'http-request set-var(txn.request_id) req.fhdr(x-request-id)',
  'http-request set-var(txn.user_agent) req.fhdr(user-agent)',
];

export function logFormatLines(context: RoutingContext, { port }: Frontend): string[] {
  const source = (variable: string): string =>
    `%[var(${variable},none),bytes(0,${ID_LENGTH}),` +
    `map_str(${mapArgument(context, 'sources')},${encoded(null)}),ub64dec]`;
  const connection = {
    time: '"%[date,utime(%Y-%m-%dT%H:%M:%SZ)]"',
    client: '"%ci"',
    port: String(port),
  };
  const request = {
    requestId: text('var(txn.request_id)', 128),
    method: text('capture.req.method', 32),
    host: text('var(txn.host)', 253),
    path: text('var(txn.path)', 1024),
    userAgent: text('var(txn.user_agent)', 256),
    status: '%ST',
    bytesSent: '%B',
    durationMs: '%Ta',
    route: source('txn.route'),
    backend: source('txn.backend'),
    endpoint: '"%si:%sp"',
    termination: '"%ts"',
  };
  return [
    `log-format ${jsonLine({ ...connection, ...request })}`,
    `error-log-format ${jsonLine({ ...connection, error: text('fc_err_str', 256) })}`,
  ];
}
