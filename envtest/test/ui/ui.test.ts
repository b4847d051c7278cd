// `holdfast ui` in Chromium. One file, so that all share one stack and one browser.
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import * as env from '../../src/index.ts';
import { startKubelet } from './kubelet.ts';
import { launchBrowser, openTab, SCREENS, startView } from './view.ts';

env.useCleanUp();

const EDGE = 'gateway/default/edge';
const MARKUP = '<img src=x onerror=alert(1)><script>alert(2)</script>';
const PASSWORD_HASH = '{SHA}W6ph5Mm5Pz8GgiULbPgzG37mj9g=';
const TOKEN = 'token-for-the-backend';
const certificate = env.makeCertificate('shop.test');

let stack: env.Stack;
let link: env.Link;
let browser;
let view: Awaited<ReturnType<typeof startView>>;
let down: env.Backend;

const open = (path: string, at = view) => openTab(browser, `${at.url}/${path}`);
const card = (name: string) => `[aria-label="${name}"]`;

async function serveOnLoopback(answer: Parameters<typeof createServer>[1]) {
  const port = await env.freePort();
  await env.listen(createServer(answer), '127.0.0.1', port);
  return port;
}

function fileWith(...objects: (object | object[])[]) {
  const path = join(env.scratchDirectory('manifests'), 'site.yaml');
  const write = (...all: typeof objects) =>
    writeFileSync(
      path,
      all
        .flat()
        .map((one) => JSON.stringify(one))
        .join('\n---\n'),
    );
  write(...objects);
  return { path, write };
}

beforeAll(async () => {
  const controlPlane = await env.startControlPlane();
  await env.installHoldfastCrds(controlPlane.api);
  stack = await env.startStack({
    controlPlane,
    gatewayApi: {},
    fleets: { [env.INGRESS_FLEET]: {}, [EDGE]: {} },
    manager: { args: ['--reserve-host=bank.test=bank'] },
  });
  const standby = await stack.startManager();
  down = await env.startBackend('api-2');
  const withToken = {
    type: 'RequestHeaderModifier',
    requestHeaderModifier: { set: [{ name: 'authorization', value: TOKEN }] },
  };
  await stack.api.apply(
    env.serviceFor('web', await env.startBackend('web')),
    env.serviceFor('api', [await env.startBackend('api-1'), down]),
    env.tlsSecret('shop-tls', certificate),
    env.secret('users', { auth: `ann:${PASSWORD_HASH}` }),
    env.ingress(
      'shop',
      { host: 'shop.test', service: 'web' },
      { tls: { 'shop.test': 'shop-tls' } },
    ),
    env.ingress(
      'admin',
      { host: 'shop.test', path: '/admin', service: 'web' },
      {
        annotations: env.nginxAnnotations({ 'auth-type': 'basic', 'auth-secret': 'users' }),
      },
    ),
    env.ingress('broken', { host: 'broken.test', service: 'web', port: 'grpc' }),
    env.ingress(
      'hostile',
      {
        host: 'hostile.test',
        path: `/${MARKUP}`,
        pathType: 'ImplementationSpecific',
        service: 'web',
      },
      {
        annotations: env.nginxAnnotations({
          'server-snippet': `${MARKUP};`,
          'proxy-body-size': MARKUP,
        }),
      },
    ),
    env.gateway('edge'),
    env.ingress('bank', { host: 'bank.test', service: 'web' }),
    env.httpRoute('typo', { gateway: 'egde', host: 'typo.test', service: 'web' }),
    env.httpRoute('api', {
      gateway: 'edge',
      host: 'api.test',
      rules: [
        { filters: [withToken], backendRefs: [{ name: 'api', port: 80, filters: [withToken] }] },
      ],
    }),
    env.object('BackendPolicy', 'api', {
      spec: {
        targetRefs: [{ group: '', kind: 'Service', name: 'api' }],
        healthCheck: { path: '/', interval: '1s', unhealthyThreshold: 1 },
      },
    }),
    env.object('UpgradePlan', 'weekend', { spec: { version: '9.9.9' } }),
  );
  link = await env.startLink(controlPlane);
  [browser, view] = await Promise.all([
    launchBrowser(),
    startView(
      `--kubeconfig=${link.kubeconfig()}`,
      `--manager=:${standby.healthPort},:${stack.manager.healthPort}`,
      `--proxy-metrics=:${stack.proxy.healthPort},:${stack.proxyOf(EDGE).healthPort}`,
    ),
  ]);
  await env.eventually(async () => (await view.json('state')).revision);
});

