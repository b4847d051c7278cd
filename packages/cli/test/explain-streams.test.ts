import * as env from '@holdfast/envtest';
import { documents, holdfast } from './command.ts';

env.useCleanUp();

const POD = { address: '10.0.0.7', port: 8080 };
const EDGE = { name: 'edge' };

function route(kind: string, name: string, parent: object, to: string[], more = {}): object {
  const rules = [{ backendRefs: to.map((service) => ({ name: service, port: 80 })) }];
  return env.object(kind, name, { spec: { parentRefs: [parent], rules, ...more } });
}

async function explain(url: string, ...routes: object[]): Promise<string> {
  const input = documents(
    env.gateway('edge', [
      { name: 'http', protocol: 'HTTP', port: 80 },
      { name: 'db', protocol: 'TCP', port: 5432 },
      { name: 'ssh', protocol: 'TCP', port: 22 },
      { name: 'dns', protocol: 'UDP', port: 53 },
      { name: 'tls', protocol: 'TLS', port: 443, tls: { mode: 'Passthrough' } },
    ]),
    ...['web', 'next'].map((name) => env.serviceFor(name, POD)),
    route('HTTPRoute', 'any-host', EDGE, ['web']),
    routes,
  );
  const { stdout } = await holdfast(['explain', '-f', '-', url], { input });
  expect(stdout).not.toContain('HTTPRoute');
  return stdout;
}

test.each([
  ['TCPRoute', 'tcp://any:5432', 'the connection is closed', {}],
  ['UDPRoute', 'udp://any:53', 'datagrams are dropped', {}],
  ['TLSRoute', 'https://vault.test', 'the connection is closed', { hostnames: ['vault.test'] }],
])('a %s whose Service is missing is named, with its problem', async (kind, url, end, more) => {
  const output = await explain(url, route(kind, 'own', EDGE, ['gone'], more));
  expect(output).toContain(`${end}: ${kind} default/own has no backend that can be used`);
  expect(output).toContain(`error: ${kind} default/own (BackendNotFound)`);
});

test.each([
  ['TCPRoute', 'tcp://any:5432', { name: 'egde' }, 'ParentNotFound'],
  ['TCPRoute', 'tcp://any:5432', { ...EDGE, sectionName: 'bd' }, 'NoMatchingParent'],
  ['UDPRoute', 'udp://any:53', { name: 'egde' }, 'ParentNotFound'],
])('a %s that %s misses for the parent %j is named', async (kind, url, parent, reason) => {
  const elsewhere = route(kind, 'elsewhere', { name: 'egde', port: 22 }, ['web']);
  const output = await explain(url, route(kind, 'own', parent, ['web']), elsewhere);
  expect(output).toContain(`${kind} default/own (${reason})`);
  expect(output).toContain('the listener has no route or backend');
  expect(output).not.toContain('default/elsewhere (');
});

test('of two routes on one listener, the one that loses is told why', async () => {
  const output = await explain(
    'tcp://any:5432',
    route('TCPRoute', 'b', { ...EDGE, port: 5432 }, ['next']),
    route('TCPRoute', 'a', { ...EDGE, sectionName: 'db' }, ['web']),
    route('TCPRoute', 'ssh', { ...EDGE, sectionName: 'ssh' }, ['web']),
  );
  expect(output).toMatch(
    /Rule +TCPRoute default\/a [^]*Near misses +TCPRoute default\/b [^]*older/,
  );
  expect(output).not.toContain('default/ssh');
});

test("a TLSRoute with the server's own name comes before an older wildcard", async () => {
  const routes = [
    route('TLSRoute', 'a', EDGE, ['web'], { hostnames: ['*.shop.test'] }),
    route('TLSRoute', 'b', EDGE, ['web'], { hostnames: ['pay.shop.test'] }),
  ];
  expect(await explain('https://pay.shop.test', ...routes)).toMatch(/Rule +TLSRoute default\/b/);
  expect(await explain('https://www.shop.test', ...routes)).toMatch(/Rule +TLSRoute default\/a/);
});

test('a share of the connections that fails is in the result', async () => {
  expect(await explain('tcp://any:22', route('TCPRoute', 'own', EDGE, ['web', 'gone']))).toContain(
    'passed on as a stream, unread, but for 50% that are closed',
  );
});

test('tcp:// on a TLS port says which URL to give', async () => {
  expect(await explain('tcp://vault.test:443')).toContain(
    'the port speaks TLS; explain an https://',
  );
});
