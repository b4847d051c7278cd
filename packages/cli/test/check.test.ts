import {
  gateway,
  httpRoute,
  ingress,
  ingressClass,
  inRepository,
  object,
  service,
  useCleanUp,
} from '@holdfast/envtest';
import { documents, folderWith, holdfast, holdfastJson } from './command.ts';
import { SHOP } from './shop.ts';

useCleanUp();

const check = (input: string, ...flags: string[]) =>
  holdfastJson(['check', '-f', '-', ...flags], { input });
const web = { host: 'shop.test', service: 'web' };

test('the examples are clean', async () => {
  const report = await holdfastJson(['check', inRepository('examples')]);
  expect(report).toMatchObject({
    code: 0,
    problems: [],
    fleets: [{ fleet: 'ingress/holdfast' }, { fleet: 'gateway/default/edge' }],
  });
});

test('an error is printed with its file, line, field and fix, and exits 1', async () => {
  const cwd = folderWith({ 'shop.yaml': SHOP.replace('number: 80', 'number: 81') });
  expect(await holdfast(['check', '-f', 'shop.yaml'], { cwd })).toEqual({
    code: 1,
    stderr: '',
    stdout: `shop.yaml:29: error: Ingress default/shop (PortNotFound)
    spec.rules[0].http.paths[0].backend.service.port: Service "default/shop" has no TCP port 81
    Use one of its ports: 80 (http).

Not judged:
  IngressClass holdfast is not in the input. It is taken to be Holdfast's.

1 rule in 1 fleet: 1 error, 0 warnings.
`,
  });
});

test('a warning alone exits 0', async () => {
  const report = await check(documents(service('web'), ingress('shop', web), ingress('shop', web)));
  expect(report).toMatchObject({ code: 0, errors: 0, warnings: 1 });
});

test.each([
  [['-f', 'nowhere.yaml'], 'nowhere.yaml: no such file or directory'],
  [['-f', '-'], 'stdin: there is no Kubernetes object in the input'],
  [['-f', '-', '-o', 'xml'], 'Use one of text, json'],
  [[], 'kubeconfig'],
])('check %j exits 2', async (args, words) => {
  expect(await holdfast(['check', ...args])).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(words),
  });
});

test('what files cannot tell is listed as not judged, and is no error', async () => {
  const allowedRoutes = {
    namespaces: { from: 'Selector', selector: { matchLabels: { team: 'a' } } },
  };
  const report = await check(
    documents(
      service('web'),
      ingress('shop', web, { className: null, tls: { 'shop.test': 'shop-tls' } }),
      gateway('edge', [{ name: 'http', protocol: 'HTTP', port: 80, allowedRoutes }]),
      httpRoute('selected', { gateway: 'edge', ...web }),
      httpRoute('stray', { gateway: 'elsewhere', ...web }),
    ),
    '--namespace=shop',
  );
  expect(report).toMatchObject({ code: 0, problems: [] });
  expect(report.notJudged.sort()).toEqual(
    [
      /^Endpoints of Service shop\/web/,
      /^GatewayClass holdfast/,
      /^HTTPRoute shop\/stray: no Gateway/,
      /^IngressClass holdfast.*default/,
      /^Secret shop\/shop-tls/,
      /admits Namespace shop/,
    ].map((words) => expect.stringMatching(words)),
  );
});

test("a RoutePolicy's Secret that is not in the files is no error of its routes", async () => {
  const targetRefs = [{ group: 'networking.k8s.io', kind: 'Ingress', name: 'shop' }];
  const checked = (spec: object) =>
    check(
      documents(
        service('web'),
        ingress('shop', web),
        object('RoutePolicy', 'staff', { spec: { targetRefs, ...spec } }),
      ),
    );
  const report = await checked({ basicAuth: { secretRef: { name: 'users' } } });
  expect(report).toMatchObject({ code: 0, problems: [] });
  expect(report.notJudged).toContainEqual(expect.stringMatching(/^Secret default\/users/));
  const { problems } = await checked({ forwardAuth: { backendRef: { name: 'sso', port: 80 } } });
  expect(problems).toContainEqual(expect.objectContaining({ reason: 'ProtectionNotApplied' }));
});

test("a policy's mistakes are told by their field, and with an example", async () => {
  const targetRefs = [{ group: '', kind: 'Service', name: 'web' }];
  const { problems } = await check(
    documents(
      object('BackendPolicy', 'a', { spec: { targetRefs, balancing: 'Hash' } }),
      object('BackendPolicy', 'b', { spec: { targetRefs, slowStart: '1d' } }),
      object('RoutePolicy', 'c', { spec: { addresses: { allow: ['10.0.0.0/33'] } } }),
    ),
  );
  expect(problems).toMatchObject([
    { field: 'spec.hashBy' },
    { field: 'spec.slowStart', fix: 'Write it like 1h30m.' },
    { field: 'spec.addresses.allow[0]', fix: 'Write it like 10.0.0.0/8.' },
  ]);
});

