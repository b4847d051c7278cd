/**
 * A test for text that holds every word of the search, in any case. A word in quotes must be whole,
 * so that a link to `shop/web` does not also find `shop/web-2`.
 */
export function matcher(search = ''): (lowerCaseText: string) => boolean {
  const words = search
    .toLowerCase()
    .split(/\s+/)
    .map((word) => word.replace(/^"(.+)"$/, ' $1 '));
  return (text) => words.every((word) => ` ${text} `.includes(word));
}
