import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import {
  guideValues,
  inRepository,
  PLATFORMS,
  scratchDirectory,
  useCleanUp,
} from '@holdfast/envtest';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { KINDS } from '../../packages/parser/src/kinds.ts';
import { CHART, run } from '../src/index.ts';

useCleanUp();

const EVERYTHING = [
  'webhook.refuse=true',
  'networkPolicy.enabled=true',
  'monitoring.podMonitor.enabled=true',
  'monitoring.alerts.enabled=true',
  'monitoring.dashboard.enabled=true',
  'ingressClass.fleet.replicas=3',
  'gatewayClass.fleet.replicas=3',
];

async function render(release: string, ...settings: string[]) {
  const flags = settings.map((setting) => `--set=${setting}`);
  const yaml = await run(['helm', 'template', release, CHART, '--namespace=own', ...flags]);
  return parseAllDocuments(yaml).map((document) => document.toJS());
}

const read = (path: string) => readFileSync(inRepository(path), 'utf8');

test('the chart passes a strict lint with every option on', async () => {
  const flags = EVERYTHING.map((setting) => `--set=${setting}`);
  expect(await run(['helm', 'lint', '--strict', CHART, ...flags])).toMatch('0 chart(s) failed');
});

test('the CRDs stay apart when their files are joined, as Helm 3 prints them', () => {
  const files = readdirSync(`${CHART}/crds`).map((name) =>
    readFileSync(`${CHART}/crds/${name}`, 'utf8'),
  );
  expect(parseAllDocuments(files.join('\n'))).toHaveLength(files.length);
});

test('a GatewayClass that is disabled, and so stays, keeps its FleetConfig', async () => {
  const objects = await render(
    'holdfast',
    'gatewayClass.enabled=false',
    'gatewayClass.fleet.replicas=3',
  );
  expect(objects.filter((one) => one?.kind === 'FleetConfig')).toHaveLength(1);
});

test('values stay text, may be empty, and may come from a parent chart', async () => {
  const yaml = await run([
    ...['helm', 'template', 'holdfast', CHART, '--namespace=1234'],
    ...EVERYTHING.map((setting) => `--set=${setting}`),
    '--set-string=watchNamespaces={2024},monitoring.labels.app\\.kubernetes\\.io/instance=prometheus',
    '--set=enabled=true,manager.podLabels=null',
  ]);
  const documents = parseAllDocuments(yaml);
  expect(documents.flatMap(({ errors }) => errors)).toEqual([]);
  expect(yaml).not.toMatch(/namespace: \d/);
  const monitor = documents.map((one) => one.toJS()).find(({ kind }) => kind === 'PodMonitor');
  expect(monitor.metadata.labels['app.kubernetes.io/instance']).toBe('prometheus');
});

test('a second installation has a dashboard of its own', async () => {
  const dashboards = await Promise.all(
    ['holdfast', 'internal'].map(async (release) => {
      const objects = await render(release, ...EVERYTHING);
      const { data } = objects.find(({ metadata }) => metadata.name === `${release}-dashboard`);
      return Object.entries<string>(data).map(([file, text]) => [file, JSON.parse(text).uid]);
    }),
  );
  expect(dashboards.flat()).toEqual([
    ['holdfast.json', 'holdfast'],
    ['internal.json', 'internal'],
  ]);
});

test("the chart carries the package's version", () => {
  const { version } = JSON.parse(read('package.json'));
  expect(parse(read('charts/holdfast/Chart.yaml'))).toMatchObject({ version, appVersion: version });
});

test("a release's chart runs the published image, and no other version can be packed", async () => {
  const { version } = JSON.parse(read('package.json'));
  const directory = scratchDirectory('chart');
  const pack = (tag) =>
    run([inRepository('scripts/package-chart.sh'), tag, 'registry.test/holdfast', directory]);
  await pack(version);
  const yaml = await run(['helm', 'template', 'holdfast', `${directory}/holdfast-${version}.tgz`]);
  expect(yaml).toContain(`--proxy-image=registry.test/holdfast:${version}`);
  expect(yaml).not.toContain('localhost/holdfast');
  await expect(pack('9.9.9')).rejects.toThrow('version is not 9.9.9');
});

test.each([
  ['replicaCount=3', 'replicaCount'],
  ['manager.replica=3', 'replica'],
  ['monitoring.podMonitor.enable=true', 'enable'],
  ['manager.startupTimeout=soon', 'startupTimeout'],
  ['defaultCertificate=no-namespace', 'defaultCertificate'],
  ['reservedHosts.shop=team', 'reservedHosts'],
  ['webhook.refuse=always', 'refuse'],
])('the value %s is refused by name', async (setting, key) => {
  await expect(render('holdfast', setting)).rejects.toThrow(new RegExp(`schema[^]*${key}`));
});

const GUIDES = [...PLATFORMS.map((platform) => `run-on-${platform}`), 'expose-tcp-and-udp'];

