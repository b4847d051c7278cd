import { createLogger as createWinston, format, transports, type Logger } from 'winston';
import { describeError } from './describe-error.ts';

export type { Logger };

export interface LogOptions {
  readonly level: 'error' | 'warn' | 'info' | 'debug';
  /** `auto` is text on a terminal and JSON elsewhere. */
  readonly format: 'auto' | 'json' | 'text';
  readonly stream: NodeJS.WritableStream & { readonly isTTY?: boolean };
}

const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY-----[^"]*/g;

/** No caller should log a key. This is for the day that a library's error message quotes one. */
function redact(line: string): string {
  return line.replace(PRIVATE_KEY, '[private key]');
}

function toJson(value: unknown): string {
  return JSON.stringify(value, (_, field: unknown) =>
    field instanceof Error ? describeError(field) : field,
  );
}

const json = format.printf(({ level, message, ...fields }) =>
  redact(toJson({ time: new Date(), level, message, ...fields })),
);

const text = format.printf(({ level, message, ...fields }) => {
  const time = new Date().toISOString().slice(11, 23);
  const details = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}=${toJson(value)}`);
  return redact(`${time} ${level.toUpperCase().padEnd(5)} ${String(message)}${details.join('')}`);
});

export function createLogger(options: LogOptions): Logger {
  const readable = options.format === 'auto' ? options.stream.isTTY : options.format === 'text';
  return createWinston({
    level: options.level,
    transports: [new transports.Stream({ stream: options.stream, format: readable ? text : json })],
    // Formatting is left to the transport, which skips it for lines below the level.
    format: format((info) => info)(),
  });
}
