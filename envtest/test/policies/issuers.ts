// Tokens, keys and answers in the shapes that widely used issuers give them.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import * as env from '../../src/index.ts';
import { bearer, policy, prefix, route, target, to, world } from './fixture.ts';
import { HTML } from './logins.ts';
import { clientWith } from './sessions.ts';

const CLIENT = { id: '1234-abc.apps.example', secret: 'GOCSPX-a_b~c' };

/** An issuer behind the Service `NAME`, which logs anyone in at once. A test changes its `ways`. */
async function startScriptedIssuer(name, oidc = {}, metadata = {}) {
  const url = `http://${name}.default.svc`;
  const signer = await env.makeSigner('RS256');
  const ways = {
    claims: {},
    keys: () => [200, { keys: [signer.jwk] }],
    /** Takes the Basic credentials and the form. */
    knowsClient: () => true,
    refusal: [401, { error: 'unauthorized_client' }],
    tokens: () => ({}),
    userInfo: [200, { sub: 'ann' }],
  };
  async function answer(request) {
    const form = new URLSearchParams(await text(request));
    if (request.url === '/keys') return ways.keys(request.headers);
    if (request.url === '/info') return ways.userInfo;
    if (request.url !== '/token') {
      const paths = { authorization_endpoint: 'auth', token_endpoint: 'token' };
      const all = Object.entries({ ...paths, userinfo_endpoint: 'info', jwks_uri: 'keys' });
      const urls = Object.fromEntries(all.map(([key, path]) => [key, `${url}/${path}`]));
      const methods = ['client_secret_post', 'client_secret_basic'];
      return [
        200,
        { issuer: url, token_endpoint_auth_methods_supported: methods, ...urls, ...metadata },
      ];
    }
    if (!ways.knowsClient(atob(request.headers.authorization?.slice(6) ?? ''), form))
      return ways.refusal;
    const own = { iss: url, aud: CLIENT.id, iat: 1, nonce: form.get('code') ?? undefined };
    const tokens = { access_token: 'a', token_type: 'Bearer', refresh_token: 'r'.repeat(1500) };
    const id_token = await signer.sign({ ...own, ...ways.claims });
    return [200, { ...tokens, id_token, ...ways.tokens(form.get('grant_type')) }];
  }
  const server = createServer((request, response) => {
    void answer(request).then(([status, body]) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body)),
    );
  });
  const place = env.place({});
  const listening = await env.listen(server, place.address, place.port);
  const spec = {
    oidc: { issuer: url, clientID: CLIENT.id, clientSecretRef: { name }, ...oidc },
    jwt: { providers: [{ issuer: url }] },
  };
  const secret = env.secret(name, { 'client-secret': `\ufeff${CLIENT.secret}\r\n` });
  await world.protect(name, spec, env.serviceFor(name, place), secret);

  let ask = clientWith();
  const site = `https://${name}.test/`;
  return {
    ...listening,
    ways,
    spec,
    place,
    latestClient: () => ask,
    visit: () => ask(site),
    /** The status for a token that has not been seen before. */
    tryToken: async () =>
      world.status(site, bearer(await signer.sign({ iss: url, jti: randomUUID() }))),
    /** Returns the callback's status. */
    logIn: async () => {
      ask = clientWith();
      const { searchParams } = new URL((await ask(site, HTML)).headers.location);
      const [state, nonce] = ['state', 'nonce'].map((key) => searchParams.get(key));
      return (await ask(`${site}oauth2/callback?state=${state}&code=${nonce}`)).status;
    },
  };
}

