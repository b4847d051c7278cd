// Plain ports share one copy of the rules once there are many. Each must still act as itself.
import { Agent } from 'node:http';
import { listenerKey, type Change } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { backend, route } from './entries.ts';
import { startDataPlane, type Fixture } from './fixture.ts';

env.useCleanUp();

const PORTS = [8000, 8001, 8002, 8003];
const LATE_PORT = 8004;
const source = { kind: 'Test', namespace: 'default', name: 'gateway' };

function listener(port: number, hostname: string, table: string): Change {
  const entry = { source, port, hostname, protocol: 'http', table } as const;
  return ['listeners', listenerKey(entry), entry];
}

function routeIn(table: string, pattern: string, more = {}) {
  const [, , entry] = route(pattern, table, { hosts: [{ table, pattern }], ...more });
  return ['routes', `${table}/${pattern}`, entry] as Change;
}

let proxy: Fixture;

beforeAll(async () => {
  const portMap = new Map<number, number>();
  for (const port of [...PORTS, LATE_PORT]) portMap.set(port, await env.freePort());
  const changes = [listener(8003, 'own.test', 'own'), routeIn('own', 'own.test')];
  for (const table of [...PORTS.map(String), 'own'])
    changes.push(backend(table, [await env.startBackend(table)]));
  for (const port of PORTS) {
    const table = String(port);
    changes.push(
      listener(port, '**', table),
      routeIn(table, 'a.test'),
      routeIn(table, '**.b.test'),
    );
  }
  proxy = await startDataPlane(changes, { portMap });
});

test.each(['a.test:PORT/', 'x.b.test:PORT/', 'a.test:PORT//for-lua'])(
  'each port has its own routes for %s, and tells the backend its number',
  async (url) => {
    for (const port of PORTS.map(String)) {
      const { echo } = await proxy.request(`http://${url.replace('PORT', port)}`);
      const headers = { 'x-forwarded-port': port, 'x-forwarded-for': '127.0.0.1' };
      expect(echo).toMatchObject({ backend: port, headers });
    }
  },
);

test("a host with a listener of its own gets that listener's routes, on that port alone", async () => {
  expect(await proxy.answer('http://own.test:8003/')).toBe('own');
  expect(await proxy.answer('http://own.test:8002/')).toBe(404);
});

test('an idle connection meets the routes of its own port after a reload', async () => {
  const agents = PORTS.map(() => new Agent({ keepAlive: true }));
  env.onCleanUp(() => agents.forEach((agent) => agent.destroy()));
  const answers = () =>
    Promise.all(
      PORTS.map((port, n) => proxy.answer(`http://a.test:${port}/`, { agent: agents[n] })),
    );
  await answers();
  const allowing = (range) => ({ policies: { access: { allow: [range] } } });
  await proxy.apply(
    listener(LATE_PORT, '**', 'late'),
    routeIn('8001', 'a.test', allowing('192.0.2.0/24')),
    routeIn('8002', 'a.test', allowing('127.0.0.1/32')),
  );
  expect(agents.flatMap(({ freeSockets }) => Object.values(freeSockets).flat())).toHaveLength(4);
  expect(await answers()).toEqual(['8000', 403, '8002', '8003']);
});
