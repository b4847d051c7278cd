/**
 * Parameters for fast-check, which prints the seed of a failure. `make test` makes `runs` from a
 * fixed seed; `make chaos` makes `FUZZ` times as many, from its own.
 */
export function fuzzing(runs: number): { seed: number; numRuns: number } {
  return { seed: Number(process.env.SEED ?? 1), numRuns: runs * Number(process.env.FUZZ ?? 1) };
}
