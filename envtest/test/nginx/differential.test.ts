// Debian's nginx, set up as ingress-nginx would, against an adopted class. Set SEED to try other cases.
import fc from 'fast-check';
import * as env from '../../src/index.ts';
import { startNginx } from './real-nginx.ts';
import { startWith } from './sites.ts';
import * as grammar from './snippet-grammar.ts';

env.useCleanUp();

const { seed, numRuns: SITES } = env.fuzzing(80);
const REQUESTS_PER_SITE = 25;
const PREFIXES = [['/'], ['/', '/app'], ['/app', '/docs']];

const sites = fc
  .sample(
    fc.noBias(
      fc.record({
        server: fc.option(grammar.serverSnippet, { nil: '' }),
        configuration: fc.option(grammar.configurationSnippet, { nil: '' }),
        prefixes: fc.constantFrom(...PREFIXES),
      }),
    ),
    { seed, numRuns: SITES },
  )
  .map((site, index) => ({ ...site, host: `site${index}.test` }));
type Site = (typeof sites)[number];

const serviceOf = (prefix: string) => prefix.slice(1) || 'root';

function ingressOf({ host, server, configuration, prefixes }: Site) {
  const rules = prefixes.map((path) => ({ host, path, service: serviceOf(path) }));
  const annotations = env.nginxAnnotations({
    'server-snippet': server,
    'configuration-snippet': configuration,
  });
  return env.ingress(host, rules, { className: 'nginx', annotations });
}

function serverBlock({ host, server, configuration, prefixes }: Site, port: number, backends) {
  const location = (head: string, service: string) => `location ${head} {
    proxy_set_header Host $http_host;
    proxy_set_header X-Request-ID $req_id;
    ${configuration}
    proxy_pass http://${backends[service].address}:${backends[service].port};
  }`;
  const locations = prefixes
    .filter((prefix) => prefix !== '/')
    .flatMap((prefix) =>
      [`${prefix}/`, `= ${prefix}`].map((head) => location(head, serviceOf(prefix))),
    );
  const root = location('/', prefixes.includes('/') ? 'root' : 'missing');
  return `server { listen 127.0.0.1:${port}; server_name ${host}; ${server}\n${locations.join('\n')}\n${root} }`;
}

/** Leaves out the differences that docs/adopted-class.md lists. */
function observed({ status, headers, body, echo }: env.Reply) {
  // "Pages of the proxy's own", and "Response headers of snippets" on refusals.
  if (status >= 400 && status !== 418) return { status };
  const common = { status, inner: headers['x-inner'] };
  if (status >= 300 && status < 400) return { ...common, location: headers.location };
  if (!echo) return { ...common, body };
  const { 'x-flag': flag, 'x-request-id': id, x_mode: underscored } = echo.headers;
  return {
    ...common,
    backend: echo.backend,
    path: echo.path,
    flag,
    underscored,
    keepsId: id === 'mine',
  };
}

test('an adopted class answers as nginx does, over generated snippets, URLs and headers', async () => {
  const backends = {};
  for (const name of ['root', 'app', 'docs', 'missing'])
    backends[name] = await env.startBackend(name);
  (backends as Record<string, env.Backend>).missing!.behaviour = { status: 404 };
  const port = await startNginx((port) =>
    sites.map((site) => serverBlock(site, port, backends)).join('\n'),
  );
  const objects = [
    env.object('IngressClass', 'nginx', { spec: { controller: 'k8s.io/ingress-nginx' } }),
    env.object('ConfigMap', 'nginx', { data: { 'allow-snippet-annotations': 'true' } }),
    ...Object.entries<env.Backend>(backends).map(([name, backend]) =>
      env.serviceFor(name, backend),
    ),
    sites.map(ingressOf),
  ];
  const args = ['--adopt-nginx-class', 'nginx', '--adopt-nginx-config', 'default/nginx'];
  const { proxy } = await startWith(objects, {
    fleets: { 'ingress/nginx': {} },
    manager: { args },
  });

  const statuses = new Set<number>();
  const differences: object[] = [];
  for (const [index, site] of sites.entries()) {
    const { host } = site;
    for (const request of fc.sample(fc.noBias(grammar.request), {
      seed: seed + index,
      numRuns: REQUESTS_PER_SITE,
    })) {
      const [ours, theirs] = await Promise.all([
        proxy.request(host + request.path, { method: request.method, headers: request.headers }),
        env.request({ port, host, ...request }),
      ]);
      const [holdfast, nginx] = [observed(ours), observed(theirs)];
      if (JSON.stringify(holdfast) !== JSON.stringify(nginx))
        differences.push({ site, request, holdfast, nginx });
      statuses.add(theirs.status);
    }
  }
  expect(differences.slice(0, 5)).toEqual([]);
  expect([...statuses]).toEqual(expect.arrayContaining([200, 301, 302, 403, 404]));
}, 600_000);