test("a class that is nearly one of the files' is warned of", async () => {
  const mistyped = ingress('shop', web, { className: 'holdfsat' });
  const { problems } = await check(documents(ingressClass('holdfast'), service('web'), mistyped));
  expect(problems).toMatchObject([{ reason: 'ClassNotFound', fix: 'Did you mean holdfast?' }]);
});

test.each([
  ['nginx.ingress.kubernetes.io/whitelist-source-rnage'],
  ['nginx.ingress.kubernets.io/whitelist-source-range'],
])('the annotation %s is said to protect nothing', async (name) => {
  const annotations = { [name]: '10.0.0.0/8', 'alb.ingress.kubernetes.io/scheme': 'x' };
  const open = ingress('shop', web, { annotations });
  const { problems } = await check(documents(service('web'), open));
  expect(problems).toMatchObject([
    {
      field: `metadata.annotations[${name}]`,
      message: expect.stringContaining('protects nothing'),
      fix: 'Did you mean nginx.ingress.kubernetes.io/whitelist-source-range?',
    },
  ]);
});

test('a URL in place of a hostname is told what to keep', async () => {
  const route = object('HTTPRoute', 'shop', { spec: { hostnames: ['https://Shop.test/'] } });
  expect((await check(documents(route))).problems).toMatchObject([
    { fix: 'Did you mean shop.test?' },
  ]);
});

test('a password file under another key is told so', async () => {
  const annotations = {
    'nginx.ingress.kubernetes.io/auth-type': 'basic',
    'nginx.ingress.kubernetes.io/auth-secret': 'users',
  };
  const users = object('Secret', 'users', { stringData: { htpasswd: 'ann:{PLAIN}sesame' } });
  const guarded = ingress('shop', web, { annotations });
  const { problems } = await check(documents(service('web'), users, guarded));
  expect(problems).toMatchObject([{ message: expect.stringContaining('has no key auth') }]);
});

test('a missing Service is an error, but one that is refused is not also missing', async () => {
  const refused = service('typo', { spec: { port: 80 } });
  const { problems } = await check(
    documents(refused, ingress('a', { service: 'typo' }), ingress('b', web)),
  );
  expect(problems).toMatchObject([
    { line: 1, reason: 'UnknownField' },
    { line: 5, reason: 'ServiceNotFound' },
  ]);
});

describe('a FleetConfig', () => {
  const reference = { kind: 'FleetConfig', name: 'edge', namespace: 'holdfast' };
  const parameters = { ...reference, apiGroup: 'holdfast.dev', scope: 'Namespace' };
  const theClass = object('IngressClass', 'holdfast', {
    spec: { controller: 'holdfast.dev/ingress-controller', parameters },
  });
  const config = (spec: object): object => object('FleetConfig', 'holdfast/edge', { spec });

  test('that would be refused is pointed to, and only an absent one does not exist', async () => {
    const cwd = folderWith({ 'edge.yaml': documents(theClass, config({ replicas: -1 })) });
    expect((await holdfastJson(['check', 'edge.yaml'], { cwd })).problems).toMatchObject([
      {
        line: 1,
        reason: 'InvalidParameters',
        message: 'the API server would refuse FleetConfig holdfast/edge',
        fix: 'Correct spec.replicas at edge.yaml:3.',
      },
      { line: 3, field: 'spec.replicas' },
    ]);
    expect((await check(documents(theClass))).problems).toMatchObject([
      { message: 'FleetConfig "holdfast/edge" does not exist' },
    ]);
  });

  test('gets a warning for a port that leads nowhere', async () => {
    const ports = [{ port: 8080, targetPort: 81 }];
    expect(await check(documents(theClass, config({ service: { ports } })))).toMatchObject({
      code: 0,
      problems: [
        { reason: 'PortIgnored', field: 'FleetConfig holdfast/edge spec.service.ports[0]' },
      ],
    });
  });
});

test('a refused class or exempt route is not said to be absent', async () => {
  const spec = {
    targetRefs: [{ group: 'gateway.networking.k8s.io', kind: 'Gateway', name: 'edge' }],
    exempt: [{ kind: 'HTTPRoute', name: 'open' }],
    addresses: { allow: ['10.0.0.0/8'] },
  };
  const { problems, notJudged } = await check(
    documents(
      object('GatewayClass', 'holdfast', { spec: { controller: 'typo' } }),
      gateway('edge'),
      object('HTTPRoute', 'open', { spec: { rule: [] } }),
      object('RoutePolicy', 'office', { spec }),
    ),
  );
  expect(new Set(problems.map(({ object }) => object.kind))).toEqual(
    new Set(['GatewayClass', 'HTTPRoute']),
  );
  expect(notJudged).toEqual([expect.stringContaining('GatewayClass holdfast would be refused')]);
});

