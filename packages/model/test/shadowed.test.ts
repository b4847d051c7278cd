import * as env from '@holdfast/envtest';
import { checkReport } from '../src/index.ts';
import { ENDPOINT, surveyOf } from './surveys.ts';

type Objects = Parameters<typeof surveyOf>[0];

const BASE = [
  env.ingressClass(),
  env.gatewayClass(),
  env.serviceFor('web', ENDPOINT),
  env.gateway('edge', [
    { name: 'http', protocol: 'HTTP', port: 80 },
    { name: 'alt', protocol: 'HTTP', port: 8080 },
  ]),
  env.gateway('inner'),
];
const backendRefs = [{ name: 'web', port: 80 }];
const metadataOf = (name: string) => ({
  creationTimestamp: `${name.startsWith('old') ? 2020 : 2025}-01-01T00:00:00Z`,
});

const route = (name: string, spec: object = {}, kind = 'HTTPRoute') =>
  env.object(kind, name, {
    metadata: metadataOf(name),
    spec: {
      parentRefs: [{ name: 'edge' }],
      hostnames: ['shop.test'],
      rules: [{ backendRefs }],
      ...spec,
    },
  });
const matching = (...matches: object[]) => ({ rules: [{ matches, backendRefs }] });
const under = (value: string) => ({ path: { type: 'PathPrefix', value } });
const headers = (...names: string[]) => ({ headers: names.map((name) => ({ name, value: 'x' })) });
const hosts = (count: number) => Array.from({ length: count }, (_, n) => `h${n}.test`);

function ingress(name: string, pathType: string) {
  const object = env.ingress(name, { host: 'shop.test', path: '/a', pathType, service: 'web' });
  return { ...object, metadata: { ...object.metadata, ...metadataOf(name) } };
}

const problemsOf = (objects: Objects) => checkReport(surveyOf([...BASE, ...objects])).problems;
const told = (objects: Objects) =>
  problemsOf(objects).map(({ reason, object, field }) => `${reason} ${object.name} ${field}`);

test('the newer of two equal routes gets a warning that names the winner', () => {
  expect(problemsOf([route('new'), route('old')])).toEqual([
    {
      object: { kind: 'HTTPRoute', namespace: 'default', name: 'new' },
      severity: 'warning',
      reason: 'RuleShadowed',
      subject: { object: { kind: 'HTTPRoute', namespace: 'default', name: 'old' } },
      field: 'spec.rules[0]',
      message: expect.stringContaining('HTTPRoute default/old spec.rules[0]'),
      fix: expect.stringContaining('Remove this rule'),
    },
  ]);
});

test.each<[string, Objects, string]>([
  [
    'a GRPCRoute',
    ['old', 'new'].map((name) =>
      route(name, matching({ method: { service: 'a.B' } }), 'GRPCRoute'),
    ),
    'spec.rules[0]',
  ],
  [
    'the same match in other words',
    [
      route('old', matching({ ...under('/a/'), ...headers('A', 'b') })),
      route('new', matching({ ...under('/a'), ...headers('b', 'a') })),
    ],
    'spec.rules[0]',
  ],
  [
    'a rule whose matches go to different routes',
    [
      route('old-a', matching(under('/a'))),
      route('old-b', matching(under('/b'))),
      route('new', matching(under('/a'), under('/b'))),
    ],
    'spec.rules[0]',
  ],
  [
    'a rule that repeats an earlier one',
    [route('new', { rules: [{ backendRefs }, { backendRefs }] })],
    'spec.rules[1]',
  ],
  [
    'a rule whose hosts are in a shared list',
    [
      route('old', { hostnames: hosts(8) }),
      route('new', {
        hostnames: hosts(6),
        rules: [{ matches: [under('/a')], backendRefs }, { backendRefs }],
      }),
    ],
    'spec.rules[1]',
  ],
  [
    'a Prefix path behind an older ImplementationSpecific one',
    [ingress('old', 'ImplementationSpecific'), ingress('new', 'Prefix')],
    'spec.rules[0].http.paths[0]',
  ],
])('it warns of %s', (_, objects, field) => {
  expect(told(objects)).toEqual([`RuleShadowed new ${field}`]);
});

test.each<[string, Objects]>([
  ['host', [route('old'), route('new', { hostnames: ['shop.test', 'blog.test'] })]],
  ['match', [route('old'), route('new', matching(under('/'), under('/a')))]],
  ['header', [route('old'), route('new', matching(headers('a')))]],
  ['method', [route('old'), route('new', matching({ method: 'GET' }))]],
  ['listener', [route('old', { parentRefs: [{ name: 'edge', port: 80 }] }), route('new')]],
  ['Gateway', [route('old'), route('new', { parentRefs: [{ name: 'edge' }, { name: 'inner' }] })]],
  ['wildcard', [route('old'), route('new', { hostnames: ['*.test'] })]],
  ['string prefix', [ingress('old', 'Prefix'), ingress('new', 'ImplementationSpecific')]],
])('a rule that has a %s of its own gets no warning', (_, objects) => {
  expect(told(objects)).toEqual([]);
});

test('an Ingress with a PathConflict is not told twice', () => {
  expect(told([ingress('old', 'Prefix'), ingress('new', 'Prefix')])).toEqual([
    'PathConflict new spec.rules[0].http.paths[0]',
  ]);
});
