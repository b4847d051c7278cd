export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount.toLocaleString('en')} ${amount === 1 ? one : many}`;
}

/** The first few of what may be thousands. */
export function some(names: readonly string[], most = 3, separator = ', '): string {
  const others = names.length - most;
  return (
    names.slice(0, most).join(separator) +
    (others > 0 ? ` and ${others.toLocaleString('en')} more` : '')
  );
}
