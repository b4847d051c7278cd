// The least that an HAProxy must do for each case, written by hand: what a target can ask at best.
// It has Holdfast's buffers, memory settings and retry, one guard, forwarded headers and a count for
// each route. A route's own values come from maps, since changing them must not reload. It has no
// wildcards, no second way for what is rare, and no manager or agent beside it.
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

/**
 * What Holdfast promises of every request, each as its cheapest test. In order: an old worker routes
 * nothing, a loop ends, no pod is offered h2c, a POST is never sent twice, connections have a budget,
 * and one request in ten is timed.
 */
const PROMISES = `
  http-request deny if { stopping }
  http-request deny if { req.fhdr(x-forwarded-port) -m found }
  http-request deny if { req.fhdr(upgrade) -m found }
  http-request disable-l7-retry unless { method GET HEAD OPTIONS PUT DELETE TRACE }
  http-request deny if { act_conn gt 1000 }
  http-request set-var(txn.began) date(0,ms) unless { rand(10) -m bool }
  http-after-response sc-add-gpc(1,1) date(0,ms),sub(txn.began) if { var(txn.began) -m found }`;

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
/** The routes' map gives a route's name and then its own values, with colons between them. */
const own = (index: number): string => `var(txn.entry),field(${index + 2},:)`;

const LIST_ID = 'allowed';
const RATE_LIMIT = 1_000_000;

interface Policy {
  readonly values?: readonly (string | number)[];
  /** `ranges` is the path of a map that has the ranges of each list of addresses. */
  readonly rules: (ranges: string) => string;
}

const allowList = (ranges: string): string => `
  tcp-request session set-var(sess.peer) src,hex
  http-request deny unless { ${own(0)},concat(/,sess.peer),map_beg(${ranges}) -m found }`;

const POLICIES: Partial<Record<routes.Shape, Policy>> = {
  adopted: { rules: () => NGINX_DEFAULTS },
  tls: { values: [LIST_ID], rules: (ranges) => allowList(ranges) + NGINX_DEFAULTS + HSTS },
  rewrite: {
    values: [PREFIX.length],
    rules: () => `${NGINX_DEFAULTS}
  http-request set-var(txn.cut) ${own(0)}
  http-request set-path %[path,bytes(txn.cut)]${HSTS}`,
  },
  headers: {
    values: [MATCHED_HEADER.value, ADDED_HEADER.value],
    rules: () => `
  http-request set-var(txn.sent) req.fhdr(${MATCHED_HEADER.name})
  http-request deny deny_status 404 unless { ${own(0)},strcmp(txn.sent) eq 0 }
  http-request set-header ${ADDED_HEADER.name} %[${own(1)}]`,
  },
  weights: {
    values: [WEIGHTS.second],
    rules: () => `
  http-request set-var(txn.roll) rand(100)
  http-request set-var(txn.route) var(txn.route),concat(${routes.secondService('')}) if { ${own(0)},sub(txn.roll) -m int gt 0 }`,
  },
  limits: {
    values: [LIST_ID, RATE_LIMIT],
    rules: (ranges) => `${allowList(ranges)}
  http-request track-sc0 base32+src table clients
  http-request set-var(txn.rate) sc_http_req_rate(0)
  http-request deny deny_status 429 if { ${own(1)},sub(txn.rate) -m int lt 0 }`,
  },
};

/** A range of whole bytes, as the start that its addresses share in hex. */
function hexPrefix(range: string): string {
  const [address = '', bits] = range.split('/');
  const bytes = address.split('.', Number(bits) / 8).map(Number);
  return Buffer.from(bytes).toString('hex').toUpperCase();
}

function mapFile(entries: readonly string[]): string {
  const file = join(env.scratchDirectory('prototype'), 'entries.map');
  writeFileSync(file, `${entries.join('\n')}\n`);
  return file;
}

function backends({ routes: names, shape, backend }: Site): string[] {
  const one = (name: string, address: string): string =>
    `backend ${name}\n  server only ${address}:${backend.port}`;
  return names.flatMap((name) => [
    one(name, backend.address),
    ...(shape === 'weights' ? [one(routes.secondService(name), backend.otherAddress)] : []),
  ]);
}

export async function startPrototype(site: Site): Promise<Running> {
  const door = { tls: routes.hasTls(site.shape), port: await env.freePort() };
  const { values = [], rules } = POLICIES[site.shape] ?? {};
  const map = mapFile(
    site.routes.map((name) => `${routes.hostOf(name)}${PREFIX}/ ${[name, ...values].join(':')}`),
  );
  const ranges = mapFile(routes.ALLOWED_RANGES.map((one) => `${LIST_ID}/${hexPrefix(one)} 1`));
  const toRoute = values.length > 0 ? 'set-var(txn.entry),field(1,:),' : '';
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
  http-request deny deny_status 404 unless { base,map_beg(${map}),${toRoute}set-var(txn.route) -m found }
  http-request track-sc1 var(txn.route) table counts${PROMISES}
  http-request del-header x-forwarded- -m beg
  http-request del-header forwarded
  http-request del-header x-real-ip
  http-request add-header x-forwarded-for %[src]
  http-request add-header x-forwarded-proto ${door.tls ? 'https' : 'http'}
  http-request add-header x-forwarded-host %[req.fhdr(host)]
  http-request add-header x-forwarded-port ${door.port}
  http-request set-header x-request-id %[uuid]${rules?.(ranges) ?? ''}
  http-after-response sc-inc-gpc(0,1) if { status 200 }
  use_backend %[var(txn.route)]`;
  const pid = await runHaproxy('prototype', config, door, ALLOCATOR_SETTINGS);
  return { ...door, parts: () => ({ HAProxy: [pid] }) };
}
