// Which scenario runs for whom, among which routes. Those that can share a site do.
import { startCluster, type Cluster } from './cluster/cluster.ts';
import type { Shape } from './cluster/routes.ts';
import { Site } from './cluster/site.ts';
import { holdfast } from './contenders/holdfast.ts';
import { traefik } from './contenders/traefik.ts';
import type { ContenderName, Options, RouteKind, Scenario } from './options.ts';
import type { Recorder } from './recorder.ts';
import type { Outcome, Subject } from './results.ts';
import { cpu, fanOut, growth, newRoute, newRouteInChurn, tenfold } from './scenarios/changes.ts';
import { check } from './scenarios/check.ts';
import { atRest, failover, lateCrd } from './scenarios/control-plane.ts';
import { soak } from './scenarios/soak.ts';
import { certificates, coldStart, status } from './scenarios/start.ts';
import { enter, race, ROUNDS, type Entrant } from './scenarios/traffic.ts';

const CONTENDERS = { Holdfast: holdfast, Traefik: traefik };

type Job = (site: Site, options: Options) => Promise<Outcome>;

function giving(measure: (site: Site, options: Options) => Promise<Outcome['values']>): Job {
  return async (site, options) => ({ values: await measure(site, options) });
}

const JOBS = {
  'cold-start': giving(coldStart),
  'new-route': giving(newRoute),
  cpu: giving(cpu),
  churn: giving(newRouteInChurn),
  'at-rest': giving(atRest),
  'fan-out': giving(fanOut),
  failover: giving(failover),
  growth: giving((site, { sizes }) => growth(site, Math.max(...sizes))),
  certificates: giving(certificates),
  status: giving(status),
  tenfold: giving(tenfold),
  crd: giving(lateCrd),
  soak,
};

/** Scenarios that one contender runs in turn on one site, each with processes of its own. */
interface Stage extends Omit<Subject, 'scenario'> {
  readonly scenarios: readonly (keyof typeof JOBS)[];
  readonly shape?: Shape;
  /** By default the routes stand, with their status, before the first scenario. */
  readonly seed?: 'none' | 'without status';
  /** For a scenario that needs a cluster of its own, or would leave the shared one bloated. */
  readonly cluster?: () => Promise<Cluster>;
}

/** Scenarios in which the contenders take turns with the ceiling, each on a site of its own. */
interface Race {
  readonly scenarios: readonly (keyof typeof ROUNDS)[];
  readonly kind: RouteKind;
  readonly shape: Shape;
}

const RACES: readonly Race[] = [
  { scenarios: ['throughput', 'every-host', 'latency'], kind: 'Ingress', shape: 'plain' },
  { scenarios: ['headers'], kind: 'HTTPRoute', shape: 'headers' },
  { scenarios: ['tls', 'http2'], kind: 'Ingress', shape: 'shared-certificate' },
];

function* stages(options: Options): Generator<Stage> {
  const { contenders, kinds, sizes } = options;
  const largest = Math.max(...sizes);
  for (const kind of kinds) {
    for (const contender of contenders) {
      for (const routes of sizes.slice(0, -1))
        yield { contender, kind, routes, scenarios: ['new-route'] };
      const scenarios: Stage['scenarios'][number][] = ['cold-start', 'new-route', 'cpu', 'churn'];
      if (contender === 'Holdfast' && kind === kinds[0])
        scenarios.push('at-rest', 'fan-out', 'failover', 'soak');
      yield { contender, kind, routes: largest, scenarios };
    }
  }
  for (const contender of contenders) {
    const routes = options.certificates;
    yield {
      contender,
      kind: 'Ingress',
      routes,
      scenarios: ['certificates'],
      shape: 'own-certificate',
    };
  }
  const contender = 'Holdfast';
  const gateway = { contender, kind: 'HTTPRoute' } as const;
  yield { ...gateway, routes: options.statusRoutes, scenarios: ['status'], seed: 'without status' };
  const withoutRouteCrd = (): Promise<Cluster> =>
    startCluster({ kinds: ['GatewayClass', 'Gateway'] });
  yield { ...gateway, routes: 0, scenarios: ['crd'], seed: 'none', cluster: withoutRouteCrd };
  for (const kind of kinds)
    yield { contender, kind, routes: largest, scenarios: ['growth'], seed: 'none' };
  for (const kind of kinds)
    yield { contender, kind, routes: 10 * largest, scenarios: ['tenfold'], cluster: startCluster };
}

