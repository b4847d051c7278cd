// Which scenario runs for whom, among which routes. Those that can share a site do.
import { startCluster, type Cluster } from './cluster/cluster.ts';
import { kindOf, type Shape } from './cluster/routes.ts';
import { Site } from './cluster/site.ts';
import { holdfast } from './contenders/holdfast.ts';
import { traefik } from './contenders/traefik.ts';
import {
  CONTROLLERS,
  type Case,
  type ContenderName,
  type ControllerName,
  type Options,
  type RouteKind,
  type Scenario,
} from './options.ts';
import type { Recorder } from './recorder.ts';
import type { Outcome, Subject } from './results.ts';
import { cpu, fanOut, growth, newRoute, newRouteInChurn, tenfold } from './scenarios/changes.ts';
import { check } from './scenarios/check.ts';
import { atRest, failover, lateCrd } from './scenarios/control-plane.ts';
import { largeIngress } from './scenarios/large-ingress.ts';
import { listenerSets } from './scenarios/listener-sets.ts';
import { accessLog, tracing } from './scenarios/observability.ts';
import { policyChange } from './scenarios/policy.ts';
import { soak } from './scenarios/soak.ts';
import { certificates, coldStart, newProxy, status } from './scenarios/start.ts';
import { measureTraffic, startContenders, type TrafficScenario } from './scenarios/traffic.ts';
import { udp } from './scenarios/udp.ts';
import { webhook } from './scenarios/webhook.ts';

const CONTENDERS = { Holdfast: holdfast, Traefik: traefik };

type Job = (site: Site, options: Options) => Promise<Outcome>;

function giving(measure: (site: Site, options: Options) => Promise<Outcome['values']>): Job {
  return async (site, options) => ({ values: await measure(site, options) });
}

const JOBS = {
  'cold-start': giving(coldStart),
  'new-proxy': giving(newProxy),
  'new-route': giving(newRoute),
  cpu: giving(cpu),
  churn: giving(newRouteInChurn),
  'at-rest': giving(atRest),
  'fan-out': giving(fanOut),
  failover: giving(failover),
  growth: giving((site, { sizes }) => growth(site, Math.max(...sizes))),
  certificates: giving(certificates),
  'large-ingress': giving(largeIngress),
  policy: giving(policyChange),
  status: giving(status),
  tenfold: giving(tenfold),
  crd: giving(lateCrd),
  webhook: giving(webhook),
  tracing: giving(tracing),
  'access-log': giving(accessLog),
  'listener-sets': giving(listenerSets),
  soak,
};

/** Scenarios that one contender runs in turn on one site, each with processes of its own. */
interface Stage extends Omit<Subject, 'scenario'> {
  readonly contender: ControllerName;
  readonly kind: RouteKind;
  readonly scenarios: readonly (keyof typeof JOBS)[];
  readonly shape?: Shape;
  /** By default the routes stand, with their status, before the first scenario. */
  readonly seed?: 'none' | 'without status';
  /** For a scenario that needs a cluster of its own, or would leave the shared one bloated. */
  readonly cluster?: () => Promise<Cluster>;
}

/** Scenarios in which the same processes of all contenders run side by side, with the same routes. */
interface Race {
  readonly scenarios: readonly TrafficScenario[];
  readonly shape: Case;
  readonly routes: number;
  readonly contenders: readonly ContenderName[];
}

/** The others have no such policies. */
const ONLY: Partial<Record<Case, readonly ContenderName[]>> = {
  limits: ['Holdfast', 'Prototype'],
  token: ['Holdfast'],
  session: ['Holdfast'],
};

function* races({ cases, contenders, sizes, throughputSizes }: Options): Generator<Race> {
  const fewest = Math.min(...throughputSizes);
  for (const routes of throughputSizes) {
    const scenarios: Race['scenarios'] =
      routes === fewest ? ['throughput', 'one-host'] : ['throughput'];
    for (const shape of cases)
      yield {
        scenarios,
        shape,
        routes,
        // Two HAProxies with a pool for each of 5,000 hosts would use up the backend's client ports.
        contenders: (ONLY[shape] ?? contenders).filter(
          (name) => name !== 'Prototype' || routes === fewest,
        ),
      };
  }
  yield { scenarios: ['http2'], shape: 'tls', routes: fewest, contenders };
  yield { scenarios: ['connections', 'large-bodies'], shape: 'plain', routes: fewest, contenders };
  yield { scenarios: ['connections'], shape: 'tls', routes: fewest, contenders };
  yield {
    scenarios: ['latency'],
    shape: 'plain',
    routes: Math.max(...sizes),
    contenders: CONTROLLERS,
  };
}

