import * as env from '../../src/index.ts';
import { policy, prefix, route, target, to, withHeaders, world } from './fixture.ts';
import { HTML, startLogin } from './logins.ts';

/** Asks as a browser would, with the cookies that earlier answers have left. */
export function clientWith(header = '') {
  const jar = new Map(header ? header.split('; ').map((one) => one.split('=')) : []);
  return async (url, headers = {}) => {
    const cookie = [...jar].map((pair) => pair.join('=')).join('; ');
    const reply = await world.proxy.request(url, withHeaders({ cookie, ...headers }));
    for (const line of reply.headers['set-cookie'] ?? []) {
      const [name, value] = line.split(';')[0].split('=');
      if (value) jar.set(name, value);
      else jar.delete(name);
    }
    return { ...reply, jar };
  };
}

export function describeSessions() {
  test('a logout ends every login of its host, whether they share a route or not', async () => {
    const { browser, spec } = await startLogin('several');
    const rules = ['a', 'b'].map((name) => ({
      name,
      matches: [prefix(`/${name}`)],
      backendRefs: [to('web')],
    }));
    const onB = [target('HTTPRoute', 'several', 'b')];
    await world.apply(route('several', rules), policy('inner', { ...spec, targetRefs: onB }));
    await browser.logIn('https://several.test/a', 'ann');
    expect(await browser.visit('https://several.test/b')).toMatchObject({ path: '/b' });
    await browser.page.evaluate("document.cookie = 'my-session.0=kept'");
    expect((await browser.cookies('https://several.test/')).match(/holdfast/g)).toHaveLength(2);

    await browser.page.goto('https://several.test/oauth2/logout');
    expect(await browser.cookies('https://several.test/')).toBe('my-session.0=kept');
  });

  test('a session gets the claims and the scopes that its policy comes to want', async () => {
    const { issuer, browser, spec } = await startLogin('growing', {
      scopes: ['profile'],
      claimsToHeaders: [],
    });
    issuer.groups.set('ann', ['staff']);
    const url = 'https://growing.test/';
    await browser.logIn(url, 'ann');
    const oidc = {
      ...spec.oidc,
      requireClaims: [{ claim: 'groups', anyOf: ['staff'] }],
      claimsToHeaders: [{ claim: 'email', header: 'x-email' }],
    };
    await world.apply(policy('growing', { oidc }));
    for (let turn = 0; turn < 2; turn++)
      expect(await browser.visit(url)).toMatchObject({ backend: 'web' });
    // The email is still missing, and is not asked for again.
    expect(issuer.grants).toEqual(['authorization_code', 'refresh_token']);

    await world.apply(policy('growing', { oidc: { ...oidc, scopes: ['profile', 'email'] } }));
    expect(await world.status(url, withHeaders({ cookie: await browser.cookies(url) }))).toBe(401);
  });

  test("many tabs can wait at the issuer, and a page's scripts begin no login", async () => {
    const { browser } = await startLogin('tabs');
    const url = 'https://tabs.test/';
    const attemptsAfter = async (tabs, query, headers = {}) => {
      const ask = clientWith();
      for (let tab = 1; tab < tabs; tab++) await ask(`${url}${query}`, { ...HTML, ...headers });
      return (await ask(`${url}${query}`, { ...HTML, ...headers })).jar.size;
    };
    expect(await attemptsAfter(10, '', { 'sec-fetch-mode': 'navigate' })).toBe(10);
    expect(await attemptsAfter(10, `?${'q'.repeat(1000)}`)).toBe(4);
    expect(await attemptsAfter(10, '', { 'sec-fetch-mode': 'cors' })).toBe(0);

    await browser.logIn(url, 'ann');
    const [{ name }] = await browser.page.context().cookies(url);
    const state = `${/[\da-f]{12}/.exec(name)[0]}forgotten`;
    expect(await browser.visit(`${url}oauth2/callback?code=a&state=${state}`)).toMatchObject({
      path: '/',
    });
  });

  test("a session outlives a failure of the user's info, and begins without it if it is refused", async () => {
    const { issuer, browser } = await startLogin('info', { tokenSeconds: 6 });
    const url = 'https://info.test/';
    issuer.faults.set('/me', 401);
    expect((await browser.logIn(url, 'ann')).headers).toMatchObject({ host: 'info.test' });

    const ask = clientWith(await browser.cookies(url));
    issuer.faults.set('/me', 500);
    await env.eventually(async () => (await ask(url)).status === 503);
    issuer.faults.clear();
    expect((await ask(url)).status).toBe(307);
    expect((await ask(url)).echo.headers['x-email']).toBe('ann@example.com');
  });

  test("a wrong client's secret is named in the log, and not laid to the user", async () => {
    const { browser } = await startLogin('mistaken');
    await world.apply(env.secret('client', { 'client-secret': 'another' }));
    const callback = browser.page.waitForResponse(/oauth2\/callback/);
    await browser.page.goto('https://mistaken.test/');
    await browser.page.fill('[name=login]', 'ann');
    await browser.page.fill('[name=password]', 'any');
    await browser.page.click('button[type=submit]');
    await browser.page.click('button:has-text("Continue")');
    expect((await callback).status()).toBe(503);
    await env.eventually(() => world.proxy.log.includes('invalid_client: check the clientID'));
  });
}
