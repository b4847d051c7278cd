import * as env from '@holdfast/envtest';
import { parseUrl } from '../src/explain/request.ts';
import { checkReport, explanationOf, isServed } from '../src/index.ts';
import { ENDPOINT, surveyOf } from './surveys.ts';

type Objects = Parameters<typeof surveyOf>[0];

const secured = (name: string, port: number, secret: string) => ({
  name,
  port,
  protocol: 'HTTPS',
  tls: { certificateRefs: [{ name: secret }] },
});
const BASE = [
  env.ingressClass(),
  env.gatewayClass(),
  env.serviceFor('web', ENDPOINT),
  env.tlsSecret('tls', env.makeCertificate('shop.test')),
  env.gateway('edge', [
    { name: 'http', protocol: 'HTTP', port: 80, hostname: '*.test' },
    secured('https', 443, 'tls'),
    secured('broken', 8443, 'gone'),
  ]),
];
const backendRefs = [{ name: 'web', port: 80 }];

const route = (parent: object, spec: object = {}, name = 'shop') =>
  env.object('HTTPRoute', name, {
    spec: { parentRefs: [parent], hostnames: ['shop.test'], rules: [{ backendRefs }], ...spec },
  });
const ingress = (className: string | null) =>
  env.ingress('shop', { host: 'shop.test', service: 'web' }, { className });
const gatewayOf = (gatewayClassName: string) =>
  env.object('Gateway', 'other', { spec: { gatewayClassName, listeners: [] } });

function explain(objects: Objects, url = 'shop.test/cart', options = {}) {
  const request = { ...parseUrl(url)!, method: 'GET', headers: [] };
  return explanationOf(surveyOf([...BASE, ...objects], options), request);
}

test.each<[string, Objects, object[]]>([
  ['a mistyped class', [ingress('holdfsat')], [{ reason: 'ClassNotFound', nearest: 'holdfast' }]],
  ['no class and no default', [ingress(null)], [{ reason: 'ClassNotFound' }]],
  [
    "another controller's class",
    [
      ingress('nginx'),
      env.object('IngressClass', 'nginx', { spec: { controller: 'k8s.io/ingress-nginx' } }),
    ],
    [
      {
        reason: 'OtherController',
        subject: { object: { name: 'nginx' } },
        fix: expect.stringContaining('--adopt-nginx-class nginx'),
      },
    ],
  ],
  [
    'a mistyped parent',
    [route({ name: 'egde' })],
    [{ reason: 'ParentNotFound', nearest: 'default/edge' }],
  ],
  [
    "a parent's forgotten namespace",
    [route({ name: 'edge' }, {}, 'team/shop')],
    [{ reason: 'ParentNotFound', fix: 'Did you mean edge, with namespace: default?' }],
  ],
  [
    'a mistyped listener',
    [route({ name: 'edge', sectionName: 'htp' })],
    [{ reason: 'NoMatchingParent', nearest: 'http' }],
  ],
  [
    "the mistyped class of two routes' Gateway, once",
    [gatewayOf('holdfat'), route({ name: 'other' }), route({ name: 'other' }, {}, 'second')],
    [{ object: { kind: 'Gateway', name: 'other' }, reason: 'ClassNotFound', nearest: 'holdfast' }],
  ],
  [
    'a route on another listener',
    [route({ name: 'edge', sectionName: 'https' })],
    [{ reason: 'AttachedElsewhere', message: expect.stringContaining('HTTPS on port 443') }],
  ],
  [
    'a listener that is not valid',
    [route({ name: 'edge', sectionName: 'broken' })],
    [{ reason: 'ListenerNotServed' }, { object: { kind: 'Gateway' }, subject: { missing: true } }],
  ],
  [
    'a ListenerSet that is its own parent without going round',
    [
      env.object('ListenerSet', 'loop', {
        spec: { parentRef: { kind: 'ListenerSet', name: 'loop' }, listeners: [] },
      }),
      route({ kind: 'ListenerSet', name: 'loop' }),
    ],
    [],
  ],
  ['no route for another host', [route({ name: 'egde' }, { hostnames: ['blog.test'] })], []],
  [
    'no route for another path',
    [route({ name: 'egde' }, { rules: [{ matches: [{ path: { value: '/car' } }], backendRefs }] })],
    [],
  ],
])('it names %s', (_, objects, causes) => {
  const explanation = explain(objects);
  expect(explanation.causes).toMatchObject(causes);
  expect(isServed(explanation)).toBe(false);
});

