// Whatever the CRDs of a release let users store, today's CRDs and today's code must accept.
import { execFileSync } from 'node:child_process';
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'yaml';
import { readSpec } from '../../../packages/manager/src/upgrades/spec.ts';
import { Cluster } from '../../../packages/parser/test/support/cluster.ts';
import * as env from '../../src/index.ts';

env.useCleanUp();

const git = (...args) =>
  execFileSync('git', args, { cwd: env.inRepository('.'), encoding: 'utf8' });

function crdsAt(commit) {
  const files = git('ls-tree', '--name-only', commit, 'charts/holdfast/crds/').trim().split('\n');
  return files.map((file) => parse(git('show', `${commit}:${file}`)));
}

/** Keywords that allow something, so that removing one refuses or prunes it. */
const ALLOWING = ['nullable', 'x-kubernetes-preserve-unknown-fields', 'x-kubernetes-int-or-string'];
const isSubset = (some, all = []) => some.every((a) => all.some((b) => isDeepStrictEqual(a, b)));
const rulesOf = (validations) => validations?.map(({ rule }) => rule);

/** A rule that holds whenever a field is absent cannot refuse an object from before that field. */
const isForNewField = (rule, properties) => {
  const [, field] = /^!has\(self\.(\w+)\) \|\| [^?]*$/.exec(rule) ?? [];
  return field !== undefined && properties !== undefined && !(field in properties);
};

function isNoStricter(keyword, was, is, properties) {
  if (['description', 'example'].includes(keyword) || isDeepStrictEqual(was, is)) return true;
  if (ALLOWING.includes(keyword)) return is === true;
  if (is === undefined) return keyword !== 'default';
  if (keyword.startsWith('max')) return is >= was;
  if (keyword.startsWith('min')) return is <= was;
  if (keyword === 'enum') return was !== undefined && isSubset(was, is);
  if (keyword === 'required') return isSubset(is, was);
  if (keyword !== 'x-kubernetes-validations') return false;
  return isSubset(
    rulesOf(is).filter((rule) => !isForNewField(rule, properties)),
    rulesOf(was),
  );
}

/** Each place where a schema may refuse, prune or change what an older one stored. */
function narrowings(older, newer, path) {
  if (!older) return [];
  if (!newer) return [`${path} is gone`];
  return Object.keys({ ...older, ...newer }).flatMap((keyword) => {
    const [was, is] = [older[keyword], newer[keyword]];
    if (keyword === 'properties')
      return Object.keys(was ?? {}).flatMap((name) =>
        narrowings(was[name], is?.[name], `${path}.${name}`),
      );
    if (keyword === 'items' || keyword === 'additionalProperties')
      return narrowings(was, is, `${path}[]`);
    return isNoStricter(keyword, was, is, older.properties) ? [] : `${path}: ${keyword}`;
  });
}

test.each([
  [{ maxLength: 5 }, { maxLength: 4 }],
  [{}, { minimum: 0 }],
  [{ enum: ['a', 'b'] }, { enum: ['a'] }],
  [{}, { required: ['a'] }],
  [{}, { default: 1 }],
  [{ nullable: true }, {}],
  [{}, { 'x-kubernetes-validations': [{ rule: 'false' }] }],
  [
    { properties: { a: {} } },
    { properties: { a: {} }, 'x-kubernetes-validations': [{ rule: '!has(self.a) || false' }] },
  ],
  [{ items: { properties: { a: {} } } }, { items: { properties: { b: {} } } }],
])('the comparison of schemas objects to %j becoming %j', (older, newer) => {
  expect(narrowings(older, newer, 'spec')).toHaveLength(1);
});

const text = (length) => 'a'.repeat(length);
const times = (length, item) => Array.from({ length }, (_, index) => item(index));
const labels = (count) => Object.fromEntries(times(count, (index) => [`key-${index}`, '']));

