import { index, memo, type Collection, type Reader } from '../engine/index.ts';

interface Use {
  readonly place: string;
  readonly namespace: string;
}

const useKey = ({ place, namespace }: Use): string => `${place}\0${namespace}`;

/** Makes a function that tells whether any namespace but the given one uses a place, such as a host. */
export function usedByOthers<T>(
  users: Collection<T>,
  namespaceOf: (user: T) => string,
  placesOf: (user: T) => readonly string[],
): (read: Reader, use: Use) => boolean {
  const byPlace = index(users, placesOf);
  const byUse = index(users, (user) =>
    placesOf(user).map((place) => useKey({ place, namespace: namespaceOf(user) })),
  );
  return memo(
    useKey,
    (read, use: Use) => read.count(byPlace, use.place) > read.count(byUse, useKey(use)),
  );
}