export function describeIssuers() {
  let signer;
  beforeAll(async () => void (signer = await env.makeSigner('RS256')));

  function protect(name, more = {}, keys = [signer.jwk]) {
    const jwks = { inline: JSON.stringify({ keys }) };
    const providers = [{ issuer: env.TOKEN_ISSUER, audiences: ['shop'], jwks }];
    return world.protect(name, { jwt: { providers, ...more } });
  }
  const send = async (name, claims) =>
    world.proxy.request(`${name}.test`, bearer(await signer.sign(claims)));

  test('a key with no kid, as one made from a PEM, fits a token that has one', async () => {
    const other = await env.makeSigner('RS256', 'other');
    const unnamed = ({ jwk }) => ({ ...jwk, kid: undefined });
    await protect('unnamed', {}, [unnamed(other), unnamed(signer)]);
    expect((await send('unnamed', { aud: ['account', 'shop'] })).status).toBe(200);
    expect((await send('unnamed', { aud: 'account' })).status).toBe(401);
    await protect('unnamed', {}, [unnamed(other), { ...signer.jwk, kid: 'another' }]);
    expect((await send('unnamed', {})).status).toBe(401);
  });

  test('any name along the path of a claim may hold dots', async () => {
    const names = ['access.shop.web.roles', 'kubernetes.io.namespace', 'https://a.example/b.plan'];
    await protect('dotted', {
      claimsToHeaders: names.map((claim, index) => ({ claim, header: `x-${index}` })),
    });
    const { echo } = await send('dotted', {
      access: { shop: { roles: ['other'] }, 'shop.web': { roles: ['a', 'b'] } },
      'kubernetes.io': { namespace: 'team' },
      'https://a.example/b': { plan: 'gold' },
    });
    expect(echo.headers).toMatchObject({ 'x-0': 'a,b', 'x-1': 'team', 'x-2': 'gold' });
  });

  test('a long list of groups in another script reaches the backend as UTF-8', async () => {
    await protect('script', { claimsToHeaders: [{ claim: 'groups', header: 'x-groups' }] });
    const groups = Array.from({ length: 200 }, (_, index) => `/Отдел продаж/R&D+50%25 ${index}`);
    const { echo } = await send('script', { groups });
    expect(Buffer.from(echo.headers['x-groups'], 'latin1').toString()).toBe(groups.join());
  });

  test('a refusal says what is wrong with the token', async () => {
    await protect('reasons');
    const forged = bearer(await (await env.makeSigner('RS256')).sign());
    expect((await world.proxy.request('reasons.test', forged)).body).toContain('No key');
    expect((await send('reasons', { iss: `${env.TOKEN_ISSUER}/` })).body).toContain('iss');
    expect((await send('reasons', { exp: 1 })).body).toContain('expired');
    expect((await send('reasons', { aud: 'bank' })).body).toContain('aud');
    expect((await world.proxy.request('reasons.test', bearer('opaque'))).body).toContain('JWT');
  });

  test("a route is closed while its issuer's Service is gone, and has the last keys once that is back", async () => {
    const issuer = await startScriptedIssuer('reinstalled');
    expect(await issuer.tryToken()).toBe(200);
    await issuer.stop();
    await world.api.delete(env.service('reinstalled'));
    await env.eventually(async () => (await issuer.tryToken()) === 500);
    await world.apply(env.serviceFor('reinstalled', issuer.place));
    await env.eventually(async () => (await issuer.tryToken()) !== 500);
    expect(await issuer.tryToken()).toBe(200);
  });

  test('keys are fetched with a User-Agent, without which firewalls refuse', async () => {
    const { ways, tryToken } = await startScriptedIssuer('walled');
    const keys = ways.keys;
    let sent;
    ways.keys = (headers) => keys((sent = headers));
    const unknown = bearer(await signer.sign({ iss: 'http://walled.default.svc' }));
    expect(await tryToken()).toBe(200);
    await env.eventually(async () => (await world.status('walled.test', unknown)) === 401 && sent);
    expect(sent).toHaveProperty('user-agent');
  });

  test("a login passes over an issuer's endpoint that refuses connections", async () => {
    const { logIn, place } = await startScriptedIssuer('rolling');
    await world.apply(env.endpointSlice('rolling', [env.place({}), place, env.place({})]));
    for (let turn = 0; turn < 3; turn++) expect(await logIn()).toBe(302);
  });

  test.each([
    ['undecoded', (basic) => basic === `${CLIENT.id}:${CLIENT.secret}`],
    ['posted', (basic, form) => !basic && form.get('client_secret') === CLIENT.secret],
  ])("an issuer may take the client's secret only %s", async (name, knowsClient) => {
    const { ways, logIn, visit } = await startScriptedIssuer(name);
    ways.knowsClient = knowsClient;
    expect(await logIn()).toBe(302);
    expect((await visit()).status).toBe(200);
  });

  test('a session outlives a refusal of the client, whatever the issuer calls that', async () => {
    const { ways, logIn, visit } = await startScriptedIssuer('refused');
    ways.tokens = (grant) => ({ expires_in: grant === 'refresh_token' ? 3600 : 1 });
    await logIn();
    ways.knowsClient = () => false;
    await env.eventually(async () => (await visit()).status !== 200);
    expect((await visit()).status).toBe(503);
    ways.knowsClient = () => true;
    expect((await visit()).status).toBe(307);
  });

  test.each([
    [400, 'unauthorized_client'],
    [401, 'token_inactive'],
    [500, 'invalid_request'],
  ])('a refresh that gets %d %s leads to a new login', async (status, error) => {
    const { ways, logIn, visit } = await startScriptedIssuer(`ended-${status}`);
    ways.tokens = () => ({ expires_in: 1 });
    await logIn();
    Object.assign(ways, { knowsClient: () => false, refusal: [status, { error }] });
    await env.eventually(async () => (await visit()).status === 401);
  });

  test('a session outlives a refresh that gets 500 server_error', async () => {
    const { ways, logIn, visit } = await startScriptedIssuer('faulty');
    ways.tokens = (grant) => ({ expires_in: grant === 'refresh_token' ? 3600 : 1 });
    await logIn();
    Object.assign(ways, { knowsClient: () => false, refusal: [500, { error: 'server_error' }] });
    await env.eventually(async () => (await visit()).status === 503);
    ways.knowsClient = () => true;
    expect((await visit()).status).toBe(307);
  });

  test("a refresh with no ID token leads to a new login if the user's info is refused", async () => {
    const { ways, logIn, visit } = await startScriptedIssuer('mute');
    ways.tokens = (grant) =>
      grant === 'refresh_token' ? { id_token: undefined } : { expires_in: 1 };
    ways.userInfo = [403, ''];
    await logIn();
    await env.eventually(async () => (await visit()).status === 401);
  });

  test("a limit by a claim of the user's info tells apart sessions that are older than it", async () => {
    const { ways, logIn, latestClient, spec } = await startScriptedIssuer('counted');
    const visitors = [];
    for (const sub of ['ann', 'bob']) {
      Object.assign(ways, { claims: { sub }, tokens: () => ({ refresh_token: sub }) });
      await logIn();
      visitors.push([sub, latestClient()]);
    }
    const rateLimits = [{ requests: 2, per: '24h', by: [{ claim: 'email' }] }];
    await world.apply(policy('counted', { ...spec, rateLimits }));
    for (const [sub, ask] of visitors) {
      Object.assign(ways, { claims: { sub }, userInfo: [200, { sub, email: `${sub}@a.test` }] });
      const statuses = [];
      for (let turn = 0; turn < 3; turn++)
        statuses.push((await ask('https://counted.test/')).status);
      expect(statuses).toEqual([307, 200, 429]);
    }
  });

  test("a login for a limited route needs no refresh, though its callback's route has no limit", async () => {
    const { ways, logIn, visit, spec } = await startScriptedIssuer('looping');
    const rules = [
      { name: 'limited', backendRefs: [to('web')] },
      { name: 'callback', matches: [prefix('/oauth2')], backendRefs: [to('web')] },
    ];
    const rateLimits = [{ requests: 1, per: '24h', by: [{ claim: 'email' }] }];
    const targetRefs = [target('HTTPRoute', 'looping', 'limited')];
    await world.apply(route('looping', rules), policy('looping', spec));
    await world.apply(policy('looping-limit', { targetRefs, rateLimits }));
    for (const sub of ['ann', 'bob']) {
      Object.assign(ways, { claims: { sub }, userInfo: [200, { sub, email: `${sub}@a.test` }] });
      await logIn();
      expect([(await visit()).status, (await visit()).status]).toEqual([200, 429]);
    }
  });

  test('a large session is kept from the backend, also once it is known', async () => {
    const { ways, logIn, visit } = await startScriptedIssuer('heavy');
    ways.claims = { groups: Array.from({ length: 60 }, () => randomUUID()) };
    await logIn();
    for (let turn = 0; turn < 4; turn++)
      expect((await visit()).echo.headers).not.toHaveProperty('cookie');
  });

  test('a token that lasts 0 seconds is not refreshed without end', async () => {
    const { ways, logIn, visit } = await startScriptedIssuer('endless');
    ways.tokens = () => ({ expires_in: 0 });
    await logIn();
    expect((await visit()).status).toBe(200);
  });

  test("a login does without the user's info if that is refused with a bare status", async () => {
    const { ways, logIn } = await startScriptedIssuer('bare', {
      claimsToHeaders: [{ claim: 'phone', header: 'x-phone' }],
    });
    ways.userInfo = [403, ''];
    expect(await logIn()).toBe(302);
  });

  test('a refresh with no ID token does not lock out a user whose groups were in that', async () => {
    const { ways, logIn, visit } = await startScriptedIssuer('forgetful', {
      requireClaims: [{ claim: 'groups', anyOf: ['staff'] }],
    });
    ways.claims = { groups: ['staff'] };
    ways.tokens = (grant) =>
      grant === 'refresh_token' ? { id_token: undefined } : { expires_in: 1 };
    await logIn();
    await env.eventually(async () => (await visit()).status !== 200);
    ways.tokens = () => ({});
    expect((await visit()).status).toBe(401);
    await logIn();
    expect((await visit()).status).toBe(200);
  });

  test('a user with more groups than a cookie holds logs in, and follows edits of the policy', async () => {
    const groups = Array.from({ length: 200 }, () => randomUUID());
    const requiring = (group) => ({ requireClaims: [{ claim: 'groups', anyOf: [group] }] });
    const { ways, logIn, visit, spec } = await startScriptedIssuer('grouped', requiring(groups[7]));
    ways.claims = { groups };
    expect(await logIn()).toBe(302);
    expect((await visit()).status).toBe(200);
    for (const [group, status] of [
      ['other', 403],
      [groups[199], 200],
    ]) {
      await world.apply(policy('grouped', { oidc: { ...spec.oidc, ...requiring(group) } }));
      await visit();
      expect((await visit()).status).toBe(status);
    }
  });

  test('a user with many groups logs in again if the policy changes and a refresh tells no claims', async () => {
    const groups = Array.from({ length: 200 }, () => randomUUID());
    const requiring = (group) => ({ requireClaims: [{ claim: 'groups', anyOf: [group] }] });
    const { ways, logIn, visit, spec } = await startScriptedIssuer('terse', requiring(groups[7]), {
      userinfo_endpoint: undefined,
    });
    ways.claims = { groups };
    ways.tokens = (grant) => (grant === 'refresh_token' ? { id_token: undefined } : {});
    await logIn();
    await world.apply(policy('terse', { oidc: { ...spec.oidc, ...requiring(groups[8]) } }));
    await visit();
    expect((await visit()).status).toBe(401);
    await logIn();
    expect((await visit()).status).toBe(200);
  });
}
