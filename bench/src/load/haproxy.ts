// The two HAProxies that the benchmark configures itself.
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import * as env from '@holdfast/envtest';
import { selfSigned } from '../cluster/certificates.ts';
import { ADDED_HEADER, hostOf, PATH } from '../cluster/routes.ts';
import type { Running } from '../contenders/contender.ts';

/** The backend answers this path with the value of the header that routes add. */
export const ECHO_PATH = `${PATH}/echo`;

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
  readonly pid: number;
  requestsSoFar(): Promise<number>;
}

async function run(name: string, config: string, target: env.Target): Promise<number> {
  const file = join(env.scratchDirectory(name), 'haproxy.cfg');
  writeFileSync(file, `${PREAMBLE}${config}\n`);
  const child = new env.Child(name, ['haproxy', '-db', '-f', file]);
  await env.eventually(() => env.request(target));
  return child.pid;
}

/** Answers by itself, so that it takes as little of the machine as it can. */
export async function startBackend(): Promise<Backend> {
  const [address, otherAddress, port] = [env.freeAddress(), env.freeAddress(), 7080];
  const socket = join(env.scratchDirectory('backend'), 'stats.sock');
  const reply = 'http-request return status 200 content-type text/plain';
  const config = `
global
  stats socket ${socket}
frontend backend
  bind ${address}:${port},${otherAddress}:${port}
  ${reply} lf-string %[req.hdr(${ADDED_HEADER.name})] if { path ${ECHO_PATH} }
  ${reply} string ok`;
  const pid = await run('backend', config, { address, port });
  const requestsSoFar = async (): Promise<number> => {
    const info = await text(connect(socket).end('show info\n'));
    return Number(/^CumReq: (\d+)$/m.exec(info)?.[1]);
  };
  return { address, otherAddress, port, pid, requestsSoFar };
}

/** The least that a proxy can do: no routing, no headers, one backend. */
export async function startCeiling(backend: env.Endpoint, tls: boolean): Promise<Running> {
  const pem = join(env.scratchDirectory('ceiling'), 'wildcard.pem');
  const { cert, key } = await selfSigned(hostOf('*'));
  writeFileSync(pem, `${cert}\n${key}`);
  const door = { tls, port: await env.freePort() };
  const config = `
listen ceiling
  bind 127.0.0.1:${door.port} ${tls ? `ssl crt ${pem} alpn h2,http/1.1` : ''}
  http-reuse always
  server backend ${backend.address}:${backend.port}`;
  const pid = await run('ceiling', config, door);
  return { ...door, parts: () => ({ HAProxy: [pid] }) };
}
