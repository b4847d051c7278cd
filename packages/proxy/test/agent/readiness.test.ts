import { once } from 'node:events';
import { createServer } from 'node:net';
import { onCleanUp, startProxy, useCleanUp } from '@holdfast/envtest';
import { configure } from './admin-client.ts';

useCleanUp();

test('a proxy is Ready only while it opens a port, or its owner asks for none', async () => {
  const proxy = await startProxy();
  const readiness = async () => (await proxy.probe('/readyz')).status;
  const squatter = createServer().listen(proxy.port(80));
  onCleanUp(() => squatter.close());
  await once(squatter, 'listening');

  const manager = await configure(proxy);
  expect(await readiness()).toBe(503);
  squatter.close();
  await proxy.until('/readyz');

  await manager.snapshot([]);
  expect(await readiness()).toBe(503);
  await manager.snapshot([['settings', 'fleet', {}]]);
  expect(await readiness()).toBe(200);
});
