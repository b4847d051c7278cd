// `holdfast wait` and `Programmed` say "live" only on the word of the proxies.
import { once } from 'node:events';
import { createServer } from 'node:net';
import * as env from '../../src/index.ts';
import { startProvisioning } from '../provisioning/fixture.ts';
import { withOldProtocol } from './old-protocol.ts';

const BACKENDS = [{ name: 'web', port: 80 }];
const listener = (name, protocol, port) => ({ name, protocol, port });
const route = (name, gateway) =>
  env.httpRoute(name, { gateway, host: `${name}.test`, service: 'web' });
/** On a port that is taken. Each hostname is an entry of its own, which the proxy refuses. */
const refusedRoute = (name, gateway, hosts = 1) =>
  env.object('TLSRoute', name, {
    spec: {
      parentRefs: [{ name: gateway }],
      hostnames: [...Array(hosts).keys()].map((n) => `${name}-${n}.test`),
      rules: [{ backendRefs: BACKENDS }],
    },
  });
const LISTENERS = [
  listener('http', 'HTTP', 80),
  { ...listener('taken', 'TLS', 443), tls: { mode: 'Passthrough' } },
];

/** Resolves with a function that frees the ports again. */
async function take(...ports) {
  const servers = ports.map((port) => createServer().listen(port));
  const free = () => servers.forEach((server) => server.close());
  env.onCleanUp(free);
  await Promise.all(servers.map((server) => once(server, 'listening')));
  return free;
}

let api, link, manager, madeFor, runPod, edge, old, oldRelay, lost, leaving;

const waitCommand = (target) => [
  'wait',
  target,
  `--kubeconfig=${link.kubeconfig()}`,
  `--manager=127.0.0.1:${manager.healthPort}`,
  '--poll-interval=100ms',
  '--timeout=60s',
];
const wait = (target) => env.runHoldfast(waitCommand(target));
/** Starts a wait, and resolves with it once it has given these words as its reason to go on. */
async function keepsWaiting(target, words) {
  const holdfast = env.inRepository('dist/holdfast.js');
  const child = new env.Child('wait', [process.execPath, holdfast, ...waitCommand(target)]);
  await env.eventually(() => !child.running || child.log.includes(words));
  expect({ running: child.running, log: child.log }).toEqual({
    running: true,
    log: expect.stringContaining(words),
  });
  return child;
}
const fails = (words) => ({ code: 1, output: expect.stringContaining(words) });
const programmed = (name, expected) =>
  env.eventually(async () => {
    const { status } = await api.get(`Gateway/${name}`);
    const statusOf = ({ conditions }) =>
      conditions.find(({ type }) => type === 'Programmed').status;
    expect([status, ...status.listeners].map(statusOf)).toEqual(expected);
  });

beforeAll(async () => {
  [edge, old, lost, leaving] = await Promise.all([
    env.startProxy({ ports: [80, 81, 443, 5432] }),
    env.startProxy(),
    env.startProxy(),
    env.startProxy({ args: ['--drain-timeout=10m'] }),
  ]);
  oldRelay = await withOldProtocol(old);
  ({ api, link, manager, madeFor, runPod } = await startProvisioning(
    `--proxy=gateway/default/edge=${edge.admin}`,
    `--proxy=gateway/default/old=${oldRelay.admin}`,
    `--proxy=gateway/default/lost=${lost.admin}`,
    `--proxy=gateway/default/leaving=${leaving.admin}`,
  ));
  await env.installGatewayApi(api, { channel: 'experimental', kinds: ['TLSRoute', 'TCPRoute'] });
  const backend = await env.startBackend('web');
  await take(edge.port(443), old.port(443));
  await api.apply(env.serviceFor('web', backend), env.gateway('lost'), env.gateway('leaving'));
  await api.apply(env.gateway('edge', LISTENERS), env.gateway('old', LISTENERS));
  await programmed('lost', ['True', 'True']);
  await api.apply(route('last', 'leaving'));
  await leaving.serves('last.test', 'web');
  await env.openWebSocket(leaving.target('last.test'));
  // Tests near the end look at what comes of these two, once the others have used up the grace.
  leaving.signal('SIGTERM');
  await lost.stop();
});
env.useCleanUp();

