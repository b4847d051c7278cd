// One installation's life, in order: each test builds on those before it.
import { readFileSync } from 'node:fs';
import { cleanUp, httpRoute, inRepository } from '@holdfast/envtest';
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
  const parts = `deployments,services,secrets,pdb -n ${site.namespace} -l holdfast.dev/instance`;
  await soon(async () => expect(await e2e.list(parts)).toEqual([]));
});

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
  await release.helm(['uninstall', release.name]);
  await soon(async () => {
    const left = [
      ...(await proxiesOf('holdfast')),
      ...(await e2e.list('gatewayclasses,ingressclasses --field-selector metadata.name=holdfast')),
    ];
    expect(left.map(({ kind, metadata }) => `${kind}/${metadata.name}`)).toEqual([]);
  });
  expect(await e2e.list(`gateways,httproutes -n ${gateways[0]!.namespace}`)).toHaveLength(3);
});
