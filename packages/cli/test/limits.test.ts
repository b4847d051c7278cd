// At each limit of the proxy, `check` says what a real proxy then does with the same files.
import { readEntry } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { takeSurvey } from '../src/survey/index.ts';
import { documents, folderWith, holdfastJson, says, startHoldfast } from './command.ts';

env.useCleanUp();

const bcrypt = (cost: number) => `$2y$${cost}$${'a'.repeat(53)}`;
const shaCrypt = (rounds: number) => `$5$rounds=${rounds}$salt$${'a'.repeat(43)}`;

function annotated(name: string, given: Record<string, string>, path = '/') {
  const rule = { host: `${name}.test`, service: 'web', path };
  const options = { annotations: env.nginxAnnotations(given) };
  return env.ingress(name, { ...rule, pathType: 'ImplementationSpecific' }, options);
}

const guarded = (name: string, hash: string) => [
  env.secret(name, { auth: `# staff\nann:{PLAIN}open\n\nbob:${hash}\n` }),
  annotated(name, { 'auth-type': 'basic', 'auth-secret': name }),
];

/** The objects of a host, the severity of what `check` finds in them, and the proxy's answer. */
const CASES: Record<string, [object[], string | undefined, number]> = {
  cost14: [guarded('cost14', bcrypt(14)), undefined, 200],
  cost15: [guarded('cost15', bcrypt(15)), 'error', 503],
  rounds: [guarded('rounds', shaCrypt(1_000_000)), undefined, 200],
  'more-rounds': [guarded('more-rounds', shaCrypt(1_000_001)), 'error', 503],
  truncated: [guarded('truncated', bcrypt(10).slice(0, -1)), 'warning', 200],
  yescrypt: [guarded('yescrypt', '$y$j9T$salt$hash'), 'warning', 200],
  // A space is matched as %20, which puts this range out of order.
  range: [[annotated('range', { 'use-regex': 'true' }, '/a[ -#]?')], 'error', 503],
};

const survey = (folder: string) =>
  takeSurvey(
    {
      filename: [folder],
      instance: 'holdfast',
      managerNamespace: 'holdfast',
      watchNamespace: [],
      reserveHost: [],
      adoptNginxConfig: { namespace: '', name: '' },
    },
    new AbortController().signal,
  );

test('check finds an error in exactly the Ingresses that the proxy does not serve', async () => {
  const web = env.serviceFor('web', await env.startBackend('web'));
  const objects = Object.values(CASES).flatMap(([own]) => own);
  const folder = folderWith({ 'in.yaml': documents(web, objects) });
  const port = await env.freePort();
  const portMap = `--port-map=80=${port},443=${await env.freePort()}`;
  const serve = startHoldfast(['serve', '-f', folder, '--threads=1', portMap]);
  const { code, problems } = await holdfastJson(['check', '-f', folder]);
  await says(serve, 'Serving');

  const headers = { authorization: `Basic ${btoa('ann:open')}` };
  const seen = Object.keys(CASES).map(async (name) => [
    name,
    problems.find(({ object }) => object.name === name)?.severity,
    (await env.request({ port, host: `${name}.test`, path: '/a', headers })).status,
  ]);
  expect(await Promise.all(seen)).toEqual(
    Object.entries(CASES).map(([name, [, ...expected]]) => [name, ...expected]),
  );
  expect(code).toBe(1);
  expect(problems.find(({ object }) => object.name === 'cost15')).toMatchObject({
    field: expect.stringContaining('auth-secret'),
    message: expect.stringContaining('Secret "default/cost15": the hash on line 4'),
    fix: expect.stringContaining('at most 14'),
  });
  expect(JSON.stringify(problems)).not.toMatch(/aaaa|bob/);
});

test('a rule on more hosts and listeners than one entry holds is served on all of them', async () => {
  const listeners = Array.from({ length: 64 }, (_, n) => ({
    name: `http-${n}`,
    protocol: 'HTTP',
    port: 1000 + n,
  }));
  const sets = [1, 2, 3, 4, 5].map((n) =>
    env.object('ListenerSet', `set-${n}`, {
      spec: {
        parentRef: { name: 'edge' },
        listeners: listeners.map((each) => ({ ...each, port: each.port + 100 * n })),
      },
    }),
  );
  const allowedListeners = { namespaces: { from: 'Same' } };
  const spec = {
    parentRefs: sets.map(({ metadata: { name } }) => ({ kind: 'ListenerSet', name })),
    hostnames: Array.from({ length: 16 }, (_, n) => `${n}.test`),
    rules: [{ backendRefs: [{ name: 'web', port: 80 }] }],
  };
  const files = documents(
    env.object('Gateway', 'edge', {
      spec: { gatewayClassName: 'holdfast', listeners, allowedListeners },
    }),
    [...sets, env.service('web'), env.object('HTTPRoute', 'shop', { spec })],
  );
  const { translator, findings } = await survey(folderWith({ 'in.yaml': files }));
  const { config } = translator.fleet('gateway/default/edge');
  expect(findings).toEqual([]);
  expect(config.snapshot().flatMap((change) => readEntry(change).refusal ?? [])).toEqual([]);
  expect([...config.table('routes').values()].flatMap(({ hosts }) => hosts)).toHaveLength(5120);
});