test("it names a hostname that is outside the listener's, and a host that is reserved", () => {
  const outside = route({ name: 'edge', sectionName: 'http' }, { hostnames: ['shop.example'] });
  expect(explain([outside], 'shop.example').causes).toMatchObject([
    { reason: 'NoMatchingListenerHostname' },
  ]);
  const reservedHosts = new Map([['shop.test', ['other']]]);
  expect(explain([ingress('holdfast')], 'shop.test', { reservedHosts }).causes).toMatchObject([
    { reason: 'HostReserved' },
  ]);
});

test("when a broader route takes the request, it still names the host's own, and no others", () => {
  const explanation = explain([
    route({ name: 'edge' }, { hostnames: [] }, 'catch-all'),
    route({ name: 'egde' }),
    route({ name: 'egde' }, { hostnames: [] }, 'unrelated'),
    route({ name: 'edge', sectionName: 'https' }, {}, 'secure'),
  ]);
  expect(isServed(explanation)).toBe(true);
  expect(explanation.causes.map(({ object }) => object.name)).toEqual(['shop', 'secure']);
});

test('a host whose routes are spread over listeners has nothing wrong with it', () => {
  const routes = ['http', 'https'].map((name) =>
    route({ name: 'edge', sectionName: name }, {}, name),
  );
  expect(explain(routes).causes).toEqual([]);
});

test.each([
  ['ServiceNotFound', 'gone'],
  ['NoEndpoints', 'idle'],
  [undefined, 'web'],
])('a canary is named for its %s', (reason, service) => {
  const annotations = {
    'nginx.ingress.kubernetes.io/canary': 'true',
    'nginx.ingress.kubernetes.io/canary-weight': '20',
  };
  const canary = env.ingress('next', { host: 'shop.test', service }, { annotations });
  const { causes } = explain([env.service('idle'), ingress('holdfast'), canary]);
  expect(causes).toMatchObject(reason ? [{ reason, object: { name: 'next' } }] : []);
});

test('a host that is moving to a broken listener is told of that, though its Ingress serves', () => {
  const explanation = explain([
    ingress('holdfast'),
    route({ name: 'edge', sectionName: 'broken' }),
  ]);
  expect(isServed(explanation)).toBe(true);
  expect(explanation.causes).toMatchObject([{ object: { kind: 'Gateway', name: 'edge' } }]);
});

test('a request is served while any of its Services has an endpoint', () => {
  const through = (...refs: object[]) =>
    explain([env.service('idle'), route({ name: 'edge' }, { rules: [{ backendRefs: refs }] })]);
  const idle = { name: 'idle', port: 80 };
  expect(isServed(through(idle))).toBe(false);
  expect(isServed(through(idle, ...backendRefs))).toBe(true);
  expect(through(idle, ...backendRefs).fleets).toMatchObject([
    { backends: [{ noEndpoints: true }, {}], problems: [{ reason: 'NoEndpoints' }] },
  ]);
  expect(through({ ...idle, weight: 0 }, ...backendRefs).fleets).toMatchObject([{ problems: [] }]);
});

test('check warns of a name that is nearly a real one, and of no other', () => {
  const objects = [
    ingress('holdfsat'),
    route({ name: 'egde' }),
    route({ name: 'mesh' }, {}, 'theirs'),
  ];
  expect(
    checkReport(
      surveyOf([env.ingressClass(), env.gatewayClass(), env.gateway('edge'), ...objects]),
    ),
  ).toMatchObject({
    errors: 0,
    problems: [{ reason: 'ClassNotFound' }, { reason: 'ParentNotFound', object: { name: 'shop' } }],
  });
});
