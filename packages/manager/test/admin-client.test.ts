// A tenant can run code in its fleet's pods, so a proxy may answer anything.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AdminClient } from '../src/publishing/admin-client.ts';

async function stateFrom(answer: string) {
  const path = join(tmpdir(), `admin-${randomUUID()}.sock`);
  const server = createServer((socket) => socket.once('data', () => socket.end(answer)));
  await once(server.listen(path), 'listening');
  const client = new AdminClient({ name: 'proxy', address: { type: 'unix', path } });
  return client.state(new AbortController().signal).finally(() => server.close());
}

const json = (body: object) =>
  `HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n${JSON.stringify(body)}`;
const STATE = { version: '1', hash: null, challenge: 'a', refused: [] };

test('an upgrade fails the call', async () => {
  const upgrade = 'HTTP/1.1 101 Switching Protocols\r\nconnection: upgrade\r\nupgrade: x\r\n\r\n';
  await expect(stateFrom(upgrade)).rejects.toThrow('without an answer');
});

test('an answer with thousands of faults gives one short error', async () => {
  const error = await stateFrom(json({ ...STATE, refused: Array(5000).fill({}) })).catch(String);
  expect(error).toBe('Error: the answer is not one of the admin protocol');
});

test('long words are cut', async () => {
  const long = 'x'.repeat(100_000);
  const refused = [{ table: long, key: long, reason: long }];
  const state = await stateFrom(json({ ...STATE, version: long, refused }));
  expect(JSON.stringify(state).length).toBeLessThan(5000);
});
