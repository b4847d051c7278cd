import { z } from 'zod';
import { DNS_NAME_SOURCE } from './values.ts';

export const ANY_HOST = '**';

/** `a.example`, `*.example` (exactly one more label), `**.example` (one or more) or `**` (any). */
export const hostPattern = z
  .string()
  .max(256)
  .regex(new RegExp(`^(?:\\*\\*|(?:\\*\\*?\\.)?${DNS_NAME_SOURCE})$`));
export type HostPattern = z.infer<typeof hostPattern>;

/** Equal for two hosts of routes only if they take the same requests. */
export function hostId({ table, pattern }: { table: string; pattern: HostPattern }): string {
  return `${table} ${pattern}`;
}

/** Every pattern that matches a lower-case host, the most specific first. */
export function patternsMatching(host: string): HostPattern[] {
  const labels = host.split('.');
  const parents = labels.slice(1).map((_, index) => labels.slice(index + 1).join('.'));
  return [
    host,
    ...parents.slice(0, 1).map((parent) => `*.${parent}`),
    ...parents.map((parent) => `**.${parent}`),
    ANY_HOST,
  ];
}

/** Of two patterns that match one host, the more specific has the lower breadth. */
export function hostBreadth(pattern: HostPattern): number {
  if (pattern.startsWith('**')) return 1000 - pattern.length;
  return pattern.startsWith('*') ? 1 : 0;
}
