import { recentLogs } from '../child.ts';
import { withCleanUp } from '../clean-up.ts';
import { Backups } from './backups.ts';
import { Churn } from './churn.ts';
import { converge } from './convergence.ts';
import { OptionalCrds } from './crds.ts';
import { Newcomers } from './newcomers.ts';
import { Random } from './random.ts';
import { Run } from './run.ts';
import { inject, schedule } from './schedule.ts';
import { World } from './world.ts';

const FAULTS_BETWEEN_CALMS = 100;
const CHURN_PAUSE_MS = 150;
const NEWCOMER_PAUSE_MS = 600;

export interface StormOptions {
  readonly seed: number;
  readonly faults: number;
  /** Called each time that the proxies have converged, with the number of faults so far. */
  readonly onCalm?: (faults: number) => void;
}

async function blow(run: Run, { seed, faults, onCalm }: StormOptions): Promise<void> {
  const world = await World.start(run);
  const churn = new Churn(world, new Random(seed, 'churn'));
  const newcomers = new Newcomers(world);
  const crds = new OptionalCrds(world);
  const backups = new Backups(world, [churn, newcomers, crds]);
  await churn.begin();
  await converge(world, churn, newcomers);
  for (const { clients } of world.proxies) clients.start(churn.ca.cert, newcomers);

  for (const ahead = schedule(seed, faults); ahead.length > 0;) {
    await backups.takeDaily();
    let calm = false;
    const untilCalm = async (part: Churn | Newcomers, pauseMs: number): Promise<void> => {
      while (!calm) {
        await world.edits.pass(() => part.step());
        await run.sleep(pauseMs);
      }
    };
    await Promise.all([
      inject(ahead.splice(0, FAULTS_BETWEEN_CALMS), { world, crds, backups }).then(
        () => (calm = true),
      ),
      untilCalm(churn, CHURN_PAUSE_MS),
      untilCalm(newcomers, NEWCOMER_PAUSE_MS),
    ]);
    run.note('calm');
    await converge(world, churn, newcomers);
    onCalm?.(faults - ahead.length);
  }
  world.tally();
}

/** Runs a storm, and gives the counts of what happened in it. docs/chaos.md describes it. */
export function storm(options: StormOptions): Promise<Readonly<Record<string, number>>> {
  return withCleanUp(async () => {
    const run = new Run();
    try {
      await Promise.race([run.failed, blow(run, options)]);
      return run.counts;
    } catch (cause) {
      const again = `make chaos SEED=${options.seed} FAULTS=${options.faults}`;
      const report = [recentLogs(), `--- the recent schedule\n${run.recent}`, String(cause)];
      throw new Error(`The storm failed.${report.join('\n\n')}\nIts seed: ${again}`, { cause });
    } finally {
      run.end();
    }
  });
}
