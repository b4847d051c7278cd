// The HAProxies that the benchmark configures itself.
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import * as env from '@holdfast/envtest';
import { wildcardPemFile } from '../cluster/certificates.ts';
import { ADDED_HEADER, PATH } from '../cluster/routes.ts';
import { FAIR_SHARE, type Running } from '../contenders/running.ts';

/** The backend answers this path with the request as it saw it, in the form of a query string. */
export const ECHO_PATH = `${PATH}/echo`;

/** And this one with 1 MiB. */
export const LARGE_PATH = `${PATH}/large`;
const LARGE_BYTES = 1024 * 1024;

const PREAMBLE = `
global
  nbthread 1
defaults
  mode http
  timeout connect 5s
  timeout client 10m
  timeout server 10m
`;

export interface Backend extends env.Endpoint {
  /** It listens here too, so that an endpoint can move. */
  readonly otherAddress: string;
  readonly pids: readonly number[];
  requestsSoFar(): Promise<number>;
}

export async function runHaproxy(
  name: string,
  config: string,
  target: env.Target,
  variables = {},
): Promise<number> {
  const file = join(env.scratchDirectory(name), 'haproxy.cfg');
  writeFileSync(file, `${PREAMBLE}${config}\n`);
  const child = new env.Child(name, ['haproxy', '-db', '-f', file], {
    env: variables,
    ...FAIR_SHARE,
  });
  await env.eventually(() => env.request(target));
  return child.pid;
}

/** An HAProxy's own answer must fit in a buffer, and such buffers would slow the backend's other answers. */
async function startLargeAnswers(): Promise<{ port: number; pid: number }> {
  const file = join(env.scratchDirectory('large'), 'body');
  writeFileSync(file, Buffer.alloc(LARGE_BYTES));
  const port = await env.freePort();
  const config = `
global
  tune.bufsize ${2 * LARGE_BYTES}
frontend large
  bind 127.0.0.1:${port}
  http-request return status 200 content-type application/octet-stream file ${file}`;
  return { port, pid: await runHaproxy('large', config, { port }) };
}

/** Answers by itself, so that it takes as little of the machine as it can. */
export async function startBackend(): Promise<Backend> {
  const [address, otherAddress, port] = [env.freeAddress(), env.freeAddress(), 7080];
  const socket = join(env.scratchDirectory('backend'), 'stats.sock');
  const large = await startLargeAnswers();
  const reply = 'http-request return status 200 content-type text/plain';
  const echo = `path=%[path]&address=%[dst]&added=%[req.hdr(${ADDED_HEADER.name})]&realIp=%[req.hdr(x-real-ip)]`;
  const config = `
global
  stats socket ${socket}
frontend backend
  bind ${address}:${port},${otherAddress}:${port}
  ${reply} lf-string ${echo} if { path_end /echo }
  ${reply} string ok unless { path_end /large }
  default_backend large
backend large
  server large 127.0.0.1:${large.port}`;
  const pid = await runHaproxy('backend', config, { address, port });
  const requestsSoFar = async (): Promise<number> => {
    const info = await text(connect(socket).end('show info\n'));
    return Number(/^CumReq: (\d+)$/m.exec(info)?.[1]);
  };
  return { address, otherAddress, port, pids: [pid, large.pid], requestsSoFar };
}

/** The least that a proxy can do: no routing, no headers, one backend. */
export async function startBareHaproxy(backend: env.Endpoint, tls: boolean): Promise<Running> {
  const pem = await wildcardPemFile();
  const door = { tls, port: await env.freePort() };
  const config = `
listen bare
  bind 127.0.0.1:${door.port} ${tls ? `ssl crt ${pem} alpn h2,http/1.1` : ''}
  http-reuse always
  server backend ${backend.address}:${backend.port}`;
  const pid = await runHaproxy('bare', config, door);
  return { ...door, parts: () => ({ HAProxy: [pid] }) };
}
