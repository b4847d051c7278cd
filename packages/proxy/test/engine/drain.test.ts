// A worker that is stopping, for a drain or after a reload, still serves every policy in full.
import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import * as http2 from 'node:http2';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import * as tls from 'node:tls';
import type { Change, Policies } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { backend, http, https, removed, route, tls as passthrough } from './entries.ts';
import { FAST_TICKS, startDataPlane, type Fixture } from './fixture.ts';

env.useCleanUp();

const PASSWORD_HASH = '$2y$05$abcdefghijklmnopqrstuusY9ytikdQX18IpqoLS8jcXCaCcrDEaO';
const LOGIN = `authorization: Basic ${Buffer.from('ann:sésame').toString('base64')}\r\n`;
const LONG_DRAIN = { drainTimeoutMs: 600_000 };

const POLICIES: Record<string, Policies> = {
  'plain.test': {},
  'auth.test': {
    access: {
      forwardAuth: {
        backend: 'helper',
        method: 'GET',
        target: ['/check'],
        headers: [],
        copyHeaders: [],
      },
    },
  },
  'metered.test': { maxBodyBytes: 100 },
  'pages.test': { errorPages: { statuses: [404, 503], backend: 'helper', headers: [] } },
  'mirrored.test': { mirrors: [{ backend: 'helper', fraction: 1 }] },
  'password.test': {
    access: { basicAuth: { realm: 'r', users: [{ name: 'ann', hash: PASSWORD_HASH }] } },
  },
};

let app: env.Backend;
let helper: env.Backend;

beforeEach(async () => {
  [app, helper] = [await env.startBackend('app'), await env.startBackend('helper')];
});

const site = (): Change[] => [
  // The passthrough listener sends HTTPS through the SNI hop.
  ...[http(), https('**'), passthrough('stream.test', 'app')],
  ...[backend('app', [app]), backend('helper', [helper])],
  ...Object.entries(POLICIES).map(([host, policies]) => route(host, 'app', { policies })),
];

/** A keep-alive connection that has had one answer, and is idle. */
async function idleConnection(proxy: Fixture): Promise<Socket> {
  const socket = await env.connect({ port: proxy.port(80) });
  env.onCleanUp(() => socket.destroy());
  socket.write('HEAD / HTTP/1.1\r\nhost: plain.test\r\n\r\n');
  await once(socket, 'data');
  return socket.pause();
}

/** The status and the backend of the answer, which must be the connection's last. */
async function lastAnswer(socket: Socket, rest: string): Promise<string> {
  socket.write(rest);
  const answer = (await text(socket)).replace(/^HTTP\/1.1 100 .*?\r\n\r\n/s, '');
  expect(answer).toMatch(/^connection: close\r$/m);
  return `${answer.split(' ')[1]} ${/"backend":"(\w+)"/.exec(answer)?.[1]}`;
}

/** Opens a connection for each policy. The function that it returns sends their requests. */
async function openClients(proxy: Fixture) {
  const get = (host: string, more = '') => `GET /late HTTP/1.1\r\nhost: ${host}\r\n${more}\r\n`;
  const chunked = 'transfer-encoding: chunked\r\n\r\n2\r\nhi\r\n';
  const requests: Record<string, [before: string, after: string]> = {
    forwardAuth: ['', get('auth.test')],
    halfSentHeaders: ['GET / HTTP/1.1\r\nhost: auth.test\r\n', '\r\n'],
    halfSentBody: [`POST / HTTP/1.1\r\nhost: metered.test\r\n${chunked}`, '0\r\n\r\n'],
    errorPage: ['', get('pages.test', 'x-echo-status: 404\r\n')],
    mirror: ['', get('mirrored.test')],
  };
  const senders: [string, () => Promise<string>][] = [];
  for (const [name, [before, after]] of Object.entries(requests)) {
    const socket = await idleConnection(proxy);
    socket.write(before);
    senders.push([name, () => lastAnswer(socket, after)]);
  }
  const uploader = await idleConnection(proxy);
  senders.push([
    'chunkedBody',
    async () => {
      // A body that arrives whole with its headers would need no meter.
      uploader.write(`POST / HTTP/1.1\r\nhost: metered.test\r\nexpect: 100-continue\r\n${chunked}`);
      await once(uploader, 'readable');
      return lastAnswer(uploader, '0\r\n\r\n');
    },
  ]);
  const beforeHandshake = await env.connect({ port: proxy.port(443) });
  env.onCleanUp(() => beforeHandshake.destroy());
  senders.push([
    'sniHop',
    async () => {
      const options = { servername: 'plain.test', rejectUnauthorized: false };
      const socket = tls.connect({ socket: beforeHandshake, ...options });
      return lastAnswer(socket, get('plain.test', 'connection: close\r\n'));
    },
  ]);
  // Last, because the hasher may take longer to start than HAProxy waits for a ClientHello.
  const loggingIn = await idleConnection(proxy);
  senders.push(['password', () => lastAnswer(loggingIn, get('password.test', LOGIN))]);
  // By this answer, HAProxy has accepted every connection above.
  expect(await proxy.answer('https://plain.test/')).toBe('app');

  return async function expectAllServed() {
    const answers: Record<string, string> = {};
    for (const [name, send] of senders) answers[name] = await send().catch(String);
    expect(answers).toEqual({
      ...Object.fromEntries(senders.map(([name]) => [name, '200 app'])),
      errorPage: '200 helper',
    });
    await env.eventually(() => helper.requests.some(({ host }) => host === 'mirrored.test'));
  };
}

