// A PEM that many listeners or checks share is worked through once.
import { once } from 'node:events';
import { createServer } from 'node:tls';
import * as env from '@holdfast/envtest';
import { dialTls } from '../../src/haproxy/lookups/dial.ts';
import { filterLines } from '../../src/haproxy/wanted/sni-filters.ts';

env.useCleanUp();

test("a wildcard listener looks only at its own names among a certificate's thousands", () => {
  const wildcards = Array.from({ length: 500 }, (_, index) => `*.c${index}.test`);
  const pem = { keyType: 'rsa', names: new Set([...wildcards, 'www.c7.test']) };
  let looks = 0;
  const filters = wildcards.map((hostname) => {
    const leaveUs = (filter: string) => (looks++, filter.endsWith(hostname.slice(1)));
    const lines = filterLines(hostname, [pem], { leaveUs, losingTo: () => [] });
    return lines.flatMap((line) => line.filters);
  });
  expect(filters[7]).toEqual(['*.c7.test', 'www.c7.test']);
  expect(looks).toBe(501);
});

test('checks over TLS read their authorities once', async () => {
  const ca = env.makeCa();
  const server = createServer(env.makeCertificate('web.test', { issuer: ca }));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  env.onCleanUp(() => void server.close());
  let reads = 0;
  const authority = {
    get text() {
      reads++;
      return ca.cert;
    },
  };
  const target = { endpoint: { host: '127.0.0.1', port: server.address().port } };
  const verdictWith = async (trusted) => {
    const socket = await dialTls(target, { authority: trusted }, new AbortController().signal);
    socket.destroy();
    return socket.authorized;
  };
  for (let check = 0; check < 5; check++) expect(await verdictWith(authority)).toBe(true);
  expect(await verdictWith({ text: env.makeCa().cert })).toBe(false);
  expect(reads).toBe(1);
});