test.each(GUIDES)('the values of the guide %s render, and no pod names a user', async (guide) => {
  expect(guideValues(guide)).not.toEqual([]);
  for (const values of guideValues(guide)) {
    const input = JSON.stringify(values);
    const yaml = await run(['helm', 'template', 'holdfast', CHART, '--values=-'], { input });
    const objects = parseAllDocuments(yaml).map((document) => document.toJS());
    expect(objects.find(({ kind }) => kind === 'FleetConfig').spec).toEqual(
      values.ingressClass.fleet,
    );
    expect(yaml).not.toMatch(/runAsUser|runAsGroup|fsGroup/);
  }
});

test('adoption writes no status unless it is asked to', async () => {
  const flagsOf = async (...settings: string[]) =>
    JSON.stringify(await render('holdfast', ...settings)).match(/--adopt-nginx[^"]*/g);
  const adopting = [
    '--adopt-nginx-class=nginx',
    '--adopt-nginx-config=ingress-nginx/ingress-nginx-controller',
  ];
  expect(await flagsOf()).toBeNull();
  expect(await flagsOf('adoptNginx.className=nginx')).toEqual(adopting);
  expect(await flagsOf('adoptNginx.className=nginx', 'adoptNginx.writeStatus=true')).toEqual([
    ...adopting,
    '--adopt-nginx-status',
  ]);
});

test("ingress-nginx's ConfigMaps of TCP and UDP services become flags", async () => {
  const values = ['className=nginx', 'tcpServices=edge/tcp', 'udpServices=edge/udp'];
  const objects = await render('holdfast', ...values.map((value) => `adoptNginx.${value}`));
  expect(JSON.stringify(objects).match(/--adopt-nginx-\w+-services[^"]*/g)).toEqual([
    '--adopt-nginx-tcp-services=edge/tcp',
    '--adopt-nginx-udp-services=edge/udp',
  ]);
});

test('the rules for shared hosts become flags', async () => {
  const objects = await render(
    'holdfast',
    'reservedHosts.*\\.test={a,b}',
    'requireReferenceGrants=true',
    'adoptNginx.className=nginx',
    'adoptNginx.strictHosts=true',
  );
  expect(
    JSON.stringify(objects).match(/--(?:reserve|require-ref|adopt-nginx-strict)[^"]*/g),
  ).toEqual([
    '--reserve-host=*.test=a',
    '--reserve-host=*.test=b',
    '--require-reference-grants',
    '--adopt-nginx-strict-hosts',
  ]);
});

test('a release whose name cannot name an installation is told to set one', async () => {
  await expect(render('1.edge')).rejects.toThrow('set `instance`');
  expect(await render('1.edge', 'instance=edge')).not.toHaveLength(0);
});

test('no role holds a wildcard', async () => {
  const rules = (await render('holdfast', ...EVERYTHING)).flatMap((object) => object.rules ?? []);
  expect(rules.length).toBeGreaterThan(10);
  expect(JSON.stringify(rules)).not.toContain('*');
});

test('the manager may follow every watched kind, and write the statuses that are its own', async () => {
  const granted = (await render('holdfast'))
    .filter(({ kind, metadata }) => kind === 'ClusterRole' && metadata.name.includes('manager'))
    .flatMap(({ rules }) => rules.filter(({ resourceNames }) => !resourceNames));
  const verbsOn = (group, resource) =>
    granted
      .filter(
        ({ apiGroups, resources }) => apiGroups.includes(group) && resources.includes(resource),
      )
      .flatMap(({ verbs }) => verbs);
  for (const { group, plural, status } of Object.values(KINDS)) {
    expect({
      plural,
      verbs: verbsOn(group, plural),
      status: verbsOn(group, `${plural}/status`),
    }).toEqual({
      plural,
      verbs: expect.arrayContaining(['list', 'watch']),
      status: status ? ['patch'] : [],
    });
  }
});

test('with watchNamespaces, nothing is granted on Secrets outside them', async () => {
  const objects = await render('holdfast', 'watchNamespaces={a,b}');
  const roles = objects
    .filter(({ rules }) =>
      rules?.some(({ resources }: never) => `${resources}`.includes('secrets')),
    )
    .map(({ metadata }) => metadata.name);
  const bindings = objects.filter(({ roleRef }) => roles.includes(roleRef?.name));
  const scopes = new Set(bindings.map(({ kind, metadata }) => `${kind} ${metadata.namespace}`));
  expect(scopes).toEqual(new Set(['RoleBinding a', 'RoleBinding b', 'RoleBinding own']));
});

describe('the webhook', () => {
  const named = (objects, kind, name = 'holdfast-webhook') =>
    objects.find((one) => one.kind === kind && one.metadata.name === name);
  const webhookOf = (objects) => named(objects, 'ValidatingWebhookConfiguration').webhooks[0];
  const managerOf = (objects) =>
    named(objects, 'Deployment', 'holdfast-manager').spec.template.spec.containers[0];
  const settingsOf = (objects) =>
    managerOf(objects).env.flatMap(({ name, value }) =>
      /WEBHOOK/.test(name) ? `${name}=${value}` : [],
    );

  test('fails open, and is asked only when an Ingress, a route or a policy is written', async () => {
    const { rules, ...webhook } = webhookOf(await render('holdfast'));
    expect(webhook).toEqual({
      name: 'holdfast.webhook.holdfast.dev',
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
      failurePolicy: 'Ignore',
      timeoutSeconds: 2,
      // With a caBundle or a path here, each upgrade would undo the leader's.
      clientConfig: { service: { namespace: 'own', name: 'holdfast-webhook', port: 443 } },
    });
    expect(rules.flatMap(({ resources }) => resources)).toEqual([
      'ingresses',
      'httproutes',
      'grpcroutes',
      'tlsroutes',
      'tcproutes',
      'udproutes',
      'backendtlspolicies',
      'routepolicies',
      'backendpolicies',
    ]);
    for (const { operations } of rules) expect(operations).toEqual(['CREATE', 'UPDATE']);
  });

  test('is reached on every manager, through the NetworkPolicy too', async () => {
    const objects = await render('holdfast', 'networkPolicy.enabled=true');
    expect(named(objects, 'Service').spec).toEqual({
      selector: named(objects, 'Deployment', 'holdfast-manager').spec.selector.matchLabels,
      ports: [{ name: 'webhook', port: 443, targetPort: 'webhook' }],
    });
    expect(managerOf(objects).ports).toContainEqual({ name: 'webhook', containerPort: 9443 });
    expect(named(objects, 'NetworkPolicy', 'holdfast-manager').spec.ingress).toContainEqual({
      ports: [{ port: 'webhook' }],
    });
  });

  test('refuses only if it is asked to', async () => {
    const listen = 'HOLDFAST_WEBHOOK_LISTEN=:9443';
    expect(settingsOf(await render('holdfast'))).toEqual([listen]);
    expect(settingsOf(await render('holdfast', 'webhook.refuse=true'))).toEqual([
      listen,
      'HOLDFAST_WEBHOOK_REFUSE=true',
    ]);
  });

  test('gives the manager rights on its own configuration alone', async () => {
    const rules = (await render('holdfast')).flatMap((object) => object.rules ?? []);
    expect(rules.filter(({ apiGroups }) => /admission/.test(apiGroups))).toEqual([
      {
        apiGroups: ['admissionregistration.k8s.io'],
        resources: ['validatingwebhookconfigurations'],
        resourceNames: ['holdfast-webhook'],
        verbs: ['list', 'watch', 'patch'],
      },
    ]);
  });

  test('is asked only about watched namespaces', async () => {
    expect(webhookOf(await render('holdfast', 'watchNamespaces={a,b}')).namespaceSelector).toEqual({
      matchExpressions: [
        { key: 'kubernetes.io/metadata.name', operator: 'In', values: ['a', 'b', 'own'] },
      ],
    });
  });

  test('leaves no trace when it is switched off', async () => {
    const objects = await render('holdfast', ...EVERYTHING, 'webhook.enabled=false');
    expect(JSON.stringify(objects)).not.toMatch(/webhook/i);
  });

  test('warns after `--reuse-values` from a chart that had no values for it', async () => {
    const chart = scratchDirectory('chart');
    cpSync(CHART, chart, { recursive: true });
    const { webhook, ...older } = parse(read('charts/holdfast/values.yaml'));
    writeFileSync(`${chart}/values.yaml`, stringify(older));
    const template = (path) => run(['helm', 'template', 'holdfast', path]);
    expect(await template(chart)).toBe(await template(CHART));
  });
});

test('two releases share no object, even in one namespace', async () => {
  const names = async (release: string) =>
    (await render(release, ...EVERYTHING)).map(({ kind, metadata }) => `${kind}/${metadata.name}`);
  const first = await names('holdfast');
  expect((await names('second')).filter((name) => first.includes(name))).toEqual([]);
});

test("a release's alerts look at its own job alone", async () => {
  const objects = await render('second', ...EVERYTHING);
  const { rules } = objects.find(({ kind }) => kind === 'PrometheusRule').spec.groups[0];
  for (const { expr } of rules) {
    expect(new Set(expr.match(/job="\w+"/g))).toEqual(new Set(['job="second"']));
  }
});

test('promtool passes the alert rules, each of which has a case', async () => {
  const cases = 'e2e/test/alerts.test.yaml';
  expect(await run(['promtool', 'test', 'rules', inRepository(cases)])).toMatch('SUCCESS');
  for (const { alert } of parse(read('charts/holdfast/files/alerts.yaml')).groups[0].rules) {
    expect(read(cases)).toContain(`alertname: ${alert}`);
  }
});
