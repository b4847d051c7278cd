import { recentLogs } from '../child.ts';
import { withCleanUp } from '../clean-up.ts';
import { Backups } from './backups.ts';
import { Churn } from './churn.ts';
import { converge } from './convergence.ts';
import { OptionalCrds } from './crds.ts';
import { FAULT_KINDS } from './faults.ts';
import { lull } from './lull.ts';
import { watchMemory } from './memory.ts';
import { Newcomers } from './newcomers.ts';
import { Random } from './random.ts';
import { Run } from './run.ts';
import { inject, schedule } from './schedule.ts';
import { Stopwatch, TIMED, type OnMiss } from './stopwatch.ts';
import { ACT_NAMES, ROUND, Tenant } from './tenant/tenant.ts';
import { World } from './world.ts';

const FAULTS_BETWEEN_CALMS = 100;
const CHURN_PAUSE_MS = 150;
const NEWCOMER_PAUSE_MS = 600;
/** The first lull has a whole round of the tenant's acts. The others have so many of each sort. */
const ACTS_PER_LULL = 3;
/** As long as a request may take to fail. */
const RECENT_ACTS_MS = 20_000;

export interface StormOptions {
  readonly seed: number;
  readonly faults: number;
  /**
   * For a busy machine. The tenant does each act once and at a small size, there are no lulls,
   * and a change may take any time.
   */
  readonly brief?: boolean;
  /** Called each time that the proxies have converged, and for each missed target. */
  readonly onNews?: (line: string) => void;
}

type Counts = Readonly<Record<string, number>>;

/** Throws unless changes were timed during every act, and no target was missed. */
export function judgeChanges(counts: Counts, misses: readonly string[]): void {
  const untimed = ACT_NAMES.filter((act) => !counts[`${TIMED} during ${act}`]);
  if (misses.length > 0) throw new Error(`Targets were missed:\n${misses.join('\n')}`);
  if (untimed.length > 0) throw new Error(`No change was timed during ${untimed.join(', ')}.`);
}

function actsSince({ acts }: Run, time: number): string {
  return acts.since(time).join(', ') || 'none';
}

async function blow(
  run: Run,
  { seed, faults, brief = false, onNews }: StormOptions,
): Promise<void> {
  const world = await World.start(run);
  const churn = new Churn(world, new Random(seed, 'churn'));
  const newcomers = new Newcomers(world);
  const crds = new OptionalCrds(world);
  const backups = new Backups(world, [churn, newcomers, crds]);
  await churn.begin();
  const tenant = await Tenant.start(world, seed, brief);
  await converge(world, churn, newcomers);
  for (const { clients } of world.proxies) clients.start(churn.ca.cert, newcomers);
  watchMemory(world);

  // A missed target fails the storm only at its end, so that one run shows them all.
  const misses: string[] = [];
  const onMiss: OnMiss = (report, since) => {
    const line = `${report} The tenant's acts: ${actsSince(run, since)}.`;
    misses.push(line);
    run.note(line);
    onNews?.(line);
  };
  const watches = world.proxies.map((node) => new Stopwatch(world, node, onMiss));
  const timing = watches.map((watch) => () => watch.step());
  const editing = (part: Churn | Newcomers, pauseMs: number) => async (): Promise<void> => {
    await world.edits.pass(() => part.step());
    await run.sleep(pauseMs);
  };
  const bystanders = [
    editing(churn, CHURN_PAUSE_MS),
    editing(newcomers, NEWCOMER_PAUSE_MS),
    ...timing,
  ];

  for (const ahead = schedule(seed, faults); ahead.length > 0;) {
    const acts = ahead.length === faults ? ROUND : ACTS_PER_LULL;
    await backups.takeDaily();
    const struck = inject(ahead.splice(0, FAULTS_BETWEEN_CALMS), { world, crds, backups });
    if (brief) await run.alongside(Promise.all([struck, tenant.act(ROUND)]), bystanders);
    else await run.alongside(struck, [...bystanders, ...tenant.steps]);
    await tenant.sweep();
    run.note('calm');
    await converge(world, churn, newcomers);
    onNews?.(`every proxy is right after ${faults - ahead.length} faults`);
    // Only after that check, because a lull may replace the leader, which could mend a proxy.
    if (!brief)
      await run.alongside(
        lull(world, watches, () => tenant.act(acts), onMiss),
        timing,
      );
  }
  world.tally();
  if (!brief) judgeChanges(run.counts, misses);
}

/** The faults, the tenant's acts, and then all else that was counted. */
export function summary(counts: Counts): string {
  const planned: readonly string[] = [...FAULT_KINDS, ...ACT_NAMES];
  const effects = Object.keys(counts).filter((name) => !planned.includes(name));
  const line = (name: string): string => `${String(counts[name] ?? 0).padStart(8)}  ${name}`;
  return [FAULT_KINDS, ACT_NAMES, effects.sort()]
    .map((names) => names.map(line).join('\n'))
    .join('\n\n');
}

function describeActs(run: Run): string {
  const now = performance.now();
  const recently = `In the last ${RECENT_ACTS_MS / 1000} s: ${actsSince(run, now - RECENT_ACTS_MS)}.`;
  return `The tenant's acts under way: ${actsSince(run, now)}. ${recently}`;
}

/** Runs a storm, and gives the counts of what happened in it. docs/internals/chaos.md describes it. */
export function storm(options: StormOptions): Promise<Counts> {
  return withCleanUp(async () => {
    const run = new Run();
    try {
      await Promise.race([run.failed, blow(run, options)]);
      return run.counts;
    } catch (cause) {
      const again = `make chaos SEED=${options.seed} FAULTS=${options.faults}`;
      const report = [
        recentLogs(),
        `--- the counts so far\n${summary(run.counts)}`,
        `--- the recent schedule\n${run.recent}`,
        `${String(cause)}\n${describeActs(run)}`,
      ];
      throw new Error(`The storm failed.${report.join('\n\n')}\nIts seed: ${again}`, { cause });
    } finally {
      run.end();
    }
  });
}
