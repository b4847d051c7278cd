/** Whether a stored object has all that is wanted of it, whatever others and defaults have added. */
export function contains(stored: unknown, wanted: unknown): boolean {
  if (wanted === undefined) return true;
  if (typeof wanted !== 'object' || wanted === null) return stored === wanted;
  if (Array.isArray(wanted)) {
    const items: unknown[] = Array.isArray(stored) ? stored : [];
    return wanted.every((one) => items.some((item) => contains(item, one)));
  }
  const fields = (stored ?? {}) as Record<string, unknown>;
  return Object.entries(wanted).every(([name, value]) => contains(fields[name], value));
}
