// The storm of `make chaos`: main.ts SEED FAULTS.
import { FAULT_KINDS } from './faults.ts';
import { storm } from './storm.ts';

const [seed = NaN, faults = NaN] = process.argv.slice(2).map(Number);
if (!Number.isInteger(seed) || !Number.isInteger(faults) || faults < 1) {
  console.error('SEED and FAULTS must be whole numbers: make chaos SEED=7 FAULTS=200');
  process.exit(2);
}

const elapsed = (): string => `${Math.round(performance.now() / 1000)} s`;

console.log(`A storm of ${faults} faults, with the seed ${seed}`);
try {
  const onCalm = (done: number): void =>
    console.log(`${elapsed()}: every proxy is right after ${done} faults`);
  const counts = await storm({ seed, faults, onCalm });
  const effects = Object.keys(counts).filter((name) => !FAULT_KINDS.some((kind) => kind === name));
  for (const names of [FAULT_KINDS, effects.sort()])
    console.log(
      names.map((name) => `\n${String(counts[name] ?? 0).padStart(8)}  ${name}`).join(''),
    );
  console.log(`\nPassed in ${elapsed()}, with the seed ${seed}.`);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}
