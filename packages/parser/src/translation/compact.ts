export const NONE: readonly never[] = [];

/** A list to be stored. One that grew by `push` has spare room, which thousands would keep. */
export function compact<T>(items: readonly T[]): readonly T[] {
  return items.length > 0 ? items.slice() : NONE;
}