test('a refused route fails while its proxy is never quite in sync', async () => {
  // Each push is overtaken by a change before it is answered, as under steady churn.
  let changes = 0;
  const churn = route('churn', 'old');
  await api.apply(churn);
  oldRelay.afterPush = async () => {
    const { metadata } = await api.patch(churn, { spec: { hostnames: [`c${changes++}.test`] } });
    await env.eventually(async () => {
      const { status } = await api.get(churn);
      return status.parents[0].conditions[0].observedGeneration >= metadata.generation;
    });
  };
  await api.apply(refusedRoute('busy', 'old'));
  try {
    const refused = fails('cannot serve 443/');
    expect(await Promise.all([wait('tlsroute/busy'), wait('gateway/old')])).toMatchObject([
      refused,
      refused,
    ]);
    expect((await wait('httproute/churn')).code).toBe(0);
  } finally {
    oldRelay.afterPush = undefined;
  }
});

test('a refused route fails behind over 100 other refusals, and a sound one is live', async () => {
  await api.apply([...Array(7).keys()].map((n) => refusedRoute(`many-${n}`, 'edge', 16)));
  await api.apply(refusedRoute('z-last', 'edge'), route('sound', 'edge'));
  const [last, sound] = await Promise.all([wait('tlsroute/z-last'), wait('httproute/sound')]);
  expect(last).toMatchObject(fails('cannot serve 443/z-last'));
  expect(sound.code).toBe(0);
});

test("a 0.1 proxy's list of 100 refusals proves nothing of the other routes", async () => {
  await api.apply([...Array(7).keys()].map((n) => refusedRoute(`old-${n}`, 'old', 16)));
  await api.apply(refusedRoute('z-old', 'old'));
  expect(await wait('tlsroute/z-old')).toMatchObject(fails('cannot tell'));
});

test('a listener whose port is taken is not Programmed, and only its own routes fail', async () => {
  const free = await take(edge.port(81), edge.port(5432));
  const on = (kind, name, sectionName) =>
    env.object(kind, name, {
      spec: { parentRefs: [{ name: 'edge', sectionName }], rules: [{ backendRefs: BACKENDS }] },
    });
  await api.apply(
    env.gateway('edge', [
      listener('http', 'HTTP', 80),
      listener('taken', 'HTTP', 81),
      listener('db', 'TCP', 5432),
    ]),
    on('HTTPRoute', 'beside', 'http'),
    on('HTTPRoute', 'behind', 'taken'),
    on('TCPRoute', 'db', 'db'),
  );
  const results = await Promise.all(
    ['httproute/beside', 'httproute/behind', 'tcproute/db'].map((target) => wait(target)),
  );
  expect(results).toMatchObject([{ code: 0 }, fails('81/'), fails('5432/')]);
  await programmed('edge', ['False', 'True', 'False', 'False']);
  const [, , ...cluster] = waitCommand('').slice(0, 4);
  expect(await env.runHoldfast(['status', '--strict', ...cluster])).toMatchObject(
    fails('cannot serve all of its config'),
  );

  free();
  await programmed('edge', ['True', 'True', 'True', 'True']);
});

test('a route is not live while its listener is not valid', async () => {
  const tls = { certificateRefs: [{ name: 'unissued' }] };
  const on = (kind, sectionName) =>
    env.object(kind, sectionName, {
      spec: { parentRefs: [{ name: 'invalid', sectionName }], rules: [{ backendRefs: BACKENDS }] },
    });
  await api.apply(
    env.gateway('invalid', [
      listener('http', 'HTTP', 80),
      { ...listener('secure', 'HTTPS', 443), tls },
      listener('web', 'HTTP', 81),
      listener('raw', 'TCP', 81),
    ]),
    on('HTTPRoute', 'secure'),
    on('HTTPRoute', 'web'),
    on('TCPRoute', 'raw'),
  );
  const targets = ['httproute/secure', 'httproute/web', 'tcproute/raw'];
  const results = await Promise.all(targets.map((target) => wait(target)));
  expect(results).toMatchObject(
    ['secure', 'web', 'raw'].map((name) => fails(`${name} is not valid`)),
  );
});

