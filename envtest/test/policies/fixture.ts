import * as env from '../../src/index.ts';
import { route, to } from '../gateway/edge.ts';

export { prefix, route, tally, to } from '../gateway/edge.ts';

/** Requests to this address come from it too; those to the default come from 127.0.0.1. */
export const OFFICE = { address: '10.99.0.1' };
/** Of the password `sesame`. */
export const USERS = 'ann:$apr1$yTKhZrPH$qEIB0Ss16HV8xJWb5zBWy.\n';
export const withHeaders = (headers) => ({ headers });
export const basic = (password = 'sesame') =>
  withHeaders({ authorization: `Basic ${btoa(`ann:${password}`)}` });
export const bearer = (token, more = {}) =>
  withHeaders({ authorization: `Bearer ${token}`, ...more });

const GROUPS = { Ingress: 'networking.k8s.io', Service: '' };
export const target = (kind, name, sectionName?) => ({
  group: GROUPS[kind] ?? 'gateway.networking.k8s.io',
  kind,
  name,
  sectionName,
});

/** By default for the HTTPRoute of the same name. */
export const policy = (name, spec) =>
  env.object('RoutePolicy', name, { spec: { targetRefs: [target('HTTPRoute', name)], ...spec } });
export const backendPolicy = (name, spec) =>
  env.object('BackendPolicy', name, { spec: { targetRefs: [target('Service', name)], ...spec } });
export const plainRoute = (name, service = 'web') => route(name, [{ backendRefs: [to(service)] }]);

const LISTENERS = [
  { name: 'http', protocol: 'HTTP', port: 80 },
  { name: 'https', protocol: 'HTTPS', port: 443, tls: { certificateRefs: [{ name: 'edge' }] } },
  {
    name: 'team',
    protocol: 'HTTP',
    port: 80,
    hostname: '*.team.test',
    allowedRoutes: { namespaces: { from: 'All' } },
  },
];

export async function startWorld() {
  const controlPlane = await env.startControlPlane();
  const { api } = controlPlane;
  await env.installGatewayApi(api, {
    channel: 'experimental',
    kinds: ['GatewayClass', 'Gateway', 'HTTPRoute', 'GRPCRoute', 'ListenerSet', 'ReferenceGrant'],
  });
  await env.installHoldfastCrds(api);
  const web = await env.startBackend('web');
  const gateway = env.gateway('edge', LISTENERS);
  const more = {
    allowedListeners: { namespaces: { from: 'Same' } },
    infrastructure: { parametersRef: { group: 'holdfast.dev', kind: 'FleetConfig', name: 'edge' } },
  };
  await api.apply(
    env.gatewayClass(),
    env.ingressClass(),
    env.serviceFor('web', web),
    env.secret('users', { auth: USERS }),
    env.tlsSecret('edge', env.makeCertificate('*.test')),
    env.object('FleetConfig', 'edge', { spec: {} }),
    { ...gateway, spec: { ...gateway.spec, ...more } },
  );
  const proxies = [await env.startProxy(), await env.startProxy()];
  const ingress = await env.startProxy();
  const kubeconfig = controlPlane.kubeconfig();
  const manager = await env.startManager({
    kubeconfig,
    proxies: { 'gateway/default/edge': proxies, [env.INGRESS_FLEET]: ingress },
  });
  for (const one of [...proxies, ingress]) await one.until('/readyz');
  const [proxy] = proxies;

  const holdfast = (...args) =>
    env.runHoldfast([
      ...args,
      '--kubeconfig',
      kubeconfig,
      ...(args[0] === 'wait' ? [`--manager=127.0.0.1:${manager.healthPort}`] : []),
    ]);
  const conditions = async (ref) => {
    const { status } = await api.get(ref);
    return ((status.parents ?? status.ancestors)?.[0] ?? status).conditions;
  };

  /** Applies objects, and waits until every proxy serves what the manager made of each. */
  async function apply(...objects) {
    await api.apply(...objects);
    const mark = String(performance.now());
    for (const ref of objects.flat().filter(({ kind }) => /Policy$|Route$/.test(kind))) {
      if (!ref.spec.targetRefs && !ref.spec.parentRefs) continue;
      const { generation } = (await api.get(ref)).metadata;
      await env.eventually(
        async () => (await conditions(ref))[0].observedGeneration === generation,
      );
    }
    const filters = [
      {
        type: 'ResponseHeaderModifier',
        responseHeaderModifier: { set: [{ name: 'x-mark', value: mark }] },
      },
    ];
    await api.apply(route('mark', [{ filters, backendRefs: [to('web')] }]));
    for (const one of proxies)
      await env.eventually(async () => (await one.request('mark.test')).headers['x-mark'] === mark);
  }

  return {
    api,
    manager,
    proxy,
    proxies,
    ingress,
    web,
    holdfast,
    conditions,
    apply,
    status: async (url, extras?) => (await proxy.request(url, extras)).status,
    /** A route for `NAME.test`, with a policy. */
    protect: (name, spec, ...others) => apply(...others, policy(name, spec), plainRoute(name)),
    /** Waits for a condition, written as `Status Reason: message`. */
    reports: (ref, type, expected) =>
      env.eventually(async () => {
        const { status, reason, message } = (await conditions(ref)).find(
          (one) => one.type === type,
        );
        expect(`${status} ${reason}: ${message}`).toMatch(expected);
      }),
  };
}

/** Filled in before the first test. */
export const world = {} as Awaited<ReturnType<typeof startWorld>>;

/** Behind the Service `valkey`, with its password in the Secret of that name. */
export async function startValkey() {
  const { address, port } = env.place({});
  const flags = [
    '--bind',
    address,
    '--port',
    String(port),
    '--save',
    '',
    '--requirepass',
    'sesame',
  ];
  const valkey = new env.Child('valkey', ['valkey-server', ...flags]);
  await env.eventually(() => valkey.log.includes('Ready to accept'));
  await world.api.apply(
    env.serviceFor('valkey', { address, port }, { port: 6379 }),
    env.secret('valkey', { password: 'sesame' }),
  );
  env.onCleanUp(() => world.apply(env.object('FleetConfig', 'edge', { spec: {} })));
  return valkey;
}
