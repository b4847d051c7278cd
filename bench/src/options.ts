import { parseArgs } from 'node:util';

export const KINDS = ['Ingress', 'HTTPRoute'] as const;
export type RouteKind = (typeof KINDS)[number];

export const CONTENDERS = ['Holdfast', 'Prototype', 'nginx', 'Traefik'] as const;
export type ContenderName = (typeof CONTENDERS)[number];

/** The contenders that read Kubernetes objects. The others take part only where traffic is measured. */
export const CONTROLLERS = ['Holdfast', 'Traefik'] as const;
export type ControllerName = (typeof CONTROLLERS)[number];

/** What the routes do in the `throughput` and `one-host` scenarios. */
export const CASES = [
  'plain',
  'adopted',
  'tls',
  'rewrite',
  'headers',
  'weights',
  'limits',
  'token',
  'session',
] as const;
export type Case = (typeof CASES)[number];

const GROUPS = {
  traffic: ['throughput', 'one-host', 'http2', 'connections', 'large-bodies', 'latency', 'udp'],
  changes: ['new-route', 'churn', 'cpu', 'cold-start', 'new-proxy', 'policy'],
  scale: ['growth', 'tenfold', 'certificates', 'large-ingress', 'listener-sets'],
  operations: [
    'fan-out',
    'failover',
    'at-rest',
    'status',
    'crd',
    'check',
    'webhook',
    'tracing',
    'access-log',
  ],
} as const;

/** `soak` takes as long as all the others together, so it runs only when named. */
export const SCENARIOS = [...Object.values(GROUPS).flat(), 'soak'] as const;
export type Scenario = (typeof SCENARIOS)[number];

export interface Options {
  readonly scenarios: ReadonlySet<Scenario>;
  readonly contenders: readonly ContenderName[];
  readonly kinds: readonly RouteKind[];
  /** Numbers of routes, ascending. */
  readonly sizes: readonly number[];
  readonly throughputSizes: readonly number[];
  readonly cases: readonly Case[];
  readonly samples: number;
  readonly rounds: number;
  readonly seconds: number;
  readonly statusRoutes: number;
  readonly certificates: number;
  readonly listenerSets: number;
  readonly proxies: number;
  readonly soakMinutes: number;
  readonly save: boolean;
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

function scenariosNamed(words: readonly string[]): Scenario[] {
  const meanings = new Map<string, readonly Scenario[]>([
    ...Object.entries(GROUPS),
    ...SCENARIOS.map((scenario) => [scenario, [scenario]] as const),
    ['report', []],
  ]);
  return words.flatMap((word) => meanings.get(among([...meanings.keys()], 'scenario', word)) ?? []);
}

export function readOptions(args: string[]): Options {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      contenders: { type: 'string', default: CONTENDERS.join() },
      kinds: { type: 'string', default: KINDS.join() },
      routes: { type: 'string' },
      cases: { type: 'string', default: CASES.join() },
      samples: { type: 'string', default: '200' },
      rounds: { type: 'string', default: '5' },
      seconds: { type: 'string', default: '3' },
      'status-routes': { type: 'string', default: '1000' },
      certificates: { type: 'string', default: '2000' },
      'listener-sets': { type: 'string', default: '2500' },
      proxies: { type: 'string', default: '20' },
      'soak-minutes': { type: 'string', default: '60' },
      save: { type: 'boolean', default: false },
    },
  });
  const sizes = values.routes
    ?.split(',')
    .map((text) => count('routes', text))
    .sort((a, b) => a - b);
  return {
    scenarios: new Set(scenariosNamed(positionals.length > 0 ? positionals : Object.keys(GROUPS))),
    contenders: [...new Set(values.contenders.split(','))].map((word) =>
      among(CONTENDERS, 'contender', word),
    ),
    kinds: values.kinds.split(',').map((word) => among(KINDS, 'kind', word)),
    sizes: sizes ?? [100, 5000],
    throughputSizes: sizes ?? [1000, 5000],
    cases: values.cases.split(',').map((word) => among(CASES, 'case', word)),
    samples: count('samples', values.samples),
    rounds: count('rounds', values.rounds),
    seconds: count('seconds', values.seconds),
    statusRoutes: count('status-routes', values['status-routes']),
    certificates: count('certificates', values.certificates),
    listenerSets: count('listener-sets', values['listener-sets']),
    proxies: count('proxies', values.proxies),
    soakMinutes: count('soak-minutes', values['soak-minutes']),
    save: values.save,
  };
}
