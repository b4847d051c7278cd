// Plain nginx, sending the request headers that ingress-nginx sends, with none of its Lua.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as env from '@holdfast/envtest';
import { wildcardPemFile } from '../cluster/certificates.ts';
import * as routes from '../cluster/routes.ts';
import type { Site } from '../cluster/site.ts';
import { untilServes } from '../load/probe.ts';
import { FAIR_SHARE, type Running } from './running.ts';

const REQUEST_HEADERS = {
  Host: '$http_host',
  Upgrade: '$http_upgrade',
  Connection: '$connection_header',
  'X-Request-ID': '$given_or_new_id',
  'X-Real-IP': '$remote_addr',
  'X-Forwarded-For': '$remote_addr',
  'X-Forwarded-Host': '$http_host',
  'X-Forwarded-Port': '$server_port',
  'X-Forwarded-Proto': '$scheme',
  'X-Forwarded-Scheme': '$scheme',
  'X-Scheme': '$scheme',
  'X-Original-Forwarded-For': '$http_x_forwarded_for',
  Proxy: '""',
};
/** So that nginx, like the others, closes no connection during a round. */
const KEEP_ALIVE = 'keepalive_requests 100000000;';

function location(shape: routes.Shape): string {
  const { ALLOWED_RANGES, MATCHED_HEADER, PREFIX, REWRITE } = routes;
  const pass = 'proxy_pass http://backend;';
  if (shape === 'rewrite')
    return `location ~* "^${REWRITE.pattern}" { rewrite "(?i)${REWRITE.pattern}" ${REWRITE.target} break; ${pass} }`;
  const variable = `$http_${MATCHED_HEADER.name.replaceAll('-', '_')}`;
  const checks: Partial<Record<routes.Shape, string>> = {
    tls: `${ALLOWED_RANGES.map((range) => `allow ${range};`).join(' ')} deny all;`,
    headers: `if (${variable} != "${MATCHED_HEADER.value}") { return 404; }`,
  };
  return `location ${PREFIX}/ { ${checks[shape] ?? ''} ${pass} }`;
}

/** As in ingress-nginx, all routes share one upstream, which pools connections by address. */
function upstream({ shape, backend }: Site): string {
  const { first, second } = routes.WEIGHTS;
  const other = `server ${backend.otherAddress}:${backend.port} weight=${second};`;
  return `upstream backend {
    server ${backend.address}:${backend.port} weight=${first};
    ${shape === 'weights' ? other : ''}
    keepalive 320;
    ${KEEP_ALIVE}
  }`;
}

function config(site: Site, listen: string, pem: string): string {
  const { ADDED_HEADER, HSTS_SECONDS } = routes;
  const headers = {
    ...REQUEST_HEADERS,
    ...(site.shape === 'headers' && { [ADDED_HEADER.name]: ADDED_HEADER.value }),
  };
  const hsts = `add_header Strict-Transport-Security "max-age=${HSTS_SECONDS}; includeSubDomains" always;`;
  const temporaryPaths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (module) => `${module}_temp_path ${module};`,
  );
  const servers = site.routes.map(
    (name) =>
      `server { listen ${listen}; server_name ${routes.hostOf(name)}; ${location(site.shape)} }`,
  );
  return `
daemon off;
master_process off;
user root;
pid nginx.pid;
events { worker_connections 4096; }
http {
  access_log off;
  ${temporaryPaths.join(' ')}
  server_names_hash_max_size 262144;
  server_names_hash_bucket_size 128;
  ${KEEP_ALIVE}
  map $http_upgrade $connection_header { "" ""; default upgrade; }
  map $http_x_request_id $given_or_new_id { "" $request_id; default $http_x_request_id; }
  proxy_http_version 1.1;
  proxy_buffering off;
  ${Object.entries(headers)
    .map(([name, value]) => `proxy_set_header ${name} ${value};`)
    .join('\n')}
  ${routes.hasTls(site.shape) ? hsts : ''}
  ${upstream(site)}
  ssl_protocols TLSv1.2 TLSv1.3;
  server { listen ${listen} default_server; ssl_certificate ${pem}; ssl_certificate_key ${pem}; return 404; }
  ${servers.join('\n')}
}`;
}

/** One process, with the equivalent of the site's routes. */
export async function startNginx(site: Site): Promise<Running> {
  const door = { tls: routes.hasTls(site.shape), port: await env.freePort() };
  const listen = `127.0.0.1:${door.port}${door.tls ? ' ssl http2' : ''}`;
  const directory = env.scratchDirectory('nginx');
  const file = join(directory, 'nginx.conf');
  writeFileSync(file, config(site, listen, await wildcardPemFile()));
  const child = new env.Child(
    'nginx',
    ['nginx', '-p', directory, '-e', 'stderr', '-c', file],
    FAIR_SHARE,
  );
  await untilServes(child, door, site.routes.at(-1) ?? '');
  return { ...door, parts: () => ({ nginx: [child.pid] }) };
}
