import { isDeepStrictEqual } from 'node:util';
import { namespaceOfKey } from '@holdfast/web/api';
import type { UiFlags } from '../commands/subcommand.ts';
import { VERSION } from '../version.ts';
import { uncountedFleets } from './coverage.ts';
import type { InstallationWatch } from './installation.ts';
import { PageError, type Handlers } from './server.ts';
import { Snapshot } from './snapshot.ts';
import type { Source } from './source.ts';
import type { Traffic } from './traffic.ts';
import { wayOf } from './way.ts';

const MAX_PLOTS = 200;

interface Parts {
  readonly source: Source;
  readonly installation: InstallationWatch | undefined;
  readonly traffic: Traffic;
  /** Called whenever a tab that is in sight asks for news. */
  readonly onLook: () => void;
}

/** Every answer comes from what is already known, so none waits for the cluster. */
export function pagesOf(
  { source, installation, traffic, onLook }: Parts,
  flags: UiFlags,
): Handlers {
  // For files, -n only fills in a namespace.
  const namespace = source.origin.type === 'cluster' ? flags.namespace : undefined;
  let last: Snapshot | undefined;

  function latest(): Snapshot | undefined {
    const survey = source.survey();
    const problems = installation?.proxyProblems ?? [];
    if (survey && (last?.survey !== survey || !isDeepStrictEqual(last.proxyProblems, problems)))
      last = new Snapshot(survey, problems, namespace);
    return last;
  }

  /** The one whose revision the tabs were told, so that a busy cluster is not tabled for each page. */
  function known(): Snapshot {
    const snapshot = last ?? latest();
    if (snapshot) return snapshot;
    throw new PageError(503, 'The objects have not been read yet.');
  }

  return {
    state() {
      onLook();
      const snapshot = latest();
      return {
        version: VERSION,
        origin: source.origin,
        intervalMs: flags.pollInterval,
        revision: snapshot?.revision,
        totals: snapshot?.totals(),
        troubles: [...source.troubles(), ...(installation?.troubles ?? [])],
        installation: installation?.current,
        trafficSources: traffic.sources,
      };
    },
    problems() {
      const { problems, notJudged } = known().report;
      return { problems, notJudged };
    },
    migration() {
      const { migration, notJudged } = known().report;
      return { migration, notJudged };
    },
    routes: () => known().routes(),
    route(query) {
      const detail = known().route(query.get('id') ?? '');
      if (detail) return detail;
      throw new PageError(404, 'It has been removed, or has moved within its object.');
    },
    // This one reads the translator, which has moved on since the snapshot.
    explain: (query) => wayOf(source.survey() ?? known().survey, query),
    traffic() {
      const rates = traffic.history.latest();
      const isShown = ([key]: [string, unknown]): boolean =>
        namespace === undefined || (namespaceOfKey(key) ?? namespace) === namespace;
      return {
        rates: rates && Object.fromEntries([...rates].filter(isShown)),
        uncounted: last ? uncountedFleets(last.fleetsByKey, traffic.counts) : [],
        unwell: traffic.unwell,
      };
    },
    plots: (query) => traffic.history.plots(query.getAll('key').slice(0, MAX_PLOTS)),
  };
}
