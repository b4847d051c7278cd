// How a tenant's text reaches a native rule: through a map, in base64, and never as syntax.

const MAX_BYTES = 512;

/** The converter that undoes `encodeValue`. */
export const DECODE = 'ub64dec';

export function encodeValue(text: string): string {
  return Buffer.from(text).toString('base64url');
}

/** A map's value cannot be empty, and is copied for each request that reads it. */
export function fitsNatively(text: string): boolean {
  return text !== '' && Buffer.byteLength(text) <= MAX_BYTES;
}
