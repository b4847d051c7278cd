import { z } from 'zod';
import { CASES, CONTENDERS, KINDS, SCENARIOS } from './options.ts';

const subject = z.object({
  scenario: z.enum(SCENARIOS),
  contender: z.enum(CONTENDERS),
  kind: z.enum([...KINDS, 'UDPRoute']),
  case: z.enum(CASES).optional(),
  routes: z.number(),
});

const outcome = z.object({
  /** Times are in milliseconds unless their name says otherwise, and memory is in MiB. */
  values: z.record(z.string(), z.number()).optional(),
  series: z.record(z.string(), z.array(z.number())).optional(),
  /** The time limit that the contender passed. */
  notWithin: z.number().optional(),
  failure: z.string().optional(),
});

const result = subject.extend({
  ...outcome.shape,
  /** The versions that it was measured with. */
  software: z.string(),
});
export const resultsSchema = z.object({ machine: z.string(), results: z.array(result) });

export type Subject = z.infer<typeof subject>;
export type Outcome = z.infer<typeof outcome>;
export type Values = NonNullable<Outcome['values']>;
export type Result = z.infer<typeof result>;
export type Results = z.infer<typeof resultsSchema>;

/**
 * A run replaces what it measured: at every size, but for `throughput`, whose sizes are separate
 * measures. Figures of two machines are never mixed.
 */
export function merge(saved: Results | undefined, fresh: Results): Results {
  const key = ({ scenario, contender, kind, case: shape, routes }: Subject): string =>
    [scenario, contender, kind, shape, scenario === 'throughput' ? routes : ''].join();
  const measured = new Set(fresh.results.map(key));
  const comparable = saved?.machine === fresh.machine ? saved.results : [];
  const results = [...comparable.filter((old) => !measured.has(key(old))), ...fresh.results];
  results.sort((a, b) => key(a).localeCompare(key(b), 'en') || a.routes - b.routes);
  return { machine: fresh.machine, results };
}
