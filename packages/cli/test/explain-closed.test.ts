import * as env from '@holdfast/envtest';
import { documents, holdfast, holdfastJson } from './command.ts';

const backendRefs = [{ name: 'web', port: 80 }];
const route = (rule: object = {}) =>
  env.object('HTTPRoute', 'shop', {
    spec: { parentRefs: [{ name: 'edge' }], rules: [{ backendRefs, ...rule }] },
  });
const ingress = (annotations = {}) =>
  env.ingress('shop', { host: 'shop.test', service: 'web' }, { annotations });
const policy = (spec: object, ...targets: [kind: string, name: string][]) =>
  env.object('RoutePolicy', 'staff', {
    spec: { targetRefs: targets.map(([kind, name]) => ({ kind, name })), ...spec },
  });

const NO_SERVICE = { forwardAuth: { backendRef: { name: 'sso', port: 80 } } };
const NO_SECRET = { basicAuth: { secretRef: { name: 'users' } } };
const NAMING = {
  filters: [
    {
      type: 'ExtensionRef',
      extensionRef: { group: 'holdfast.dev', kind: 'RoutePolicy', name: 'staff' },
    },
  ],
};
const tlsPolicy = env.object('BackendTLSPolicy', 'tls', {
  spec: {
    targetRefs: [{ group: '', kind: 'Service', name: 'web' }],
    validation: {
      hostname: 'web.test',
      caCertificateRefs: [{ group: '', kind: 'ConfigMap', name: 'ca' }],
    },
  },
});

const EXPLAIN = ['explain', '-f', '-', 'shop.test'];
const inputOf = (objects: object[]) => ({
  input: documents(env.service('web'), env.gateway('edge'), ...objects),
});

test.each<[string, object[], string[]]>([
  [
    "a route's policy",
    [route(), policy(NO_SERVICE, ['HTTPRoute', 'shop'], ['HTTPRoute', 'other'])],
    ['HTTPRoute ProtectionNotApplied', 'RoutePolicy ServiceNotFound'],
  ],
  [
    "a Gateway's policy whose Secret is not in the files",
    [route(), policy(NO_SECRET, ['Gateway', 'edge'])],
    ['HTTPRoute ProtectionNotApplied', 'RoutePolicy SecretNotFound'],
  ],
  [
    "an Ingress's policy",
    [ingress(), policy(NO_SERVICE, ['Ingress', 'shop'])],
    ['Ingress ProtectionNotApplied', 'RoutePolicy ServiceNotFound'],
  ],
  [
    'a named policy that the API server would refuse',
    [route(NAMING), policy({ maxBodyByte: 1 })],
    ['HTTPRoute PolicyNotFound', 'RoutePolicy UnknownField'],
  ],
  [
    'an annotation whose Secret is not in the files',
    [ingress(env.nginxAnnotations({ 'auth-type': 'basic', 'auth-secret': 'users' }))],
    ['Ingress SecretNotFound'],
  ],
  [
    'a BackendTLSPolicy',
    [route(), tlsPolicy],
    [
      'HTTPRoute InvalidBackendTLSPolicy',
      'BackendTLSPolicy NoValidCACertificate',
      'BackendTLSPolicy InvalidCACertificateRef',
    ],
  ],
])('it gives the cause for a rule that is closed by %s', async (_, objects, expected) => {
  const { fleets } = await holdfastJson(EXPLAIN, inputOf(objects));
  expect(fleets[0].problems.map(({ object, reason }) => `${object.kind} ${reason}`)).toEqual(
    expected,
  );
});

test("the text has the policy's field and its fix", async () => {
  const objects = [route(), policy(NO_SERVICE, ['HTTPRoute', 'shop'])];
  expect((await holdfast(EXPLAIN, inputOf(objects))).stdout).toMatch(
    /RoutePolicy default\/staff .*\n.*spec.forwardAuth.backendRef.*"default\/sso" does not exist/,
  );
});