describe('of a cluster', () => {
  test('the overview has problems, managers, fleets, upgrades and kinds', async () => {
    await stack.api.patchStatus('UpgradePlan/weekend', { latestVersion: '9.9.9', progress: '1/2' });
    const { shows } = await open('');
    await shows(/Ingress default\/\w+ error/, card('Problems'));
    await shows(/leader · \d\S+ .*standby · \d/, card('Managers'));
    await shows(/ingress\/holdfast \d rules \S+ in sync · lag 0 ms · \d+\.\d+/, card('Fleets'));
    await shows(/weekend to 9.9.9 .*1 of 2 fleets done/, card('Upgrades'));
    await shows(/(\d+) of \1 synced .*HTTPRoute/, card('Kinds'));
  });

  test('a problem has its object, field and fix, and goes once it is mended', async () => {
    const ingress = env.ingress(
      'late',
      { host: 'late.test', service: 'web' },
      { tls: { 'late.test': 'late' } },
    );
    await stack.api.apply(ingress);
    const { shows } = await open('problems?q=default/late');
    await shows(/Ingress default\/late .* spec.tls\[0\].secretName Fix Create it/);
    await stack.api.apply(env.tlsSecret('late', env.makeCertificate('late.test')));
    await shows('No problem matches');
    await stack.api.delete(ingress);
    await env.eventually(async () =>
      expect(JSON.stringify(await view.json('routes'))).not.toMatch('late.test'),
    );
  });

  test('the keyboard alone finds a route, and the address then opens it in another tab', async () => {
    const { page, shows } = await open('overview');
    await shows('Managers');
    await page.keyboard.press('3');
    await shows('broken.test');
    await page.keyboard.type('/shop basicauth');
    await shows('All 1 ');
    await page.keyboard.press('ArrowDown');
    await shows(
      /shop.test \/admin .*default\/web:80 .*ready .*Asks for a password .*HTTPS on port 443/,
      'aside',
    );
    await page.waitForURL(/route=/);
    await (await openTab(browser, page.url())).shows('Ingress default/admin', 'aside');

    await page.keyboard.press('Escape');
    await page.keyboard.press('Escape');
    await page.locator('aside').waitFor({ state: 'detached' });
    await page.goBack();
    await shows('Managers');
  });

  test('the theme follows the system until one is chosen, and that is remembered', async () => {
    const { page, shows } = await open('problems');
    const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
    await shows('Fix');
    const light = await background();
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await background()).not.toBe(light);
    await page.keyboard.press('t');
    await page.reload();
    expect(await background()).toBe(light);
  });

  test("a route shows its requests, its errors, and an endpoint that fails the proxy's checks", async () => {
    env.startTraffic({ ...stack.proxy.target('broken.test/'), interval: 20 });
    env.startTraffic({ ...stack.proxyOf(EDGE).target('api.test/'), interval: 5 });
    const { page, shows } = await open('routes?show=busy');
    await shows(/Ingress default\/broken .*Closed · 503 [\d.]+ 100%/);
    await page.getByText('HTTPRoute default/api').click();
    await shows(/Requests [1-9][\d.]*\/s .*5xx ?0% .*p95 ?[\d.]+ ms/, 'aside');
    expect(await page.locator('aside .plot .line').first().getAttribute('d')).toMatch(/^M.*L/);
    await down.stop();
    await shows(new RegExp(`${down.address}:${down.port} (unhealthy|ejected)`), 'aside');
  });

  test('a URL is drawn as far as its request gets', async () => {
    const { page, shows } = await open('explain');
    const explain = async (url: string) => {
      await page.getByLabel('URL').fill(url);
      await page.keyboard.press('Enter');
    };
    await explain('https://shop.test/admin/users');
    await shows(
      /Forwarded.* Certificate for shop.test .*Rule Ingress default\/admin .*Asks for a password .*Backends default\/web:80 .*Rules that lost Ingress default\/shop/,
    );
    await explain('broken.test');
    await shows(/503 .*Backends Not reached .*PortNotFound/);
    await explain('ftp://shop.test');
    await shows('Use an http or https URL');
    await page.goBack();
    await shows('PortNotFound');
  });

  test("a request that no rule takes gets its cause, by the manager's own settings", async () => {
    const { page, shows } = await open('explain?url=bank.test');
    await shows(/do not get it Ingress default\/bank error · HostReserved .*404/);
    await page.goto(`${view.url}/explain?url=typo.test`);
    await shows(/do not get it HTTPRoute default\/typo .*egde.*edge/);
    await page.keyboard.press('1');
    await shows('--reserve-host=bank.test=bank', card('Settings'));
  });

  test('the migration report has a verdict for each annotation', async () => {
    const { page, shows } = await open('migration');
    await shows(/Ingress default\/admin .*auth-secret/);
    await page.getByRole('button', { name: 'Would be closed' }).click();
    await shows(
      /^Ingress default\/hostile Would be closed .*closed server-snippet/,
      card('Ingresses'),
    );
  });

  test('markup in paths and annotations stays text, and nothing is loaded from elsewhere', async () => {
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

  test('with the API server away it says so and keeps what it knew, and then catches up', async () => {
    const { page, shows } = await open('routes');
    await shows('Live');
    await link.refuse();
    env.onCleanUp(() => link.heal());
    await shows(/The API server is away. This is the cluster as it was at .* shop.test/);
    await page.reload();
    await shows(/Not current .*The API server is away.* shop.test/);

    const late = await startView(`--kubeconfig=${link.kubeconfig()}`);
    const lateTab = await open('routes', late);
    await lateTab.shows(/The API server is away. Nothing has been read .* Not known yet/);

    await stack.api.apply(env.ingress('meanwhile', { host: 'meanwhile.test', service: 'web' }));
    await link.heal();
    for (const showing of [shows, lateTab.shows]) await showing(/Live .*meanwhile.test/);

    expect(await late.child.stop()).toBe(0);
    await lateTab.shows(/holdfast ui does not answer.* meanwhile.test/);
  });

  test('it reaches pods by port-forward, and says what RBAC or an old proxy keeps from it', async () => {
    const { api, controlPlane, manager, proxy } = stack;
    const { forwards, runPod } = await startKubelet(api);
    // No pods run here, so the real leader's page is passed on with pods' names for its proxies.
    const leader = await serveOnLoopback(({ url = '' }, response) => {
      void manager.probe(url).then(({ body }) => {
        const page = JSON.parse(body);
        const proxies = ['new', 'old'].map((name) => ({ name, state: 'in_sync' }));
        response.end(
          JSON.stringify({ ...page, fleets: [{ fleet: env.INGRESS_FLEET, rules: 1, proxies }] }),
        );
      });
    });
    const labels = {
      'app.kubernetes.io/component': 'manager',
      'holdfast.dev/instance': 'holdfast',
    };
    await runPod('holdfast/manager', leader, labels);
    await runPod('holdfast/new', proxy.healthPort);
    await runPod(
      'holdfast/old',
      await serveOnLoopback((_, response) => response.writeHead(404).end()),
    );
    const token = await controlPlane.user('viewer', [
      { apiGroups: [''], resources: ['namespaces', 'services', 'pods'], verbs: ['list', 'watch'] },
      { apiGroups: [''], resources: ['pods/portforward'], verbs: ['get', 'create'] },
      {
        apiGroups: ['networking.k8s.io', 'discovery.k8s.io', 'holdfast.dev'],
        resources: ['*'],
        verbs: ['list', 'watch'],
      },
    ]);

    env.startTraffic({ ...proxy.target('broken.test/'), interval: 20 });
    const { page, shows } = await open(
      '',
      await startView(`--kubeconfig=${controlPlane.kubeconfig({ token })}`),
    );
    await shows(/holdfast\/manager leader/, card('Managers'));
    await shows(
      /Not counted: holdfast\/old. Proxies of release 0.1 .*Ingress default\/broken/,
      card('Traffic'),
    );
    expect(forwards.filter((pod) => pod === 'holdfast/new')).toHaveLength(1);
    await shows(/This is not the whole cluster.*Gateway.* cannot be listed/);
    await page.keyboard.press('2');
    await shows(/Secret default\/users, which you may not read/);
  });
});

describe('of files', () => {
  test('it follows edits, keeps the last reading through a broken one, and prints names as text', async () => {
    const { path, write } = fileWith(env.service('web'));
    const files = await startView('-f', path);
    const { page, shows, errors } = await open('', files);
    const empty = [
      'No object has a problem',
      'No problems',
      'No routes',
      'Where does',
      'Nothing to migrate',
    ];
    for (const index of SCREENS.keys()) {
      await page.keyboard.press(String(index + 1));
      await shows(empty[index]!, 'main');
    }

    // An API server would refuse this name, but a file can hold it.
    const named = {
      ...env.ingress('x', { host: 'a.test', service: 'gone' }),
      metadata: { name: MARKUP },
    };
    write(env.service('web'), named);
    await page.keyboard.press('2');
    await shows(new RegExp('Ingress default/<img src=x .*site.yaml:3'));
    expect(await page.locator('main img, main script').count()).toBe(0);

    writeFileSync(path, `kind: Secret\nstringData:\n  token: "${TOKEN}\n broken: [`);
    await shows(/The files cannot be read.*site.yaml:\d.* Ingress default\/<img/);
    expect(JSON.stringify(await files.json('state'))).not.toContain(TOKEN);
    write(env.service('web'), {
      ...env.secret('odd', {}),
      data: { token: [TOKEN], other: `${TOKEN}!` },
    });
    await shows(/Live .*Secret default\/odd/);
    expect(JSON.stringify(await files.json('problems'))).not.toContain(TOKEN);
    expect(errors).toEqual([]);
  });

  test('of 5,000 routes it draws a screenful, and reaches any by scrolling or searching', async () => {
    const paths = Array.from({ length: 50 }, (_, index) => `/p${index}`);
    const ingresses = Array.from({ length: 100 }, (_, index) =>
      env.ingress(
        `site-${index}`,
        paths.map((path) => ({ host: `site-${index}.test`, path, service: 'web' })),
      ),
    );
    const { page, shows } = await open(
      'routes',
      await startView('-f', fileWith(env.service('web'), ingresses).path),
    );
    await shows(/All 5,000 In trouble 0 .*endpoints not in the files/);
    expect(await page.getByRole('row').count()).toBeLessThan(40);
    await page.getByRole('grid').press('End');
    await shows('site-99.test /p49');
    await page.getByRole('searchbox').fill('site-42.test/p17');
    await shows(/All 1 .*site-42.test \/p17/);
    await page.getByRole('searchbox').fill('"default/site-4"');
    await shows('All 50 ');
  });

  test('a missing file or a taken port ends the command with a reason', async () => {
    const missing = await env.runHoldfast(['ui', '-f', '/nonexistent.yaml']);
    const taken = await env.runHoldfast([
      'ui',
      '-f',
      fileWith(env.service('web')).path,
      `--port=${view.port}`,
    ]);
    expect([missing, taken]).toMatchObject([
      { code: 2, output: expect.stringContaining('/nonexistent.yaml') },
      { code: 1, output: expect.stringContaining('--port') },
    ]);
  });
});
