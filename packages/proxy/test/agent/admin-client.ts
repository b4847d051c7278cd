import { request, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { ADMIN_PATHS, ProxyConfig, type RawChange } from '@holdfast/config';
import { eventually } from '@holdfast/envtest';

const source = (kind, name) => ({ kind, namespace: 'shop', name });

export const LISTENER = [
  'listeners',
  '80/**',
  { source: source('Gateway', 'edge'), port: 80, hostname: '**', protocol: 'http', table: 'main' },
] as const;

export function route(host, action, extras = {}): RawChange {
  const hosts = [{ table: 'main', pattern: host }];
  const matches = [{ path: { type: 'prefix', value: '/' } }];
  const entry = { source: source('HTTPRoute', host), hosts, matches, rank: host, action };
  return ['routes', host, { ...entry, ...extras }];
}

export const responding = (host, status) => route(host, { type: 'respond', status });

/** A route from `host` to a Service of the same name. */
export function forwarding(host, { address, port }): RawChange[] {
  const endpoints = [{ host: address, port }];
  return [
    ['backends', host, { source: source('Service', host), protocol: 'http1', endpoints }],
    route(host, { type: 'forward', shares: [{ weight: 1, backend: host }] }),
  ];
}

/** Speaks the admin protocol as a manager does, and keeps the config that it wants. */
export class AdminClient {
  config = new ProxyConfig<RawChange>();
  session = '';

  constructor(readonly proxy) {}

  async send(path, body?, headers = {}) {
    const options = {
      socketPath: this.proxy.admin.replace('unix:', ''),
      path,
      method: body === undefined ? 'GET' : 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      agent: false,
    };
    const bytes = typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(options, resolve).on('error', reject).end(bytes);
    });
    return { status: response.statusCode, body: (await json(response)) as Record<string, never> };
  }

  async state() {
    return (await this.send(ADMIN_PATHS.state)).body;
  }

  async claim(holder = 'test') {
    const { challenge } = await eventually(() => this.state());
    this.session = (await this.send(ADMIN_PATHS.session, { holder, challenge })).body.session!;
    return this;
  }

  push(fields) {
    return this.send(ADMIN_PATHS.config, { session: this.session, ...fields });
  }

  snapshot(changes = this.config.snapshot()) {
    this.config = new ProxyConfig(changes);
    return this.push({ base: null, hash: this.config.hash, changes });
  }

  delta(...changes) {
    const base = this.config.hash;
    this.config.apply(changes);
    return this.push({ base, hash: this.config.hash, changes });
  }
}

/** Claims the proxy and gives it port 80 and these entries. */
export async function configure(proxy, ...changes) {
  const client = await new AdminClient(proxy).claim();
  expect(await client.snapshot([LISTENER, ...changes])).toMatchObject({ status: 200 });
  return client;
}