export class Plan {
  constructor(
    private readonly options: Options,
    private readonly recorder: Recorder,
  ) {}

  async run(): Promise<void> {
    const all = [...stages(this.options)];
    const sharing = all.filter(({ cluster }) => !cluster);
    const subjects = [
      ...RACES.flatMap((each) => this.#raceSubjects(each)),
      ...sharing.flatMap((stage) => this.#stageSubjects(stage)),
    ];
    await this.recorder.attempt(subjects, async () => {
      const cluster = await startCluster();
      for (const each of RACES) await this.#runRace(each, cluster);
      for (const stage of sharing) await this.#runStage(stage, () => Promise.resolve(cluster));
    });
    for (const stage of all) if (stage.cluster) await this.#runStage(stage, stage.cluster);
    await this.#runChecks();
  }

  /** Those of the scenarios that were asked for. */
  #subjects<S extends Scenario>(
    scenarios: readonly S[],
    contenders: readonly ContenderName[],
    kind: RouteKind,
    routes: number,
  ): (Subject & { scenario: S })[] {
    const { options } = this;
    if (!options.kinds.includes(kind)) return [];
    return scenarios
      .filter((scenario) => options.scenarios.has(scenario))
      .flatMap((scenario) => contenders.map((contender) => ({ scenario, contender, kind, routes })))
      .filter(({ contender }) => options.contenders.includes(contender));
  }

  #stageSubjects(stage: Stage): (Subject & { scenario: keyof typeof JOBS })[] {
    return this.#subjects(stage.scenarios, [stage.contender], stage.kind, stage.routes);
  }

  #raceSubjects({ scenarios, kind }: Race): Subject[] {
    const { contenders, sizes } = this.options;
    return this.#subjects(scenarios, contenders, kind, Math.max(...sizes));
  }

  async #runStage(stage: Stage, cluster: () => Promise<Cluster>): Promise<void> {
    const { contender, kind, routes, shape, seed } = stage;
    const subjects = this.#stageSubjects(stage);
    await this.recorder.attempt(subjects, async () => {
      const site = await Site.open(await cluster(), CONTENDERS[contender], kind, shape);
      if (!stage.cluster) site.leaveNoTrace();
      if (seed !== 'none') await site.seed(routes, { withStatus: seed !== 'without status' });
      for (const subject of subjects) {
        await this.recorder.attempt([subject], async () =>
          this.recorder.record(subject, await JOBS[subject.scenario](site, this.options)),
        );
      }
    });
  }

  async #runRace(contest: Race, cluster: Cluster): Promise<void> {
    const { options, recorder } = this;
    const subjects = this.#raceSubjects(contest);
    await recorder.attempt(subjects, async () => {
      const sites: Site[] = [];
      for (const name of options.contenders) {
        const site = await Site.open(cluster, CONTENDERS[name], contest.kind, contest.shape);
        site.leaveNoTrace();
        await site.seed(Math.max(...options.sizes));
        sites.push(site);
      }
      const entrants: Entrant[] = [];
      for (const site of sites) {
        try {
          entrants.push(await enter(site));
        } catch (error) {
          const own = subjects.filter(({ contender }) => contender === site.contender.name);
          for (const subject of own) await recorder.record(subject, error as Error);
        }
      }
      const [first, ...others] = entrants;
      if (!first) return;
      for (const scenario of contest.scenarios) {
        const racing = subjects.filter((subject) => subject.scenario === scenario);
        await recorder.attempt(racing, async () => {
          const scores = await race([first, ...others], ROUNDS[scenario], options);
          for (const [{ site }, values] of scores) {
            const subject = {
              scenario,
              contender: site.contender.name,
              kind: site.kind,
              routes: site.routes.length,
            };
            await recorder.record(subject, values instanceof Error ? values : { values });
          }
        });
      }
    });
  }

  async #runChecks(): Promise<void> {
    const largest = Math.max(...this.options.sizes);
    const subjects = this.options.kinds.flatMap((kind) =>
      [largest, 10 * largest].flatMap((size) =>
        this.#subjects(['check'], ['Holdfast'], kind, size),
      ),
    );
    for (const subject of subjects) {
      await this.recorder.attempt([subject], async () =>
        this.recorder.record(subject, { values: await check(subject.kind, subject.routes) }),
      );
    }
  }
}