function* stages(options: Options): Generator<Stage> {
  const { kinds, sizes } = options;
  const largest = Math.max(...sizes);
  for (const kind of kinds) {
    for (const contender of CONTROLLERS) {
      for (const routes of sizes.slice(0, -1))
        yield { contender, kind, routes, scenarios: ['new-route'] };
      const scenarios: Stage['scenarios'][number][] = ['cold-start', 'new-route', 'cpu', 'churn'];
      if (contender === 'Holdfast' && kind === kinds[0])
        scenarios.push('new-proxy', 'at-rest', 'fan-out', 'failover', 'soak');
      if (contender === 'Holdfast' && kind === 'HTTPRoute') scenarios.push('policy');
      yield { contender, kind, routes: largest, scenarios };
    }
  }
  for (const contender of CONTROLLERS) {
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
  yield { contender, kind: 'Ingress', routes: largest, scenarios: ['large-ingress'], seed: 'none' };
  const gateway = { contender, kind: 'HTTPRoute' } as const;
  yield { ...gateway, routes: options.statusRoutes, scenarios: ['status'], seed: 'without status' };
  const withoutRouteCrd = (): Promise<Cluster> =>
    startCluster({ kinds: ['GatewayClass', 'Gateway'] });
  yield { ...gateway, routes: 0, scenarios: ['crd'], seed: 'none', cluster: withoutRouteCrd };
  yield { ...gateway, routes: largest, scenarios: ['webhook'], cluster: startCluster };
  for (const scenario of ['tracing', 'access-log'] as const)
    yield {
      contender,
      kind: 'Ingress',
      routes: 1000,
      scenarios: [scenario],
      cluster: startCluster,
    };
  yield {
    ...gateway,
    routes: options.listenerSets,
    scenarios: ['listener-sets'],
    seed: 'none',
    cluster: startCluster,
  };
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
    const contests = [...races(this.options)];
    const subjects = [
      ...contests.flatMap((each) => this.#raceSubjects(each)),
      ...sharing.flatMap((stage) => this.#stageSubjects(stage)),
    ];
    await this.recorder.attempt(subjects, async () => {
      const cluster = await startCluster();
      for (const each of contests) await this.#runRace(each, cluster);
      for (const stage of sharing) await this.#runStage(stage, () => Promise.resolve(cluster));
    });
    for (const stage of all) if (stage.cluster) await this.#runStage(stage, stage.cluster);
    await this.#runUdp();
    await this.#runChecks();
  }

  /** Those of the scenarios that were asked for. */
  #subjects<S extends Scenario>(
    scenarios: readonly S[],
    contenders: readonly ContenderName[],
    kind: RouteKind,
    routes: number,
  ): (Subject & { scenario: S; kind: RouteKind })[] {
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

  #raceSubjects(race: Race): (Subject & { scenario: TrafficScenario })[] {
    const { scenarios, shape, routes, contenders } = race;
    return this.#subjects(scenarios, contenders, kindOf(shape), routes).map((subject) =>
      subject.scenario === 'latency' ? subject : { ...subject, case: shape },
    );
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

  async #runRace(race: Race, cluster: Cluster): Promise<void> {
    const subjects = this.#raceSubjects(race);
    await this.recorder.attempt(subjects, async () => {
      const site = await Site.open(cluster, holdfast, kindOf(race.shape), race.shape);
      site.leaveNoTrace();
      await site.seed(race.routes);
      const contenders = new Set(subjects.map(({ contender }) => contender));
      const proxies = await startContenders(site, [...contenders]);
      for (const scenario of new Set(subjects.map((subject) => subject.scenario))) {
        const valuesOf = await measureTraffic(scenario, site, proxies, this.options);
        for (const subject of subjects.filter((each) => each.scenario === scenario))
          await this.recorder.record(subject, { values: valuesOf(subject.contender) });
      }
    });
  }

  async #runUdp(): Promise<void> {
    const { options, recorder } = this;
    if (!options.scenarios.has('udp')) return;
    const contenders = CONTROLLERS.filter((name) => options.contenders.includes(name));
    const subjectOf = (contender: ControllerName): Subject => ({
      scenario: 'udp',
      contender,
      kind: 'UDPRoute',
      routes: 1,
    });
    await recorder.attempt(contenders.map(subjectOf), async () => {
      for (const [contender, values] of await udp(contenders, options))
        await recorder.record(subjectOf(contender), { values });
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
