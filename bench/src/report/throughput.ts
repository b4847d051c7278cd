// The rows of the throughput table and chart, and their targets.
import { CASES, type Case } from '../options.ts';
import type { Result } from '../results.ts';

/** Targets apply at this size only, with the load that asks for 100 of its hosts. */
const TARGET_ROUTES = 1000;

const MEASURES: Record<Case, { label: string; target: number }> = {
  plain: { label: 'Host and path', target: 0.68 },
  adopted: { label: 'Adopted class, no annotations', target: 0.6 },
  tls: { label: 'Adopted, TLS, HSTS, allow-list', target: 0.6 },
  rewrite: { label: 'Adopted, TLS, HSTS, regex rewrite', target: 0.4 },
  headers: { label: 'Header match and change', target: 0.6 },
  weights: { label: 'Two weighted backends', target: 0.6 },
  limits: { label: 'Addresses and a rate limit', target: 0.55 },
  token: { label: 'A token that has been seen', target: 0.4 },
  session: { label: 'A session that has been seen', target: 0.4 },
};

/** For the labels of each scenario's rows. */
const SUFFIXES = {
  'one-host': '',
  throughput: '',
  http2: ', HTTP/2',
  connections: ', a connection each',
  'large-bodies': ', 1 MiB bodies',
};

/** One case among one number of routes. */
export interface ThroughputRow {
  readonly label: string;
  readonly routes: number;
  /** How many of them the load asked for. */
  readonly hosts: number | undefined;
  /** The least share that Holdfast should reach. */
  readonly target: number | undefined;
  /** One for each contender that was measured. */
  readonly results: readonly Result[];
}

export function throughputRows(all: readonly Result[]): ThroughputRow[] {
  const sizes = [...new Set(all.map(({ routes }) => routes))].sort((a, b) => a - b);
  return Object.entries(SUFFIXES).flatMap(([scenario, suffix]) =>
    sizes.flatMap((routes) =>
      CASES.flatMap((name) => {
        const results = all.filter(
          (result) =>
            result.scenario === scenario && result.routes === routes && result.case === name,
        );
        if (results.length === 0) return [];
        const { label, target } = MEASURES[name];
        const judged = scenario === 'throughput' && routes === TARGET_ROUTES;
        return {
          label: label + suffix,
          routes,
          hosts: results.find(({ values }) => values)?.values?.hosts,
          target: judged ? target : undefined,
          results,
        };
      }),
    ),
  );
}
