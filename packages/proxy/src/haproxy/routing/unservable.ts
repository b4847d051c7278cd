/** Thrown for a route that cannot be served as written. The message names fields, not values. */
export class Unservable extends Error {}

/** Changing these would let one message be read as two on a connection that others share. */
const FRAMING_HEADERS = new Set(['content-length', 'transfer-encoding']);

/** Returns the names of the headers that a policy changes, in lower case. */
export function changeable(
  field: string,
  headers: readonly (string | { name: string })[],
): string[] {
  const names = headers.map((each) => (typeof each === 'string' ? each : each.name).toLowerCase());
  const framing = names.find((name) => FRAMING_HEADERS.has(name));
  if (framing) throw new Unservable(`${field}: ${framing} cannot be changed`);
  return names;
}
