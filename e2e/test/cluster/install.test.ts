// One installation's life, in order: each test builds on those before it.
import { readFileSync } from 'node:fs';
import {
  cleanUp,
  httpRoute,
  ingress as ingressFor,
  inRepository,
  object,
  releases,
  scratchDirectory,
} from '@holdfast/envtest';
import { parse } from 'yaml';
import * as e2e from '../../src/index.ts';
import { CHART, kubectl, Release, Site, soon } from '../../src/index.ts';

let release: Release;
let ingress: Site;
let gateways: Site[];

const proxiesOf = (instance: string) =>
  e2e.list(
    `pods,deployments,services,secrets,pdb -A -l holdfast.dev/instance=${instance},holdfast.dev/fleet`,
  );

/** Runs `work` under traffic to each site. No request may fail, and no object of a fleet be replaced. */
async function expectUndisturbed(instance: string, sites: Site[], work: () => Promise<unknown>) {
  const fleets = async () =>
    (await proxiesOf(instance)).map(({ kind, metadata, status }) => ({
      kind,
      uid: metadata.uid,
      deleted: metadata.deletionTimestamp,
      address: status?.loadBalancer,
    }));
  const before = await fleets();
  const done = work();
  const failures = await Promise.all(sites.map((site) => site.failuresDuring(() => done)));
  expect(failures.flat()).toEqual([]);
  expect(await fleets()).toEqual(before);
}

const finalizersOf = async (name: string) =>
  (await e2e.get(`gatewayclass/${name}`)).metadata.finalizers;

/** Waits until each object of the IngressClass's fleet has owners of just these kinds. */
const ownedBy = ({ namespace }: Release, ...kinds: string[]) =>
  soon(async () => {
    const parts = await e2e.list(
      `deployments,services,secrets,pdb -n ${namespace} -l holdfast.dev/fleet`,
    );
    expect(
      parts.map(({ metadata }) => metadata.ownerReferences.map(({ kind }) => kind).sort()),
    ).toEqual(Array(4).fill(kinds));
  });

/** The same object, fit to be created again. */
async function copyOf(what: string) {
  const { metadata, ...rest } = await e2e.get(what);
  const { name, labels, annotations } = metadata;
  return JSON.stringify({ ...rest, metadata: { name, labels, annotations } });
}

beforeAll(async () => {
  await e2e.removeCrds();
  release = await Release.install('holdfast');
});
afterAll(cleanUp);

test('with no other CRDs, under restricted Pod Security, an Ingress is served', async () => {
  ingress = await Site.behindIngress(release);
  expect((await ingress.request()).backend).toBe(ingress.namespace);
  const secure = await ingress.request({ port: 443, tls: true });
  expect(secure).toMatchObject({ status: 200, certificate: { subjectaltname: 'DNS:shop.test' } });
  expect((await ingress.request({ host: 'other.test' })).status).toBe(404);
  expect(await release.managers()).toMatchObject([{ ready: true }, { ready: true }]);
  expect(await ingress.proxies()).toMatchObject([{ ready: true }, { ready: true }]);
});

test('kubectl apply warns of a Service that does not exist', async () => {
  const typo = ingressFor(`${ingress.namespace}/typo`, { host: 'typo.test', service: 'wbe' });
  const apply = 'apply --dry-run=server --warnings-as-errors -f -';
  await soon(() => expect(kubectl(apply, JSON.stringify(typo))).rejects.toThrow('ServiceNotFound'));
});

test('helm test passes', async () => {
  expect(await release.helm(['test', release.name])).toMatch(/Phase: +Succeeded/);
  expect(await kubectl(`logs -n ${release.namespace} holdfast-test`)).toMatch(/ok: .* new Ingress/);
});

test('a proxy runs HAProxy 3.0 as non-root, with no capabilities, token or writable root', async () => {
  const [proxy] = await ingress.proxies();
  const facts = await e2e.inPod(
    proxy!,
    `haproxy -v; id -u; grep CapEff /proc/1/status; grep ' / ' /proc/mounts
     test -e /var/run/secrets/kubernetes.io || echo no token`,
  );
  expect(facts).toMatch(
    /^HAProxy version 3\.0\.[^]*^65532\nCapEff:\s+0+\n\S+ \/ \S+ ro,.*\nno token/m,
  );
});

