import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import * as env from '../../src/index.ts';
import { openBrowser } from './browser.ts';
import {
  basic,
  OFFICE,
  route,
  startValkey,
  tally,
  to,
  USERS,
  withHeaders,
  world,
} from './fixture.ts';

const HOST = 'store.example.com';

/** The guide's manifests, which the end of the test takes back. */
function manifestsOf(guide) {
  const text = readFileSync(env.inRepository(`docs/guides/${guide}.md`), 'utf8');
  const objects = [...text.matchAll(/```yaml\n(.*?)```/gs)].map(([, yaml]) => parse(yaml));
  env.onCleanUp(() => world.api.delete(objects.filter(({ kind }) => kind.endsWith('Policy'))));
  return objects;
}

export function describeGuides() {
  let pods;
  beforeAll(async () => {
    pods = [await env.startBackend('good'), await env.startBackend('bad')];
    await world.apply(
      env.serviceFor('shop', pods),
      route('store', [{ backendRefs: [to('shop')] }], { hostnames: [HOST] }),
    );
  });

  test('protect a route', async () => {
    await world.api.apply(env.secret('staff', { auth: USERS }), manifestsOf('protect-a-route'));
    expect((await world.holdfast('wait', 'routepolicy/staff')).code).toBe(0);
    expect(await world.status(HOST, basic())).toBe(403);
    expect(await world.status(HOST, OFFICE)).toBe(401);
    expect(await world.status(HOST, { ...OFFICE, ...basic() })).toBe(200);
  });

  test('add a login', async () => {
    const client = { id: 'store', secret: 'THE-SECRET' };
    const issuer = await env.startIssuer({
      url: 'http://id.default.svc',
      client,
      redirectUris: [`https://${HOST}/oauth2/callback`],
    });
    issuer.groups.set('ann', ['staff']);
    await world.apply(
      env.serviceFor('id', issuer),
      env.secret('store-oidc', { 'client-secret': client.secret }),
      manifestsOf('add-a-login'),
    );
    const browser = await openBrowser(issuer);
    expect((await browser.logIn(`https://${HOST}/`, 'ann')).headers['x-email']).toBe(
      'ann@example.com',
    );
    expect(await world.status(HOST)).toBe(401);
  });

  test('limit a client', async () => {
    const [limits, store] = manifestsOf('limit-a-client');
    let key = 0;
    const burst = async () => {
      const extras = withHeaders({ 'x-api-key': key++ });
      return (await tally(30, () => world.status(HOST, extras)))[200];
    };
    await world.apply(limits);
    // The bucket fills a little meanwhile.
    expect(await burst()).toBeLessThan(15);
    await startValkey();
    await world.apply(store);
    await env.eventually(async () => expect(Math.floor((await burst()) / 10)).toBe(2));
  });

  test('ride out a bad pod', async () => {
    await world.apply(manifestsOf('ride-out-a-bad-pod'));
    pods[1].behaviour = ({ path }) => (path === '/up' ? { status: 500 } : {});
    await env.eventually(async () =>
      expect(await tally(20, async () => (await world.proxy.request(HOST)).backend)).toEqual({
        good: 20,
      }),
    );
  });

  (env.haproxyAtLeast('3.0') ? test : test.skip)('turn on HTTP/3', async () => {
    const url = `https://${HOST}/`;
    await world.api.apply(manifestsOf('turn-on-http3'));
    await env.eventually(async () =>
      expect((await world.proxy.request(url)).headers['alt-svc']).toBe('h3=":443"; ma=3600'),
    );
    expect((await env.requestHttp3(world.proxy.target(url))).status).toBe(200);
  });
}
