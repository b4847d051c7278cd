import * as env from '../../src/index.ts';
import { openBrowser } from './browser.ts';
import { bearer, policy, prefix, route, to, withHeaders, world } from './fixture.ts';

const CLIENT = { id: 'shop', secret: 'a secret of the client' };
const ISSUER = 'https://id.default.svc';
export const HTML = { accept: 'text/html' };

export async function startLogin(
  name,
  { tokenSeconds = 3600, callback = '/oauth2/callback', ...oidc } = {},
  more = {},
) {
  const authority = env.makeCa('Issuers');
  const tls = env.makeCertificate('id.default.svc', { issuer: authority });
  const issuer = await env.startIssuer({
    url: ISSUER,
    client: CLIENT,
    tls,
    tokenSeconds,
    redirectUris: [`https://${name}.test${callback}`],
    afterLogoutUris: ['https://mark.test/bye'],
  });
  const spec = {
    oidc: {
      issuer: ISSUER,
      clientID: CLIENT.id,
      clientSecretRef: { name: 'client' },
      caConfigMapRef: { name: `${name}-ca` },
      claimsToHeaders: [{ claim: 'email', header: 'x-email' }],
      ...oidc,
    },
    ...more,
  };
  await world.protect(
    name,
    spec,
    env.serviceFor('id', issuer, { port: 443 }),
    env.secret('client', { 'client-secret': `${CLIENT.secret}\n` }),
    env.object('ConfigMap', `${name}-ca`, { data: { 'ca.crt': authority.cert } }),
  );
  return { issuer, spec, browser: await openBrowser(issuer) };
}

