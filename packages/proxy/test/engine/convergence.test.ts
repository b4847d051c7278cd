import { ProxyConfig, type Change } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { systemClock } from '../../src/system.ts';
import fc from 'fast-check';
import {
  backend,
  certificate,
  http,
  https,
  removed,
  route,
  settings,
  tcp,
  tls,
} from './entries.ts';
import { startDataPlane, type Fixture } from './fixture.ts';

env.useCleanUp();

const PATTERNS = ['a.zone.test', 'b.zone.test', '*.zone.test', '**.zone.test', '**'];
const HOSTS = ['a.zone.test', 'b.zone.test', 'c.zone.test', 'x.y.zone.test', 'else.test'];
const RETRY = { attempts: 1, codes: [500] };

function arbitraryChange(servers: env.Backend[], pairs: env.Certificate[]) {
  const pattern = fc.constantFrom(...PATTERNS);
  const backendKey = fc.constantFrom('p', 'q', 'r');
  const streamKey = fc.constantFrom('s', 't');
  const certificateKey = fc.constantFrom('c', 'd', 'e');
  const certificates = fc.uniqueArray(certificateKey, { maxLength: 2 });
  // One endpoint at most, so that the answer to a request is certain.
  const endpoints = fc.subarray(servers, { maxLength: 1 });
  const often = (arbitrary: fc.Arbitrary<Change>) => ({ arbitrary, weight: 4 });
  const seldom = (arbitrary: fc.Arbitrary<Change>) => ({ arbitrary, weight: 1 });
  return fc.oneof(
    often(fc.tuple(backendKey, endpoints).map(([key, at]) => backend(key, at))),
    often(fc.tuple(pattern, backendKey).map(([host, to]) => route(host, to))),
    often(
      fc
        .tuple(certificateKey, fc.constantFrom(...pairs))
        .map(([key, pair]) => certificate(key, pair)),
    ),
    often(fc.tuple(pattern, certificates).map(([host, keys]) => https(host, keys))),
    seldom(
      fc
        .tuple(pattern, backendKey)
        .map(([host, to]) => route(host, to, { policies: { retry: RETRY } })),
    ),
    seldom(
      fc.tuple(streamKey, endpoints).map(([key, at]) => backend(key, at, { protocol: 'tcp' })),
    ),
    seldom(
      fc
        .tuple(pattern, streamKey, certificates)
        .map(([host, to, keys]) => tls(host, to, { certificates: keys })),
    ),
    seldom(streamKey.map((to) => tcp(9000, to))),
    seldom(certificateKey.map((key) => settings({ defaultCertificate: key }))),
    seldom(backendKey.map((key) => removed('backends', key))),
    seldom(certificateKey.map((key) => removed('certificates', key))),
    seldom(pattern.map((host) => removed('routes', host))),
    often(pattern.map((host) => removed('listeners', `443/${host}`))),
  );
}

/** Who answers each host on each port, and with which certificate. */
async function behaviour(proxy: Fixture) {
  const urls = [
    'http://a.zone.test:9000/',
    ...HOSTS.flatMap((host) => [`http://${host}/`, `https://${host}/`]),
  ];
  const observe = async (url: string) => {
    const reply = await proxy.request(url).catch(() => undefined);
    const { subject, fingerprint256 } = reply?.certificate ?? {};
    // Each proxy has a self-signed certificate of its own.
    const presented = String(subject?.CN).startsWith('Holdfast') ? 'self-signed' : fingerprint256;
    return [url, reply?.status, reply?.backend, presented];
  };
  return { answers: await Promise.all(urls.map(observe)), refused: proxy.refused() };
}

test.each([
  ['with no periodic work', 3_600_000, 0],
  ['between sweeps and audits', 2, 0],
  ['that wait for their reloads', 3_600_001, 60_000],
])(
  'after any run of deltas %s, HAProxy acts as one started from the final snapshot',
  async (_, tickMs, intervalMs) => {
    const servers = await Promise.all(
      ['one', 'two', 'three'].map((name) => env.startBackend(name)),
    );
    const pairs = [
      env.makeCertificate('*.zone.test'),
      env.makeCertificate(['a.zone.test', 'else.test'], { keyType: 'rsa' }),
      env.makeCertificate(['b.zone.test', 'x.y.zone.test']),
    ];
    const delta = fc.array(arbitraryChange(servers, pairs), { minLength: 1, maxLength: 5 });
    const runs = fc.sample(fc.array(delta, { minLength: 4, maxLength: 12 }), {
      seed: 20_260 + tickMs,
      numRuns: intervalMs ? 6 : 15,
    });

    // Each run carries on from the last, so the live proxy's history keeps growing.
    const config = new ProxyConfig([http()]);
    let skipped = 0;
    const clock = { ...systemClock, now: () => systemClock.now() + skipped };
    const reloadLimits = { namespace: { burst: 1, intervalMs }, fleet: { burst: 1, intervalMs } };
    const live = await startDataPlane(config.snapshot(), { tickMs, clock, reloadLimits });
    for (const deltas of runs) {
      for (const changes of deltas) await live.apply(...config.apply(changes));
      skipped += intervalMs;
      if (intervalMs) await live.apply();
      const expected = await env.withCleanUp(async () =>
        behaviour(await startDataPlane(config.snapshot())),
      );
      expect(await behaviour(live)).toEqual(expected);
    }
    expect(await live.count('drift_repairs')).toBe(0);
    expect(live.log.filter((line) => !line.includes('"level":"info"'))).toEqual([]);
  },
);
