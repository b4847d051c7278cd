// `make bench`. docs/performance.md describes the method.
import { readOptions } from './options.ts';
import { Plan } from './plan.ts';
import { Recorder } from './recorder.ts';

const recorder = new Recorder(() => Promise.resolve());
await new Plan(readOptions(process.argv.slice(2)), recorder).run();
process.exitCode = recorder.failed ? 1 : 0;
