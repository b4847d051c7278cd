import { connect, createServer } from 'node:net';
import { chromium } from 'playwright-core';
import * as env from '../../src/index.ts';
import { world } from './fixture.ts';

/** Chromium, behind a balancer that sends each name but the issuer's to one proxy at a time. */
export async function openBrowser(issuer) {
  let turn = 0;
  const port = await env.freePort();
  const server = createServer((client) => {
    const upstream = connect(world.proxies[turn % 2].port(443), '127.0.0.1');
    client.pipe(upstream.on('error', () => client.destroy())).pipe(client);
    client.on('close', () => upstream.destroy());
  });
  const balancer = await env.listen(server, '127.0.0.1', port);
  const rules = [
    `MAP *.svc ${issuer.address}:${issuer.port}`,
    `MAP *.test 127.0.0.1:${port}`,
    `MAP store.example.com 127.0.0.1:${port}`,
    'MAP * ~NOTFOUND',
  ];
  const browser = await chromium.launch({
    executablePath: '/usr/bin/chromium',
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--no-proxy-server',
      '--ignore-certificate-errors',
      `--host-resolver-rules=${rules.join()}`,
    ],
  });
  env.onCleanUp(() => browser.close());
  const page = await browser.newPage();
  // The balancer could cut this request off after it has spent the session's refresh token.
  await page.route('**/favicon.ico', (route) => route.abort());

  async function nextProxy() {
    await balancer.stop();
    turn++;
    await balancer.start();
  }

  /** What the backend saw, or else the status. */
  function outcomeOf(response) {
    return response.status() === 200 ? response.json() : response.status();
  }

  return {
    page,
    nextProxy,
    visit: async (url) => outcomeOf(await page.goto(url)),
    /** The login begins at one proxy and ends at the other. */
    async logIn(url, user) {
      await page.goto(url);
      await nextProxy();
      await page.fill('[name=login]', user);
      await page.fill('[name=password]', 'any');
      await page.click('button[type=submit]');
      // A short-lived token may be due for its refresh already, which is one more redirect.
      const arrived = page.waitForResponse(
        (response) => response.url() === url && ![302, 307].includes(response.status()),
      );
      await page.click('button:has-text("Continue")');
      const outcome = await outcomeOf(await arrived);
      await page.waitForURL(url);
      return outcome;
    },
    cookies: async (url) =>
      (await page.context().cookies(url)).map(({ name, value }) => `${name}=${value}`).join('; '),
  };
}