test('reserved hosts and required grants are judged, and a bad reservation is refused', async () => {
  const annotations = { 'nginx.ingress.kubernetes.io/auth-url': 'http://auth.other.svc/' };
  const input = documents(ingressClass(), service('web'), ingress('shop', web, { annotations }));
  expect((await check(input, '--reserve-host=*.test=a,*.test=b')).problems).toMatchObject([
    { reason: 'HostReserved' },
  ]);
  const flags = ['--reserve-host=*.test=default,*.test=b', '--require-reference-grants'];
  expect((await check(input, ...flags)).problems).toMatchObject([{ reason: 'RefNotPermitted' }]);
  expect(await holdfast(['check', '--reserve-host=shop.test'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Use HOST=NAMESPACE'),
  });
});

test("the manager's flags mean the same here", async () => {
  const external = object('Service', 'web', {
    spec: { type: 'ExternalName', externalName: 'a.test' },
  });
  const input = documents(ingressClass(), external, ingress('shop', web));
  expect((await check(input)).problems).toMatchObject([{ reason: 'ExternalNameNotAllowed' }]);
  expect(await check(input, '--allow-external-name')).toMatchObject({
    code: 0,
    fleets: [{ rules: 1 }],
  });
  expect(await check(input, '--instance=other')).toMatchObject({
    fleets: [],
    notJudged: [expect.stringContaining('Ingress default/shop: no IngressClass')],
  });
});

test('for ingress-nginx it reports what is the same, differs or would be closed', async () => {
  const annotated = (name: string, annotations: Record<string, string>) =>
    ingress(
      name,
      { host: `${name}.test`, service: 'web' },
      {
        className: 'nginx',
        annotations: Object.fromEntries(
          Object.entries(annotations).map(([key, value]) => [
            `nginx.ingress.kubernetes.io/${key}`,
            value,
          ]),
        ),
      },
    );
  const input = documents(
    annotated('plain', {}),
    annotated('sized', { 'proxy-body-size': '8m' }),
    annotated('odd', { 'no-such-key': '1' }),
    annotated('scripted', { 'server-snippet': 'include acl.conf;' }),
    service('web'),
    object('IngressClass', 'nginx', { spec: { controller: 'k8s.io/ingress-nginx' } }),
    object('ConfigMap', 'ingress-nginx/ingress-nginx-controller'),
  );
  expect((await check(input)).notJudged).toContainEqual(
    expect.stringContaining('--adopt-nginx-class nginx'),
  );
  expect(await check(input, '--adopt-nginx-class=nginx')).toMatchObject({
    code: 1,
    problems: [
      { line: 5, severity: 'warning' },
      { line: 7, severity: 'error' },
    ],
    migration: [
      { line: 1, verdict: 'same', findings: [] },
      { verdict: 'same', findings: [{ key: 'proxy-body-size' }] },
      { verdict: 'differs' },
      { verdict: 'closed', findings: [{ key: 'server-snippet' }] },
    ],
  });
});

test("an object's text cannot steer the terminal", async () => {
  const input = documents({ ...service('web'), '\u001b[2J': 1 });
  const { stdout } = await holdfast(['check', '-f', '-'], { input });
  expect(stdout).toContain('\\x1b[2J');
});

test('the help of each command has examples', async () => {
  for (const command of ['check', 'explain', 'wait', 'status', 'serve'])
    expect((await holdfast([command, '--help'])).stdout).toMatch(
      new RegExp(`--output[^]*Examples:\n  holdfast ${command}`),
    );
});

test.each([
  ['apiVersion: holdfast.io/v1alpha1', 'addresses: { allow: [] }', 'Use holdfast.dev/v1alpha1'],
  ['apiVersion: holdfast.dev/v1alpha1', 'addresses: { allow: }', 'needs allow or deny'],
  ['apiVersion: holdfast.dev/v1alpha1', 'maxBodyBytes: 1', 'it has no target'],
])('a RoutePolicy with %s and %s is not passed in silence', async (version, spec, said) => {
  const { problems } = await check(
    `${version}\nkind: RoutePolicy\nmetadata: { name: a }\nspec: { ${spec} }`,
  );
  expect(JSON.stringify(problems)).toContain(said);
});

test('a kind that is typed in full-width letters is named', async () => {
  const { problems } = await check('apiVersion: v1\nkind: Ｓｅｒｖｉｃｅ\nmetadata: { name: a }');
  expect(problems).toMatchObject([{ fix: 'Did you mean Service?' }]);
});
