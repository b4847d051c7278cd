import { systemClock } from '@holdfast/kube';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { resolveChannel } from '../../src/upgrades/channel.ts';

const { signal } = new AbortController();
const asked: string[] = [];
let answer, channel;

const server = createServer((request, response) => {
  asked.push(request.url!);
  answer(response);
});

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  channel = `http://127.0.0.1:${(server.address() as { port: number }).port}/channels/stable`;
});
afterAll(() => server.close().closeAllConnections());

function resolveWith(status, location?) {
  asked.length = 0;
  answer = (response) => response.writeHead(status, location && { location }).end();
  return resolveChannel(channel, systemClock, signal);
}

test.each([
  ['/releases/tag/v1.2.0', 'v1.2.0'],
  ['../1.2.0-rc.1/?from=stable#notes', '1.2.0-rc.1'],
])('a redirect to %s gives %s, and is not followed', async (location, version) => {
  expect(await resolveWith(302, location)).toEqual({ version });
  expect(asked).toEqual(['/channels/stable']);
});

test.each(['/other/proxy:1.2.0', '/1.2.0@sha256:abcd', '/1%2Fproxy', '/login', '/'])(
  'a redirect to %s gives no version',
  async (location) => {
    expect(await resolveWith(301, location)).toEqual({
      failure: expect.stringContaining('not in a version'),
    });
  },
);

test.each([200, 503])('a %d gives no version, whatever its Location', async (status) => {
  expect(await resolveWith(status, '/1.2.0')).toEqual({
    failure: `it answered ${status}, not a redirect`,
  });
});

test('a channel that stays silent is given up at the deadline', async () => {
  let expire;
  const clock = { ...systemClock, after: (_, callback) => ((expire = callback), () => undefined) };
  answer = () => expire();
  expect(await resolveChannel(channel, clock, signal)).toEqual({
    failure: 'it did not answer within 10s',
  });
});