export function describeLogins() {
  test('Chromium logs in, is refreshed and logs out, through two proxies in turn', async () => {
    const { issuer, browser } = await startLogin('login', {
      tokenSeconds: 2,
      afterLogoutURL: 'https://mark.test/bye',
      forwardAccessToken: true,
    });
    const url = 'https://login.test/cart?item=a%20b';
    const first = await browser.logIn(url, 'ann');
    expect(first).toMatchObject({
      path: '/cart?item=a%20b',
      headers: { 'x-email': 'ann@example.com', authorization: expect.stringMatching(/^Bearer ./) },
    });
    expect(await browser.page.context().cookies(url)).toMatchObject([
      { name: expect.stringMatching(/^__Host-/), httpOnly: true, secure: true, sameSite: 'Lax' },
    ]);

    let { authorization } = first.headers;
    for (let turn = 0; turn < 2; turn++) {
      await browser.nextProxy();
      const before = authorization;
      await env.eventually(
        async () =>
          before !== ({ authorization } = (await browser.visit(url)).headers).authorization,
      );
    }
    expect(new Set(issuer.grants.slice(1))).toEqual(new Set(['refresh_token']));

    await browser.nextProxy();
    const stolen = withHeaders({ cookie: await browser.cookies(url) });
    await browser.page.goto('https://login.test/oauth2/logout');
    await browser.page.click('button[value=yes]');
    await browser.page.waitForURL('https://mark.test/bye');
    expect(await browser.cookies(url)).toBe('');
    await world.proxy.serves(url, 401, stolen);
    await browser.page.goto(url);
    await browser.page.waitForSelector('[name=login]');
  });

  test('a session outlives the manager, a new proxy and the issuer, and is of no use elsewhere', async () => {
    const { issuer, browser, spec } = await startLogin('lasting');
    await world.apply(
      route('lasting', [{ backendRefs: [to('web')] }], {
        hostnames: ['lasting.test', 'sibling.test'],
      }),
    );
    await world.protect('neighbour', spec);
    await browser.logIn('https://lasting.test/', 'ann');
    const cookie = await browser.cookies('https://lasting.test/');
    const status = (host, sent = cookie) =>
      world.status(`https://${host}`, withHeaders({ cookie: sent }));
    for (let turn = 0; turn < 3; turn++) {
      const { echo } = await world.proxy.request(
        'https://lasting.test',
        withHeaders({ cookie, 'x-email': 'root' }),
      );
      expect(echo.headers['x-email']).toBe('ann@example.com');
    }
    expect(await status('sibling.test')).toBe(401);
    expect(await status('neighbour.test')).toBe(401);
    expect(await status('lasting.test', cookie.replace(/.{8}$/, 'AAAAAAAA'))).toBe(401);
    const { output } = await world.holdfast('explain', 'https://lasting.test', '-o', 'json');
    expect(output).toContain(`has browsers log in at ${ISSUER}`);
    expect(output + world.proxy.log + world.manager.log).not.toContain(CLIENT.secret);

    await issuer.stop();
    await world.manager.stop();
    await world.proxy.killHaproxy();
    await world.proxy.restart();
    await world.proxy.until('/readyz');
    await world.proxy.serves('https://lasting.test', 200, withHeaders({ cookie }));
    await world.manager.restart();
    await world.apply();

    await world.apply(policy('lasting', { oidc: { ...spec.oidc, sessionLifetime: '1s' } }));
    await world.proxy.serves('https://lasting.test', 401, withHeaders({ cookie }));
  });

  test('a required claim refuses a user who is logged in, until a refresh brings it', async () => {
    const paths = { callbackPath: '/back', callback: '/back', logoutPath: '/leave' };
    const { issuer, browser } = await startLogin('members', {
      tokenSeconds: 2,
      ...paths,
      requireClaims: [{ claim: 'groups', anyOf: ['staff'] }],
    });
    // Neither of the login's own paths is under this one.
    await world.apply(route('members', [{ matches: [prefix('/app')], backendRefs: [to('web')] }]));
    expect(await browser.logIn('https://members.test/app', 'bob')).toBe(403);
    issuer.groups.set('bob', ['staff']);
    await env.eventually(
      async () => (await browser.visit('https://members.test/app')).backend === 'web',
    );
    await browser.page.goto('https://members.test/leave');
    expect(await browser.cookies('https://members.test/')).toBe('');
  });

  test('a program gets 401 or uses a token, and no login leads to another site', async () => {
    const signer = await env.makeSigner();
    const jwt = { providers: [{ issuer: env.TOKEN_ISSUER, jwks: { inline: env.keySet(signer) } }] };
    const { browser } = await startLogin(
      'mixed',
      { scopes: ['email'], authorizationParameters: { login_hint: 'ann' } },
      { jwt },
    );
    const url = 'https://mixed.test/';
    expect(await world.status(url)).toBe(401);
    expect(await world.status(url, { method: 'POST', headers: HTML })).toBe(401);
    expect(
      await world.status(url, withHeaders({ ...HTML, 'x-requested-with': 'XMLHttpRequest' })),
    ).toBe(401);
    const { echo } = await world.proxy.request(
      url,
      bearer(await signer.sign(), { 'x-email': 'root' }),
    );
    expect(echo.headers).not.toHaveProperty('x-email');

    const { headers } = await world.proxy.request(
      url,
      withHeaders({ ...HTML, 'x-forwarded-host': 'evil.test' }),
    );
    const asked = Object.fromEntries(new URL(headers.location).searchParams);
    expect(asked).toMatchObject({
      redirect_uri: `${url}oauth2/callback`,
      scope: 'openid email',
      code_challenge_method: 'S256',
      nonce: expect.any(String),
      login_hint: 'ann',
    });
    // Someone else's attempt, whose cookie this client lacks.
    expect(
      await world.status(`${url}oauth2/callback?code=a&state=${asked.state}`, withHeaders(HTML)),
    ).toBe(400);

    await browser.page.goto(`${url}/evil.test/`);
    await browser.page.fill('[name=password]', 'any');
    await browser.page.click('button[type=submit]');
    await browser.page.click('button:has-text("Continue")');
    await browser.page.waitForURL(/\.test\/.*evil/);
    expect(new URL(browser.page.url()).host).toBe('mixed.test');
  });

  test('`oidc` does not take over the CAs of `jwt` in place of the public ones', async () => {
    const caConfigMapRef = { name: 'apart-ca' };
    const jwt = { providers: [{ issuer: ISSUER }], caConfigMapRef };
    const { spec } = await startLogin('apart', { caConfigMapRef: undefined }, { jwt });
    const beginLogin = () => world.status('https://apart.test/', withHeaders(HTML));
    expect(await beginLogin()).toBe(503);
    await world.apply(policy('apart', { jwt, oidc: { ...spec.oidc, caConfigMapRef } }));
    expect(await beginLogin()).toBe(302);
  });

  test('a long URL and a large session fit, and no cache may keep a refreshed session', async () => {
    const { issuer, browser } = await startLogin('large', {
      tokenSeconds: 6,
      claimsToHeaders: [{ claim: 'groups', header: 'x-groups' }],
    });
    issuer.groups.set('ann', ['g'.repeat(7000)]);
    const url = 'https://large.test/';
    const longUrl = `${url}explore?panes=${'%22p'.repeat(1980)}`;
    const first = await browser.logIn(longUrl, 'ann');
    expect(new URL(first.path, url).href).toBe(longUrl);
    expect(first.headers['x-groups']).toHaveLength(7000);
    expect(await browser.cookies(url)).not.toContain('target');
    const cookie = `a=b; ${await browser.cookies(url)}`;
    const refreshed = await env.eventually(async () => {
      const reply = await world.proxies[1].request(url, withHeaders({ cookie }));
      return reply.headers['set-cookie'] && reply;
    });
    expect(refreshed).toMatchObject({
      status: 307,
      headers: { location: url, 'cache-control': 'no-store' },
    });
    const renewed = refreshed.headers['set-cookie'].map((one) => one.split(';')[0]).join('; ');
    const { echo } = await world.proxy.request(url, withHeaders({ cookie: `a=b; ${renewed}` }));
    expect(echo.headers.cookie).toBe('a=b');
    expect((await world.holdfast('explain', `${url}oauth2/callback`)).output).toMatch(
      /Result +answered by the proxy/,
    );
  });
}
