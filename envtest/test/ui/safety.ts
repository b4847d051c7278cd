import * as env from '../../src/index.ts';
import { certificate, open, PASSWORD_HASH, serveOnLoopback, TOKEN, world } from './fixture.ts';
import { openTab } from './view.ts';

export function describeSafety() {
  test('markup in paths and annotations stays text, and nothing is loaded from elsewhere', async () => {
    const { view } = world;
    const { page, shows, errors, requests } = await open('');
    const { id } = (await view.json('routes')).find(({ object }) => object.name === 'hostile');
    const paths = [
      'problems',
      'migration',
      `routes?route=${encodeURIComponent(id)}`,
      'explain?url=hostile.test',
    ];
    for (const path of paths) {
      await page.goto(`${view.url}/${path}`);
      await shows(/<img( |%20)src=x/, 'main');
      expect(await page.locator('main img, main script').count()).toBe(0);
    }
    expect(errors).toEqual([]);
    expect(requests.filter((url) => !url.startsWith(`${view.url}/`))).toEqual([]);
    // Even a mistake in the front end could not turn text into markup.
    await expect(page.evaluate('document.body.innerHTML = "<b>"')).rejects.toThrow('TrustedHTML');
  });

  test("no answer holds a key, a password's hash, a header's value or the user's token", async () => {
    const { stack, view } = world;
    const routes = await view.json('routes');
    const paths = [
      ...['state', 'problems', 'migration', 'routes', 'traffic', 'plots?key=all'],
      ...routes.map(({ id }) => `route?id=${encodeURIComponent(id)}`),
      ...['https://shop.test/admin', 'api.test'].map((url) => `explain?url=${url}`),
    ];
    const replies = await Promise.all(paths.map((path) => view.get(`/api/${path}`)));
    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200]));
    const text = replies.map(({ body }) => body).join();
    expect(text).toMatch(/basicAuth[^]*authorization/);
    const base64 = (plain: string) => Buffer.from(plain).toString('base64').slice(0, 40);
    const secrets = [
      ...[certificate.key.split('\n')[1]!, base64(certificate.key)],
      ...[PASSWORD_HASH.slice(5), base64(`ann:${PASSWORD_HASH}`)],
      ...[TOKEN, stack.controlPlane.access.token],
    ];
    expect(secrets.filter((secret) => text.includes(secret))).toEqual([]);
  });

  test('it answers only GET, only on loopback, and only for its own Host and Origin', async () => {
    const { view } = world;
    const status = async (extras, path = '/api/state') => (await view.get(path, extras)).status;
    expect(await status({ host: `localhost:${view.port}` })).toBe(200);
    expect(await status({ headers: { origin: view.url } })).toBe(200);
    for (const host of [
      `rebound.test:${view.port}`,
      `localhost.rebound.test:${view.port}`,
      'localhost:1',
    ])
      expect([await status({ host }), await status({ host }, '/')]).toEqual([403, 403]);
    for (const origin of ['http://other.test', 'http://127.0.0.1:1', 'null'])
      expect(await status({ headers: { origin } })).toBe(403);
    expect(await status({ method: 'POST' })).toBe(405);
    for (const path of ['/../main.js', '/api/constructor', '//'])
      expect(await status({}, path)).toBe(404);
    await expect(status({ address: env.freeAddress() })).rejects.toThrow('ECONNREFUSED');
  });

  test('another site can link to it, but cannot read it, frame it or give it its own name', async () => {
    const { browser, view } = world;
    const port = await serveOnLoopback((_, response) => {
      response.setHeader('content-type', 'text/html');
      response.end(`<a href="${view.url}/problems">look</a><iframe src="${view.url}/"></iframe>`);
    });
    const { page, shows } = await openTab(browser, `http://other.test:${port}/`);
    expect(await page.frames()[1].locator('.app').count()).toBe(0);
    for (const mode of ['cors', 'no-cors'])
      await expect(
        page.evaluate(`fetch('${view.url}/api/state', { mode: '${mode}' })`),
      ).rejects.toThrow('Failed to fetch');
    await page.getByText('look').click();
    await shows('PortNotFound');
    expect((await page.goto(`http://rebound.test:${view.port}/`)).status()).toBe(403);
  });
}
