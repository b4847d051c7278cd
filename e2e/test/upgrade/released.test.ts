import { readFileSync } from 'node:fs';
import { inRepository, useCleanUp } from '@holdfast/envtest';
import * as e2e from '../../src/index.ts';
import { CHART, kubectl, Release, Site, soon } from '../../src/index.ts';

useCleanUp();

const RELEASED = inRepository('.tools/e2e/released');

test("the documented upgrade from the last release's chart and image fails no request, nor does a rollback", async () => {
  const old = readFileSync(`${RELEASED}/name`, 'utf8').trim();
  await e2e.run(['bash', '-c', `e2e/images/import.sh <"$0"`, `${RELEASED}/image.tar`]);
  await e2e.removeCrds();
  await e2e.installGatewayApi();
  const chart = `${RELEASED}/source/charts/holdfast`;
  const release = await Release.install('holdfast', {}, { chart, image: old });
  const sites = await Promise.all([Site.behindIngress(release), Site.behindGateway(release)]);

  /** Waits until only this image runs, and a change of endpoints still reaches the proxies. */
  const runs = async (image) => {
    await soon(async () => {
      const groups = await Promise.all([release.managers(), ...sites.map((one) => one.proxies())]);
      expect(groups.flat()).toMatchObject(Array(6).fill({ image, ready: true, restarts: 0 }));
    });
    for (const site of sites) {
      await e2e.deployBackend(site.namespace, { answer: image });
      await soon(async () => (await site.request()).backend === image);
    }
  };
  await runs(old);

  const done = (async () => {
    const crds = await release.helm(['show', 'crds', CHART]);
    await kubectl('apply --server-side --force-conflicts -f -', crds);
    await release.upgrade({});
    await runs(e2e.setting('E2E_IMAGE'));
    await release.helm(['rollback', release.name, '--wait']);
    await runs(old);
    // As docs/install.md says: release 0.1 does not know the finalizer.
    await kubectl('patch gatewayclass holdfast --type merge -p {"metadata":{"finalizers":null}}');
  })();
  const failures = await Promise.all(sites.map((site) => site.failuresDuring(() => done)));
  expect(failures.flat()).toEqual([]);
}, 600_000);
