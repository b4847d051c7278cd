import * as env from '../../src/index.ts';

export const HTTP = { name: 'http', protocol: 'HTTP', port: 80 };

export const to = (name: string, more: object = {}) => ({ name, port: 80, ...more });
export const prefix = (value: string) => ({ path: { type: 'PathPrefix', value } });

export const gateway = (listeners: object[], spec: object = {}) =>
  env.object('Gateway', 'edge', { spec: { gatewayClassName: env.CLASS_NAME, listeners, ...spec } });

/** A route of the Gateway `edge`, by default for the host `<name>.test`. */
export function route(name: string, rules: object[], spec: object = {}, kind = 'HTTPRoute') {
  const parentRefs = [{ name: 'edge', namespace: 'default' }];
  const hostnames = ['TCPRoute', 'UDPRoute'].includes(kind)
    ? undefined
    : [`${name.replace(/.*\//, '')}.test`];
  return env.object(kind, name, { spec: { parentRefs, hostnames, rules, ...spec } });
}

export interface Edge extends env.Stack {
  /** Echo backends behind Services of the same names. */
  readonly backends: Record<'a' | 'b' | 'c', env.Backend>;
  status(ref: env.ObjectRef): Promise<env.GatewayApiStatus>;
  /** Waits for conditions of a route towards its first parent, or of any other object. */
  reports(ref: env.ObjectRef, conditions: Record<string, string>): Promise<void>;
}

/** The whole product, with a proxy for the Gateway `edge`. Filled in before the file's tests. */
export function useEdge(
  first: env.KubeObject,
  ports = [80],
  channel: 'standard' | 'experimental' = 'standard',
) {
  const edge = {} as Edge;
  env.useCleanUp();
  beforeAll(async () => {
    const stack = await env.startStack({
      gatewayApi: { channel },
      fleets: { 'gateway/default/edge': { ports } },
    });
    const backends = {
      a: await env.startBackend('a'),
      b: await env.startBackend('b'),
      c: await env.startBackend('c'),
    };
    const status: Edge['status'] = async (ref) =>
      (await stack.api.get<{ status: env.GatewayApiStatus }>(ref)).status;
    const reports: Edge['reports'] = (ref, conditions) =>
      env.eventually(async () => {
        const own = await status(ref);
        expect(env.conditionsOf((own.parents ?? own.ancestors)?.[0] ?? own)).toMatchObject(
          conditions,
        );
      });
    Object.assign(edge, stack, { backends, status, reports });
    await stack.api.apply(
      ...Object.values(backends).map((each) => env.serviceFor(each.name, each)),
      first,
    );
    await stack.proxy.until('/readyz');
  });
  return edge;
}

/** How often each answer came. */
export async function tally(times: number, ask: () => Promise<string | number>) {
  const counts: Record<string, number> = {};
  for (let turn = 0; turn < times; turn++) {
    const answer = await ask();
    counts[answer] = (counts[answer] ?? 0) + 1;
  }
  return counts;
}

/** Within six standard deviations, which chance misses twice in a billion runs. */
export function expectShare(count: number | undefined, of: number, share: number) {
  expect(Math.abs((count ?? 0) - of * share)).toBeLessThan(6 * Math.sqrt(of * share * (1 - share)));
}
