import { closest, distance } from 'fastest-levenshtein';

/** The word that was likely meant, if one is near enough. */
export function likelyMeant(written: string, words: readonly string[]): string | undefined {
  if (written.length > 64 || words.length === 0) return undefined;
  const lowered = words.map((word) => word.toLowerCase());
  const plain = written.normalize('NFKC').toLowerCase();
  const nearest = closest(plain, lowered);
  const isNear = distance(plain, nearest) <= (written.length > 3 ? 2 : 1);
  return isNear ? words[lowered.indexOf(nearest)] : undefined;
}