/** At the limits of release 0.1. */
const SPECS = [
  ['FleetConfig', undefined],
  [
    'FleetConfig',
    { replicas: 0, autoscaled: false, headerBufferBytes: 16_384, trustedProxies: [] },
  ],
  [
    'FleetConfig',
    {
      replicas: 1000,
      image: text(512),
      resources: { requests: { cpu: 2, memory: '1e3' }, limits: { memory: '0.5Gi' } },
      scheduling: {
        // Kubernetes counts characters, and JavaScript's `length` counts these twice.
        nodeSelector: { role: '🚀'.repeat(63) },
        affinity: { nodeAffinity: { anything: [1] }, podAffinity: {}, podAntiAffinity: {} },
        tolerations: times(64, () => ({
          key: '',
          effect: 'NoExecute',
          tolerationSeconds: 2 ** 60,
        })),
        topologySpreadConstraints: times(16, () => ({
          maxSkew: 1,
          topologyKey: 'z',
          whenUnsatisfiable: 'ScheduleAnyway',
          minDomains: 2,
        })),
        priorityClassName: text(253),
      },
      podAnnotations: labels(64),
      service: {
        annotations: labels(64),
        loadBalancerClass: text(317),
        loadBalancerSourceRanges: times(1024, () => '192.0.2.1/24'),
        nodePorts: times(64, (index) => ({ port: 64 - index, nodePort: 65_535 - index })),
      },
      defaultCertificate: { name: `a..${text(250)}`, namespace: text(63) },
      trustedProxies: ['0.0.0.0/0', '::/0'],
      timeouts: { connect: '1ms', idle: '0.5m30s', tunnel: '596h', oldWorker: '1s'.repeat(16) },
      headerBufferBytes: 262_144,
    },
  ],
  ['UpgradePlan', { version: text(128), fleetSelector: {}, window: {} }],
  [
    'UpgradePlan',
    {
      instance: text(63),
      fleetSelector: {
        matchLabels: labels(64),
        matchExpressions: [
          { key: '', operator: 'NotIn', values: times(1024, String) },
          { key: 'a', operator: 'Exists' },
        ],
      },
      channel: 'http://127.0.0.1/'.padEnd(2048, 'a'),
      channelInterval: '1s',
      concurrency: 100,
      window: { days: times(7, () => 'SA'), startTime: '0:00', endTime: '23:59', timeZone: 'UTC' },
      progressDeadline: '720h',
      verify: { image: text(1024), command: times(256, () => ''), args: [text(65_536)] },
      postCompleteDelay: '1.5m',
    },
  ],
];

for (const { version, commit, inHistory } of env.releases()) {
  const suite = inHistory ? describe : describe.skip;
  const unless = inHistory ? '' : ' (skipped: this clone does not have its commit)';

  suite(`the CRDs of ${version}${unless}`, () => {
    test("are nowhere more lenient than today's, and keep their names, versions and columns", () => {
      const today = env.readManifests(env.inRepository('charts/holdfast/crds'));
      for (const { metadata, spec } of crdsAt(commit)) {
        const { versions, ...identity } = spec;
        const current = today.find((crd) => crd.metadata.name === metadata.name)?.spec;
        expect(current).toMatchObject(identity);
        for (const { schema, additionalPrinterColumns, storage, ...served } of versions) {
          const same = current.versions.find(({ name }) => name === served.name);
          expect(same).toMatchObject(served);
          expect(same.additionalPrinterColumns).toEqual(
            expect.arrayContaining(additionalPrinterColumns),
          );
          expect(
            narrowings(schema.openAPIV3Schema, same.schema.openAPIV3Schema, spec.names.kind),
          ).toEqual([]);
        }
      }
    });

    test('store objects that stay whole, valid and readable after an upgrade', async () => {
      const controlPlane = await env.startControlPlane();
      const { api } = controlPlane;
      const objects = SPECS.map(([kind, spec], index) => env.object(kind, `at-${index}`, { spec }));
      await env.installHoldfastCrds(api, crdsAt(commit));
      await api.apply(objects);

      await env.installHoldfastCrds(api);
      // A running API server takes up a changed schema at a moment that cannot be observed.
      await controlPlane.restart();
      for (const object of objects) {
        const stored = await env.eventually(() => api.get(object));
        expect(stored.spec).toEqual(object.spec);
        // An update is not checked where it changes nothing, but a restore from a backup is.
        await api.create(
          env.object(object.kind, `${object.metadata.name}-again`, { spec: stored.spec }),
        );
        if (object.kind === 'FleetConfig')
          expect(new Cluster([stored]).problems(stored)).toEqual([]);
        else expect(readSpec(stored.spec)).toHaveProperty('concurrency');
      }
    });
  });
}