test('a manager allocates with jemalloc, whose thread gives memory back', async () => {
  const [manager] = await release.managers();
  expect(await e2e.inPod(manager!, 'cat /proc/1/task/*/comm')).toContain('jemalloc_bg_thd');
});

test('once the Gateway API arrives, two Gateways on port 80 serve from their own addresses', async () => {
  await e2e.installGatewayApi();
  gateways = await Promise.all([Site.behindGateway(release), Site.behindGateway(release)]);

  const sites = [ingress, ...gateways];
  for (const site of sites) expect((await site.request()).backend).toBe(site.namespace);
  expect(new Set(sites.map(({ address }) => address)).size).toBe(3);
  for (const { namespace } of gateways) {
    await kubectl(`wait -n ${namespace} gateway/edge --for condition=Programmed --timeout 60s`);
  }
  expect(await release.managers()).toMatchObject([{ restarts: 0 }, { restarts: 0 }]);
});

test("a new route changes nothing in its fleet's Deployment", async () => {
  const site = gateways[0]!;
  const deployment = `deployment/${site.fleet.name} -n ${site.namespace}`;
  const before = await e2e.get(deployment);
  const route = { gateway: 'edge', host: 'new.test', service: 'web' };
  await e2e.apply(httpRoute(`${site.namespace}/new`, route));
  await soon(async () => (await site.request({ host: 'new.test' })).status === 200);
  expect((await e2e.get(deployment)).metadata.generation).toBe(before.metadata.generation);
});

test('deleting a Gateway removes its fleet', async () => {
  const site = gateways.pop()!;
  await kubectl(`delete gateway/edge -n ${site.namespace}`);
  const parts = `pods,deployments,services,secrets,pdb -n ${site.namespace} -l holdfast.dev/instance`;
  await soon(async () => expect(await e2e.list(parts)).toEqual([]));
});

test("replacing the chart's ClusterRole disturbs nothing, and its GatewayClass is made again", async () => {
  const role = await copyOf('clusterrole/holdfast-manager');
  const { uid } = (await e2e.get('gatewayclass/holdfast')).metadata;
  await expectUndisturbed('holdfast', gateways, async () => {
    await kubectl('delete clusterrole/holdfast-manager');
    await soon(async () => (await e2e.get('gatewayclass/holdfast')).metadata.deletionTimestamp);
    await kubectl('create --field-manager=helm -f -', role);
    await soon(async () => (await e2e.get('gatewayclass/holdfast')).metadata.uid !== uid);
    await soon(() => finalizersOf('holdfast'));
  });
});

test.each(['background', 'foreground'])(
  'an IngressClass that is deleted in the %s keeps its fleet, through a change of leader',
  async (cascade) => {
    const ingressClass = await copyOf('ingressclass/holdfast');
    await expectUndisturbed('holdfast', [ingress], async () => {
      await kubectl(`delete ingressclass/holdfast --cascade=${cascade}`);
      await ownedBy(release, 'ConfigMap');
      await kubectl(`delete pod/${(await release.leader()).name} -n ${release.namespace}`);
      const host = `${cascade}.test`;
      await e2e.apply(ingressFor(`${ingress.namespace}/${cascade}`, { host, service: 'web' }));
      await soon(async () => (await ingress.request({ host })).status === 200);
      await kubectl('create --field-manager=helm -f -', ingressClass);
      await ownedBy(release, 'ConfigMap', 'IngressClass');
    });
  },
);

test('a second release, confined to its own namespace, runs beside the first', async () => {
  const second = await Release.install('second', {
    watchNamespaces: ['default'],
    manager: { replicas: 1 },
    ingressClass: { fleet: { replicas: 1 } },
    networkPolicy: { enabled: true },
  });
  expect(await second.helm(['test', second.name])).toMatch(/Phase: +Succeeded/);
  const account = `system:serviceaccount:${second.namespace}:second-manager`;
  await expect(
    kubectl(`auth can-i get secrets -n ${ingress.namespace} --as ${account}`),
  ).rejects.toThrow(/\nno\n/);

  await second.helm(['uninstall', second.name]);
  for (const site of [ingress, ...gateways]) expect((await site.request()).status).toBe(200);
});

