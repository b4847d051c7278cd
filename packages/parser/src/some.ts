/** The first few of what may be thousands. */
export function some(names: readonly string[], most = 3, separator = ', '): string {
  const others = names.length - most;
  return (
    names.slice(0, most).join(separator) +
    (others > 0 ? ` and ${others.toLocaleString('en')} more` : '')
  );
}
