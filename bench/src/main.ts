// `make bench`. docs/performance.md describes the method.
import { describeMachine, describeSoftware } from './machine.ts';
import { readOptions, type Options } from './options.ts';
import { Plan } from './plan.ts';
import { Recorder } from './recorder.ts';
import { asText, loadResults, saveResults, writePage } from './report/page.ts';
import { merge, type Results } from './results.ts';

function optionsOrExit(): Options {
  try {
    return readOptions(process.argv.slice(2));
  } catch (error) {
    console.error(`bench: ${(error as Error).message}`);
    process.exit(2);
  }
}

async function measure(options: Options): Promise<Results> {
  const machine = describeMachine();
  const saved = options.save ? await loadResults() : undefined;
  if (saved && saved.machine !== machine)
    console.error(`bench: replacing all saved figures, which are from: ${saved.machine}`);
  const recorder = new Recorder(describeSoftware(), async (results) => {
    if (options.save) await saveResults(merge(saved, { machine, results }));
  });
  await new Plan(options, recorder).run();
  if (recorder.failed) process.exitCode = 1;
  return { machine, results: recorder.results };
}

const options = optionsOrExit();
const onlyReport = options.scenarios.size === 0;
const fresh = onlyReport ? undefined : await measure(options);
const saved = options.save || onlyReport ? await loadResults() : undefined;
const shown = fresh ?? saved;
console.log(shown ? `\n${await asText(shown)}` : 'No figures are saved. Run with --save first.');
if (saved) await writePage(saved);