test('a stream route is not live behind an older one, nor on only one of its listeners', async () => {
  const on = (name, ...sections) =>
    env.object('TCPRoute', name, {
      spec: {
        parentRefs: sections.map((sectionName) => ({ name: 'streams', sectionName })),
        rules: [{ backendRefs: BACKENDS }],
      },
    });
  await api.apply(
    env.gateway('streams', [
      listener('good', 'TCP', 5432),
      listener('web', 'HTTP', 81),
      listener('clashing', 'TCP', 81),
    ]),
    on('both', 'good', 'clashing'),
  );
  await api.apply(on('younger', 'good'));
  expect(await Promise.all([wait('tcproute/both'), wait('tcproute/younger')])).toMatchObject([
    fails('clashing is not valid'),
    fails('an older route'),
  ]);
});

test('a listener whose port leads to another needs no endpoint of its own', async () => {
  const parametersRef = { group: 'holdfast.dev', kind: 'FleetConfig', name: 'mapped' };
  const gateway = env.gateway('mapped', [
    listener('http', 'HTTP', 80),
    listener('other', 'HTTP', 443),
  ]);
  await api.apply(
    env.object('FleetConfig', 'mapped', {
      spec: { service: { ports: [{ port: 443, targetPort: 80 }] } },
    }),
    { ...gateway, spec: { ...gateway.spec, infrastructure: { parametersRef } } },
  );
  const { address } = await runPod('mapped');
  const { name } = (await madeFor('mapped', 'Service')).metadata;
  await api.apply(env.endpointSlice(name, { address, port: 80 }));
  expect(await wait('gateway/mapped')).toMatchObject({ code: 0 });
});

test('a proxy that has frozen since it acknowledged a route does not count', async () => {
  edge.signal('SIGSTOP');
  try {
    await keepsWaiting('httproute/sound', 'live on 0 of 1');
  } finally {
    edge.signal('SIGCONT');
  }
});

test("a new fleet, and a route on it, are live only once the fleet's Service has an endpoint", async () => {
  await api.apply(env.gateway('new'), route('first', 'new'));
  const { agent, address } = await runPod('new');
  await agent.serves('first.test', 'web');
  const { name } = (await madeFor('new', 'Service')).metadata;
  const slice = (ready) => env.endpointSlice(name, { address, port: 80, conditions: { ready } });

  await api.apply(slice(false));
  const waits = await Promise.all(
    ['gateway/new', 'httproute/first'].map((target) =>
      keepsWaiting(target, `a ready endpoint of Service default/${name}`),
    ),
  );
  await api.apply(slice(true));
  expect(await Promise.all(waits.map(({ exited }) => exited))).toEqual([0, 0]);
});

test('a Gateway whose proxies are all gone is no longer Programmed', async () => {
  await programmed('lost', ['False', 'False']);
});

test('a proxy that is draining does not make its Gateway Programmed, or its routes live', async () => {
  await programmed('leaving', ['False', 'False']);
  await keepsWaiting('httproute/last', 'a proxy that is not draining');
  expect(leaving.running).toBe(true);
});

test('nothing is live while the leader cannot see changes to endpoints', async () => {
  const heal = link.answer(500, 'endpointslices');
  link.closeWatches('endpointslices');
  await env.eventually(() =>
    manager.metric('holdfast_kind_stale_seconds', { kind: 'EndpointSlice' }),
  );
  await keepsWaiting('httproute/sound', 'EndpointSlice');
  heal();
});
