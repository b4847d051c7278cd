import { object, onCleanUp, useCleanUp } from '@holdfast/envtest';
import * as e2e from '../../src/index.ts';
import { get, kubectl, list, Release, Site, soon } from '../../src/index.ts';

useCleanUp();

const DELAY_S = 6;
const CHECK = `
  const request = { host: process.env.FLEET_ADDRESS, headers: { host: 'shop.test' } };
  require('node:http').get(request, ({ statusCode }) => process.exit(statusCode === 200 ? 0 : 1));
`;

let release: Release;
/** In the order in which a plan takes their fleets. */
let sites: Site[];

beforeAll(async () => {
  await e2e.installGatewayApi();
  release = await Release.install('upgrades', {
    image: { pullPolicy: 'Never' },
    manager: {
      pollInterval: '500ms',
      leaseDuration: '10s',
      renewDeadline: '8s',
      retryPeriod: '1s',
    },
  });
  onCleanUp(() => kubectl('delete upgradeplan/weekend --ignore-not-found'));
  sites = await Promise.all([Site.behindGateway(release), Site.behindIngress(release)]);
}, 400_000);

const applyPlan = (spec) => e2e.apply(object('UpgradePlan', 'weekend', { spec }));
const inState = (state) =>
  soon(async () => expect(await kubectl('get upgradeplan/weekend --no-headers')).toMatch(state));

const told = (...reasons) =>
  soon(async () => {
    const story = await kubectl('events --for upgradeplan/weekend');
    expect(story.split(/\s+/)).toEqual(expect.arrayContaining(reasons));
  });

/** Those that are not draining. */
async function proxiesOf({ fleet }: Site) {
  const pods = await list(`pods -n ${fleet.namespace} -l holdfast.dev/fleet=${fleet.name}`);
  return pods
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .map(({ metadata, spec }) => ({
      name: metadata.name,
      made: Date.parse(metadata.creationTimestamp),
      image: spec.containers[0].image,
    }));
}
const allProxies = () => Promise.all(sites.map(proxiesOf));

async function failuresDuring(work) {
  let second;
  const first = await sites[0].failuresDuring(async () => {
    second = await sites[1].failuresDuring(work);
  });
  return [...first, ...second];
}

/** With SIGKILL, so that it releases nothing. */
async function kill({ name, namespace }) {
  const { status } = await get(`pod/${name} -n ${namespace}`);
  const container = status.containerStatuses[0].containerID.replace('containerd://', '');
  await e2e.onNode(['ctr', '--namespace=k8s.io', 'tasks', 'kill', '--signal=SIGKILL', container]);
}

test('a plan waits for its window, upgrades the fleets in turn through a leader kill, and fails no request', async () => {
  const [old, image, leader] = await Promise.all([
    allProxies(),
    e2e.tagImage('2.0.0'),
    release.leader(),
  ]);
  const spec = {
    version: '2.0.0',
    verify: { image, command: ['node', '--eval', CHECK] },
    postCompleteDelay: `${DELAY_S}s`,
  };
  const hoursAhead = (hours: number) => `${(new Date().getUTCHours() + 24 + hours) % 24}:00`;

  const failures = await failuresDuring(async () => {
    await applyPlan({ ...spec, window: { startTime: hoursAhead(2), endTime: hoursAhead(3) } });
    await inState(/2\.0\.0 +Waiting +0\/2 +\S+:00:00Z/);
    await told('Waiting');
    expect(await allProxies()).toEqual(old);

    await applyPlan({ ...spec, window: { startTime: hoursAhead(-1), endTime: hoursAhead(2) } });
    await soon(async () => (await proxiesOf(sites[0])).some((pod) => pod.image === image));
    await kill(leader);
    await inState(/Applying +1\/2 +ingress\/upgrades/);
    await inState(/Complete +2\/2/);
  });

  expect(failures).toEqual([]);
  expect(await release.managers()).toContainEqual(expect.objectContaining({ exitCode: 137 }));
  const [first, second] = await allProxies();
  expect([...first, ...second].map((pod) => pod.image)).toEqual([image, image, image, image]);
  const jobs = await list(`jobs -n ${release.namespace} --sort-by=.metadata.creationTimestamp`);
  expect(jobs).toMatchObject([{ status: { succeeded: 1 } }, { status: { succeeded: 1 } }]);
  const firstVerified = Date.parse(jobs[0].status.completionTime);
  for (const { made } of second)
    expect(made - firstVerified).toBeGreaterThanOrEqual(DELAY_S * 1000);
  await told('Validated', 'Resolved', 'SyncJob', 'JobCompleteWaiting', 'JobComplete', 'Complete');
}, 400_000);

test('a plan with a broken image rolls back, halts, and fails no request', async () => {
  const old = await allProxies();
  const failures = await failuresDuring(async () => {
    await applyPlan({ version: '3.0.0-missing', progressDeadline: '8s', postCompleteDelay: '1h' });
    await soon(async () => (await proxiesOf(sites[0])).some(({ image }) => /missing/.test(image)));
    await told('RolloutStalled', 'RolledBack');
    await soon(async () => expect(await allProxies()).toEqual(old));
  });
  expect(failures).toEqual([]);
  await inState(/3\.0\.0-missing +Halted +0\/2/);
});
