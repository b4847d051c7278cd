// The same files go to `holdfast serve`, and so to a real HAProxy, and to `explain`.
import * as env from '@holdfast/envtest';
import { explanationOf } from '@holdfast/model';
import { parseUrl } from '@holdfast/model/request';
import { takeSurvey } from '../src/survey/index.ts';
import { documents, folderWith, holdfast, says, startHoldfast } from './command.ts';

env.useCleanUp();

const PROTO = 'x-forwarded-proto';
const PORT = 'x-forwarded-port';

const redirect = (value: string, requestRedirect: object, match = {}) => ({
  matches: [{ path: { type: 'PathPrefix', value }, ...match }],
  filters: [{ type: 'RequestRedirect', requestRedirect }],
});

function gatewayFiles(trustedProxies: string[]) {
  const parametersRef = { group: 'holdfast.dev', kind: 'FleetConfig', name: 'edge' };
  const listeners = [
    { name: 'http', protocol: 'HTTP', port: 80 },
    { name: 'other', protocol: 'HTTP', port: 8080 },
    { name: 'https', protocol: 'HTTPS', port: 443, tls: { certificateRefs: [{ name: 'tls' }] } },
  ];
  const rules = [
    redirect('/', { hostname: 'new.test' }),
    redirect('/port', { port: 9000 }),
    redirect('/plain', { scheme: 'http' }),
    redirect('/old', { path: { type: 'ReplacePrefixMatch', replacePrefixMatch: '/new' } }),
    redirect('/match', { scheme: 'https' }, { headers: [{ name: PROTO, value: 'http' }] }),
  ];
  return documents(
    env.gatewayClass(),
    env.tlsSecret('tls', env.makeCertificate('shop.test')),
    env.object('FleetConfig', 'edge', { spec: { trustedProxies } }),
    env.object('Gateway', 'edge', {
      spec: { gatewayClassName: 'holdfast', listeners, infrastructure: { parametersRef } },
    }),
    env.httpRoute('shop', { gateway: 'edge', host: 'shop.test', rules }),
  );
}

function ingressFiles(given: Record<string, string>) {
  const parameters = { apiGroup: 'holdfast.dev', kind: 'FleetConfig', scope: 'Namespace' };
  const spec = {
    controller: 'holdfast.dev/ingress-controller',
    parameters: { ...parameters, namespace: 'holdfast', name: 'edge' },
  };
  const annotations = env.nginxAnnotations(given);
  return documents(
    env.object('FleetConfig', 'holdfast/edge', { spec: { trustedProxies: ['127.0.0.0/8'] } }),
    env.object('IngressClass', 'holdfast', { spec }),
    env.service('web'),
    env.ingress('shop', { host: 'shop.test', service: 'web' }, { annotations }),
  );
}

/** Gives a function that tells where the proxy sends a request, and where `explain` says it does. */
async function serve(files: string) {
  const folder = folderWith({ 'in.yaml': files });
  const ports = { 80: await env.freePort(), 443: await env.freePort(), 8080: await env.freePort() };
  const portMap = Object.entries(ports).map((pair) => pair.join('='));
  const child = startHoldfast([
    'serve',
    '-f',
    folder,
    '--threads=1',
    `--port-map=${portMap.join()}`,
  ]);
  await says(child, 'Serving');
  const flags = {
    filename: [folder],
    instance: 'holdfast',
    managerNamespace: 'holdfast',
    watchNamespace: [],
    reserveHost: [],
    adoptNginxConfig: { namespace: '', name: '' },
  };
  const survey = await takeSurvey(flags, new AbortController().signal);
  return async (text: string, headers: Record<string, string>) => {
    const url = parseUrl(text)!;
    const { secure: tls, host, target: path } = url;
    const reply = await env.request({ port: ports[url.port], tls, host, path, headers });
    const request = { ...url, method: 'GET', headers: Object.entries(headers) };
    const [journey] = explanationOf(survey, request).fleets;
    return { text, headers, proxy: reply.headers.location, explain: journey?.location };
  };
}

async function expectLocations(files: string, cases: [string, Record<string, string>, string?][]) {
  const follow = await serve(files);
  for (const [text, headers, location] of cases) {
    expect(await follow(text, headers)).toEqual({
      text,
      headers,
      proxy: location,
      explain: location,
    });
  }
}

test('a redirect keeps the scheme and the port that a trusted proxy was reached by', async () => {
  const secure = { [PROTO]: 'https' };
  await expectLocations(gatewayFiles(['127.0.0.0/8']), [
    ['shop.test/a?b', secure, 'https://new.test/a?b'],
    ['shop.test:8080/', secure, 'https://new.test/'],
    ['shop.test:8080/', {}, 'http://new.test:8080/'],
    ['shop.test:8080/', { [PROTO]: 'http' }, 'http://new.test:8080/'],
    ['shop.test:8080/', { [PROTO]: 'http', [PORT]: '80' }, 'http://new.test/'],
    ['shop.test:8080/', { ...secure, [PORT]: '8080' }, 'https://new.test:8080/'],
    ['shop.test/', { ...secure, [PORT]: '1, 8443' }, 'https://new.test:8443/'],
    ['shop.test/', { ...secure, [PORT]: '80' }, 'https://new.test/'],
    ['shop.test/', { ...secure, [PORT]: '0x50@evil.test' }, 'https://new.test/'],
    ['shop.test/', { ...secure, [PORT]: '70000' }, 'https://new.test/'],
    ['shop.test/', { [PROTO]: 'http, HTTPS' }, 'https://new.test/'],
    ['shop.test/', { [PROTO]: 'gopher' }, 'http://new.test/'],
    ['https://shop.test/', { [PROTO]: 'http' }, 'http://new.test/'],
    ['shop.test/port', secure, 'https://shop.test:9000/port'],
    ['shop.test/plain', { ...secure, [PORT]: '8443' }, 'http://shop.test/plain'],
    ['shop.test/old/1', secure, 'https://shop.test/new/1'],
    ['shop.test/match', {}, 'https://shop.test/match'],
    ['shop.test/match', secure, 'https://new.test/match'],
  ]);
});

test("a redirect ignores an untrusted client's word on its scheme and port", async () => {
  const forged = { [PROTO]: 'https', [PORT]: '8443' };
  await expectLocations(gatewayFiles([]), [
    ['shop.test:8080/', forged, 'http://new.test:8080/'],
    ['shop.test/match', forged, 'https://shop.test/match'],
  ]);
  const follow = await serve(gatewayFiles(['192.0.2.0/24']));
  expect((await follow('shop.test/', forged)).proxy).toBe('http://new.test/');
});

test('a request that a trusted proxy took over HTTPS is not sent to HTTPS again', async () => {
  const input = ingressFiles({ 'force-ssl-redirect': 'true' });
  await expectLocations(input, [
    ['shop.test/a/', {}, 'https://shop.test/a'],
    ['shop.test/a/', { [PROTO]: 'https' }, undefined],
  ]);
  const args = ['explain', '-f', '-', 'shop.test', '-H', `${PROTO}: https`];
  expect((await holdfast(args, { input })).stdout).toMatch(/^Sender +taken to be a trusted proxy/m);
});

test("a URL that an annotation builds has the port that goes with the client's scheme", async () => {
  const follow = await serve(
    ingressFiles({ 'temporal-redirect': '$scheme://new.test:$pass_port/' }),
  );
  expect((await follow('shop.test/', { [PROTO]: 'https' })).proxy).toBe('https://new.test:443/');
});
