// The storm of `make chaos`: main.ts SEED FAULTS.
import { storm, summary } from './storm.ts';

const [seed = NaN, faults = NaN] = process.argv.slice(2).map(Number);
if (!Number.isInteger(seed) || !Number.isInteger(faults) || faults < 1) {
  console.error('SEED and FAULTS must be whole numbers: make chaos SEED=7 FAULTS=200');
  process.exit(2);
}

const elapsed = (): string => `${Math.round(performance.now() / 1000)} s`;

console.log(`A storm of ${faults} faults, with the seed ${seed}`);
try {
  const onNews = (line: string): void => console.log(`${elapsed()}: ${line}`);
  console.log(`\n${summary(await storm({ seed, faults, onNews }))}`);
  console.log(`\nPassed in ${elapsed()}, with the seed ${seed}.`);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}