test('the documented step upgrades a CRD that Helm leaves alone', async () => {
  const crd = 'crd/fleetconfigs.holdfast.dev';
  const field = '/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/accessLog';
  const older = JSON.stringify([{ op: 'remove', path: field }]);
  await kubectl(['patch', crd, '--type=json', '--patch', older]);
  await release.upgrade({});
  expect(JSON.stringify((await e2e.get(crd)).spec)).not.toContain('"accessLog"');

  const crds = await release.helm(['show', 'crds', CHART]);
  await kubectl('apply --server-side --force-conflicts -f -', crds);
  const wanted = parse(
    readFileSync(inRepository('charts/holdfast/crds/fleetconfigs.yaml'), 'utf8'),
  );
  expect((await e2e.get(crd)).spec).toMatchObject(wanted.spec);
});

test("helm uninstall leaves none of its classes' fleets, and keeps the users' objects", async () => {
  expect(await proxiesOf('holdfast')).not.toEqual([]);
  // With no listener that can be served, this Gateway gets no address.
  const listeners = [{ name: 'sctp', protocol: 'SCTP', port: 53 }];
  await e2e.apply(
    object('GatewayClass', 'users', {
      spec: { controllerName: 'holdfast.dev/gateway-controller' },
    }),
    object('Gateway', `${ingress.namespace}/users`, {
      spec: { gatewayClassName: 'users', listeners },
    }),
  );
  await soon(() => finalizersOf('users'));

  await release.helm(['uninstall', release.name]);
  expect(await finalizersOf('users')).toBeUndefined();
  await kubectl(`delete gatewayclass/users gateway/users -n ${ingress.namespace}`);
  await soon(async () => {
    const left = [
      ...(await proxiesOf('holdfast')),
      ...(await e2e.list('gatewayclasses,ingressclasses --field-selector metadata.name=holdfast')),
    ];
    expect(left.map(({ kind, metadata }) => `${kind}/${metadata.name}`)).toEqual([]);
  });
  expect(await e2e.list(`gateways,httproutes -n ${gateways[0]!.namespace}`)).toHaveLength(3);

  const { status } = await e2e.get(`gateway/edge -n ${gateways[0]!.namespace}`);
  expect(status.addresses).toBeUndefined();
  for (const { conditions } of [status, ...status.listeners])
    expect(conditions).toContainEqual(
      expect.objectContaining({ type: 'Programmed', status: 'False' }),
    );
  expect((await e2e.get(`ingress/shop -n ${ingress.namespace}`)).status.loadBalancer).toEqual({});
});

for (const { version, inHistory } of releases()) {
  const name = `an upgrade from the chart of ${version}, and then to no GatewayClass, keeps every fleet`;
  (inHistory ? test : test.skip)(name, async () => {
    const commit = JSON.parse(readFileSync(inRepository('envtest/releases.json'), 'utf8'))[version];
    const folder = scratchDirectory('chart');
    await e2e.run([
      'git',
      '-C',
      inRepository('.'),
      'archive',
      `--output=${folder}/chart.tar`,
      commit,
      'charts',
    ]);
    await e2e.run(['tar', '-xf', `${folder}/chart.tar`, '-C', folder]);
    const fleet = { replicas: 1 };
    const values = { manager: { replicas: 0 }, ingressClass: { fleet }, gatewayClass: { fleet } };
    // No manager runs before the old chart is in place.
    const old = await Release.install('old', values);
    // A cluster of that release lacks these CRDs, and its chart does not let a manager read their kinds.
    await kubectl('delete crd routepolicies.holdfast.dev backendpolicies.holdfast.dev');
    const flags = ['--reset-then-reuse-values', '--set=manager.replicas=1', '--wait'];
    await old.helm(['upgrade', old.name, `${folder}/charts/holdfast`, ...flags]);
    const sites = await Promise.all([Site.behindIngress(old), Site.behindGateway(old)]);

    await expectUndisturbed('old', sites, async () => {
      await old.upgrade({});
      const crds = await old.helm(['show', 'crds', CHART]);
      await kubectl('apply --server-side --force-conflicts -f -', crds);
      await ownedBy(old, 'ConfigMap', 'IngressClass');
      await old.upgrade({ gatewayClass: { enabled: false } });
      await soon(async () => (await old.managers()).length === 1);
      await old.leader();
    });

    await old.helm(['uninstall', old.name]);
    await soon(async () => {
      expect(await proxiesOf('old')).toEqual([]);
      expect(await e2e.list('gatewayclasses --field-selector metadata.name=old')).toEqual([]);
    });
  });
}
