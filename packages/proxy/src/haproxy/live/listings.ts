// The runtime commands that list something, each with the shape of its rows. HAProxy reports an
// error as plain text in place of the rows, so only the shape tells the two apart.
import type { Pem } from '../wanted/pem.ts';

export interface Listing {
  readonly line: string;
  /** The first line of the reply, for a listing that has one even when it has no rows. */
  readonly heading?: RegExp;
  /** Every other line that is not a comment. */
  readonly row: RegExp;
}

export function mapEntries(path: string): Listing {
  return { line: `show map ${path}`, row: /^0x[\da-f]+ \S/ };
}

export const BACKENDS: Listing = { line: 'show backend', heading: /^# name$/, row: /^\S+$/ };

export const SERVERS: Listing = {
  line: 'show servers state',
  // The version of the format.
  heading: /^1$/,
  row: /^\d+ \S+ \d+ \S+ \S+ \d+ \d+ /,
};

export function crtLines(list: string): Listing {
  return { line: `show ssl crt-list -n ${list}`, heading: /^# /, row: /^\S+:\d+( |$)/ };
}

export function pemFiles(kind: Pem['kind']): Listing {
  return { line: `show ssl ${kind}`, row: /^\S+( - \d+ certificate\(s\))?$/ };
}
