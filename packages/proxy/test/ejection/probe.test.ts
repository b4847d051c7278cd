import { createServer as createHttp2Server } from 'node:http2';
import { createServer } from 'node:net';
import * as env from '@holdfast/envtest';
import { responds } from '../../src/haproxy/ejection/probe.ts';
import { systemClock } from '../../src/system.ts';

env.useCleanUp();

const probe = ({ address, port }, options, isStream = false) =>
  responds({ settings: `ipv4@${address}:${port} ${options}`, isStream }, systemClock);
const tls = env.makeCertificate('pod.test');

test('a server name that no URL can hold is probed like any other', async () => {
  const pod = await env.startBackend('pod', { tls });
  expect(await probe(pod, 'proto h2 ssl sni str(web.1)')).toBe(true);
});

test('a pod may push no stream, whose error would end the agent', async () => {
  const pod = env.place({});
  const server = createHttp2Server();
  const allowsPush = new Promise((resolve) =>
    server.on('stream', (stream) => {
      resolve(stream.pushAllowed);
      stream.on('error', () => undefined).respond({ ':status': 200 }, { endStream: true });
    }),
  );
  await env.listen(server, pod.address, pod.port);
  expect(await probe(pod, 'proto h2')).toBe(true);
  expect(await allowsPush).toBe(false);
});

test("a stream's endpoint with TLS must answer the handshake", async () => {
  const frozen = env.place({});
  const server = createServer((socket) => socket.resume());
  await env.listen(server, frozen.address, frozen.port);
  const options = 'ssl sni str(pod.test)';
  expect(await probe(frozen, '', true)).toBe(true);
  expect(await probe(frozen, options, true)).toBe(false);
  expect(await probe(await env.startBackend('pod', { tls }), options, true)).toBe(true);
});
