const UNIT_MS: Readonly<Record<string, number>> = {
  ns: 1e-6,
  us: 1e-3,
  µs: 1e-3,
  ms: 1,
  s: 1e3,
  m: 6e4,
  h: 36e5,
};
const TERM = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h)/g;

/** Reads a Go duration such as `1m30s`, in milliseconds. Undefined if it is none, or negative. */
export function parseDuration(text: string): number | undefined {
  if (text === '0') return 0;
  if (text === '' || text.length > 64 || text.replace(TERM, '') !== '') return undefined;
  let total = 0;
  for (const [, amount, unit = ''] of text.matchAll(TERM))
    total += Number(amount) * (UNIT_MS[unit] ?? 0);
  return Math.round(total);
}
