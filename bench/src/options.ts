import { parseArgs } from 'node:util';

export const KINDS = ['Ingress', 'HTTPRoute'] as const;
export type RouteKind = (typeof KINDS)[number];

export const SCENARIOS = [
  'growth',
  'new-route',
  'cpu',
  'memory',
  'cold-start',
  'status',
  'failover',
  'crd',
  'check',
] as const;
export type Scenario = (typeof SCENARIOS)[number];

export interface Options {
  readonly scenarios: ReadonlySet<Scenario>;
  readonly kinds: readonly RouteKind[];
  /** Numbers of routes, ascending. */
  readonly sizes: readonly number[];
  readonly samples: number;
  readonly statusRoutes: number;
}

function among<T extends string>(choices: readonly T[], what: string, word: string): T {
  const choice = choices.find((candidate) => candidate === word);
  if (choice === undefined)
    throw new Error(`Unknown ${what} "${word}". Use: ${choices.join(', ')}.`);
  return choice;
}

function count(flag: string, text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= 100_000) return Number(text);
  throw new Error(`--${flag}: "${text}" is not a whole number from 1 to 100000.`);
}

export function readOptions(args: string[]): Options {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      kinds: { type: 'string', default: KINDS.join() },
      routes: { type: 'string', default: '100,5000' },
      samples: { type: 'string', default: '200' },
      'status-routes': { type: 'string', default: '1000' },
    },
  });
  const named = positionals.map((word) => among(SCENARIOS, 'scenario', word));
  const sizes = values.routes.split(',').map((text) => count('routes', text));
  return {
    scenarios: new Set(named.length > 0 ? named : SCENARIOS),
    kinds: values.kinds.split(',').map((word) => among(KINDS, 'kind', word)),
    sizes: sizes.sort((a, b) => a - b),
    samples: count('samples', values.samples),
    statusRoutes: count('status-routes', values['status-routes']),
  };
}
