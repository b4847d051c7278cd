// The least that an HAProxy must do for each case, written by hand: what a target can ask at best.
// It has Holdfast's buffers, memory settings and retry, one guard, forwarded headers and a count for
// each route. It has no wildcards, no budgets and no metrics, and none of it can change while it runs.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as env from '@holdfast/envtest';
import { ALLOCATOR_SETTINGS } from '../../../packages/proxy/src/haproxy/process/allocators.ts';
import { wildcardPemFile } from '../cluster/certificates.ts';
import * as routes from '../cluster/routes.ts';
import type { Site } from '../cluster/site.ts';
import { runHaproxy } from '../load/haproxy.ts';
import type { Running } from './running.ts';

const { ADDED_HEADER, MATCHED_HEADER, PREFIX, WEIGHTS } = routes;

const NGINX_DEFAULTS = `
  http-request del-header _ -m sub
  http-request del-header proxy
  http-request del-header x-original-forwarded-for
  http-request deny deny_status 413 if { req.body_size gt 1048576 }
  http-request add-header x-real-ip %[src]
  http-request set-header x-scheme %[ssl_fc,iif(https,http)]
  http-request add-header x-forwarded-scheme %[ssl_fc,iif(https,http)]`;
const HSTS = `
  http-response set-header strict-transport-security "max-age=${routes.HSTS_SECONDS}; includeSubDomains"`;
const ALLOW_LIST = `
  http-request deny unless { src ${routes.ALLOWED_RANGES.join(' ')} }`;

/** All routes share these rules and their values, where Holdfast must look up each route's own. */
const RULES: Partial<Record<routes.Shape, string>> = {
  adopted: NGINX_DEFAULTS,
  tls: ALLOW_LIST + NGINX_DEFAULTS + HSTS,
  rewrite: `${NGINX_DEFAULTS}
  http-request set-path %[path,bytes(${PREFIX.length})]${HSTS}`,
  headers: `
  http-request deny deny_status 404 unless { req.fhdr(${MATCHED_HEADER.name}) -m str ${MATCHED_HEADER.value} }
  http-request set-header ${ADDED_HEADER.name} ${ADDED_HEADER.value}`,
  weights: `
  http-request set-var(txn.route) var(txn.route),concat(${routes.secondService('')}) if { rand(100) lt ${WEIGHTS.second} }`,
  limits: `${ALLOW_LIST}
  http-request track-sc0 base32+src table clients
  http-request deny deny_status 429 if { sc_http_req_rate(0) gt 1000000 }`,
};

function backends({ routes: names, shape, cluster: { backend } }: Site): string[] {
  const one = (name: string, address: string): string =>
    `backend ${name}\n  server only ${address}:${backend.port}`;
  return names.flatMap((name) => [
    one(name, backend.address),
    ...(shape === 'weights' ? [one(routes.secondService(name), backend.otherAddress)] : []),
  ]);
}

export async function startPrototype(site: Site): Promise<Running> {
  const door = { tls: routes.hasTls(site.shape), port: await env.freePort() };
  const map = join(env.scratchDirectory('prototype'), 'routes.map');
  const entries = site.routes.map((name) => `${routes.hostOf(name)}${PREFIX}/ ${name}\n`);
  writeFileSync(map, entries.join(''));
  const config = String.raw`
  http-reuse always
  option abortonclose
  retry-on conn-failure empty-response
global
  tune.bufsize 31744
  tune.maxrewrite 8192
  tune.pattern.cache-size 0
  tune.memory.hot-size 4194304
backend counts
  stick-table type string len 24 size 128k store gpc(64)
backend clients
  stick-table type binary len 20 size 128k expire 1m store http_req_rate(1s)
${backends(site).join('\n')}
frontend door
  bind 127.0.0.1:${door.port} ${door.tls ? `ssl crt ${await wildcardPemFile()} alpn h2,http/1.1` : ''}
  http-request deny deny_status 400 unless { path -m reg '^(?:/(?!/|\.\.?(?:/|$))[!-$&-.0-~]*+)++$' }
  http-request deny deny_status 404 unless { base,map_beg(${map}),set-var(txn.route) -m found }
  http-request track-sc1 var(txn.route) table counts
  http-request del-header x-forwarded- -m beg
  http-request del-header forwarded
  http-request del-header x-real-ip
  http-request add-header x-forwarded-for %[src]
  http-request add-header x-forwarded-proto ${door.tls ? 'https' : 'http'}
  http-request add-header x-forwarded-host %[req.fhdr(host)]
  http-request add-header x-forwarded-port ${door.port}
  http-request set-header x-request-id %[uuid]${RULES[site.shape] ?? ''}
  http-after-response sc-inc-gpc(0,1) if { status 200 }
  use_backend %[var(txn.route)]`;
  const pid = await runHaproxy('prototype', config, door, ALLOCATOR_SETTINGS);
  return { ...door, parts: () => ({ HAProxy: [pid] }) };
}