const portsClosed = (proxy: Fixture) =>
  env.eventually(() => expect(proxy.request('http://plain.test/')).rejects.toThrow('ECONNREFUSED'));

test('a drain serves every policy on open connections, and ends when they have', async () => {
  const proxy = await startDataPlane(site(), LONG_DRAIN);
  const expectAllServed = await openClients(proxy);
  const stopped = proxy.stop();
  await portsClosed(proxy);
  await expectAllServed();
  await stopped;
});

test("so does a drain that cannot write HAProxy's files", async () => {
  const proxy = await startDataPlane(site(), LONG_DRAIN);
  rmSync(join(proxy.directory, 'haproxy.cfg'));
  mkdirSync(join(proxy.directory, 'haproxy.cfg'));
  const expectAllServed = await openClients(proxy);
  const stopped = proxy.stop();
  await portsClosed(proxy);
  await expectAllServed();
  await stopped;
});

test('a drain serves the connections of an old worker too', async () => {
  const proxy = await startDataPlane(site(), LONG_DRAIN);
  const expectAllServed = await openClients(proxy);
  await proxy.apply(http(9000));
  const stopped = proxy.stop();
  await portsClosed(proxy);
  await expectAllServed();
  await stopped;
});

test('a drain finishes HTTP/2 streams, and tells idle HTTP/2 clients to leave', async () => {
  const proxy = await startDataPlane(site(), LONG_DRAIN);
  const [idle, busy] = [0, 1].map(() => http2.connect(`http://127.0.0.1:${proxy.port(80)}`));
  env.onCleanUp(() => [idle, busy].forEach((session) => session.destroy()));
  await text(idle.request({ ':authority': 'plain.test' }).end());
  const upload = busy.request({
    ':method': 'POST',
    ':authority': 'pages.test',
    'x-echo-status': 404,
  });
  upload.write('begun');
  await env.eventually(async () => (await proxy.plane.counters()).some(({ active }) => active));

  const toldToLeave = once(idle, 'goaway');
  const stopped = proxy.stop();
  await toldToLeave;
  await portsClosed(proxy);
  expect(await text(upload.end())).toContain('"backend":"helper"');
  await stopped;
});

test.each(['with', 'after'])(
  'only a request that was under way still reaches a backend that was removed %s a reload',
  async (when) => {
    const proxy = await startDataPlane(site(), FAST_TICKS);
    const uploader = await idleConnection(proxy);
    const head = 'POST / HTTP/1.1\r\nhost: pages.test\r\nx-echo-status: 404\r\ncontent-length: 2';
    uploader.write(`${head}\r\n\r\nh`);
    await env.eventually(async () => (await proxy.plane.counters()).some(({ active }) => active));
    const removals = [removed('backends', 'helper'), route('direct.test', 'helper')];
    await proxy.apply(http(9000), ...(when === 'with' ? removals : []));
    if (when === 'after') await proxy.apply(...removals);
    expect(await proxy.answer('http://auth.test/')).toBe(500);
    expect(await proxy.answer('http://direct.test/')).toBe(503);
    expect(await lastAnswer(uploader, 'i')).toBe('200 helper');

    await env.eventually(async () =>
      expect(await proxy.ask('show servers state')).not.toContain(` ${helper.address} `),
    );
    expect(await proxy.count('drift_repairs')).toBe(0);
  },
);
