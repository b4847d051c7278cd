import { createServer } from 'node:net';
import * as env from '@holdfast/envtest';
import { fetchWithin } from '../../src/haproxy/helper/reaching.ts';

env.useCleanUp();

test('a fetch that is answered with 101 fails in time', async () => {
  const { address, port } = env.place({});
  const upgrade =
    'HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: other\r\n\r\n';
  await env.listen(
    createServer((socket) => socket.once('data', () => socket.end(upgrade))),
    address,
    port,
  );
  const services = [{ address: 'issuer.test:80', endpoints: [{ host: address, port }] }];
  const fetch = fetchWithin(() => ({ services, outside: false }));
  await expect(fetch('http://issuer.test/keys')).rejects.toThrow('aborted');
});
