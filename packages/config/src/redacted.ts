import { inspect } from 'node:util';
import { z } from 'zod';

const PLACEHOLDER = '[redacted]';
/** Not a private field, which deep comparisons ignore: a rotated key would look unchanged. */
const TEXT = Symbol('text');

let revealing = false;

/**
 * A private key, a password hash or the like. In a template, in JSON, in a log or in `inspect` it
 * shows as `[redacted]`. Only `reveal`, `revealedJson` and `canonicalJson` give its text.
 */
export class Redacted {
  readonly [TEXT]: string;

  constructor(text: string) {
    this[TEXT] = text;
  }

  toString(): string {
    return PLACEHOLDER;
  }

  toJSON(): string {
    return revealing ? this[TEXT] : PLACEHOLDER;
  }

  [inspect.custom](): string {
    return PLACEHOLDER;
  }
}

/** The text of a secret, whether it is wrapped or still as it came from a file or over the wire. */
export function reveal(secret: Redacted | string): string {
  return typeof secret === 'string' ? secret : secret[TEXT];
}

/**
 * JSON with the secrets in it, for the admin API and the state file. A replacer function could do
 * the same, but would be called for every value of a large config.
 */
export function revealedJson(value: unknown): string {
  revealing = true;
  try {
    return JSON.stringify(value);
  } finally {
    revealing = false;
  }
}

/** A field for a secret that fits `text`. It takes the secret plain or wrapped, and gives it wrapped. */
export function redacted(text: z.ZodString): z.ZodType<Redacted> {
  return z
    .preprocess((value) => (value instanceof Redacted ? reveal(value) : value), text)
    .transform((value) => new Redacted(value));
}
