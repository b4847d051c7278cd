// A real HAProxy that runs the routing program and nothing else, so that a test can make map edits
// one at a time. Each backend is a fixed section.
import { mkdirSync, writeFileSync } from 'node:fs';
import * as http from 'node:http';
import * as https from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { ProxyConfig, settings, type Change, type SettingsEntry } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { POLICIES } from '../../src/haproxy/policies/index.ts';
import { RuntimeSocket } from '../../src/haproxy/process/runtime-socket.ts';
import { peerLines } from '../../src/haproxy/program/http/client.ts';
import { LUA_DIR, type RoutingContext } from '../../src/haproxy/program/http/context.ts';
import { COUNT_SECTIONS } from '../../src/haproxy/program/http/count.ts';
import {
  afterResponseLines,
  backendLines,
  frontendLines,
  globalLines,
} from '../../src/haproxy/program/http/frontend.ts';
import { relayFrontendLines } from '../../src/haproxy/program/http/relay.ts';
import { accessLoggerLines } from '../../src/haproxy/program/log-format.ts';
import { LOCAL_PEER_LINE, PEERS_SECTION } from '../../src/haproxy/program/peers.ts';
import { MAP_DIRECTORY, SEEN_MAP } from '../../src/haproxy/names.ts';
import { TRACKER_LINES } from '../../src/haproxy/program/trackers.ts';
import * as routing from '../../src/haproxy/routing/index.ts';
import { listener, source } from './routes.ts';

export interface RouterOptions {
  readonly settings?: SettingsEntry;
  /** By key. Those whose key starts with `h2` are spoken to in HTTP/2. */
  readonly backends?: Record<string, env.Endpoint>;
  readonly names?: routing.ListedNames;
  /** Lines for the global section, and rules that come before the program's own. */
  readonly extra?: { readonly global: string[]; readonly request: string[] };
}

export type Router = Awaited<ReturnType<typeof startRouter>>;

/** `lua` in a request has it skip the native rules. `native` in a response shows that they did it all. */
export const TIER_HEADER = 'x-tier';
const MARK_LUA = 'http-request set-var(txn.lua) int(1)';

function configFile(context, directory, ports, backends: Record<string, env.Endpoint>, extra) {
  const choose = ['use_backend %[var(txn.backend)]', 'default_backend none'];
  const frontend = (port, bind) => [
    `frontend port${port}`,
    `bind 127.0.0.1:${ports[port]} ${bind}`,
    ...accessLoggerLines(context.settings, port),
    `http-after-response set-header ${TIER_HEADER} native unless { var(txn.lua) -m found }`,
    ...afterResponseLines(context, []),
    ...peerLines(context, { port, sni: bind ? 'ssl_fc_sni' : undefined }),
    ...frontendLines(context, {
      port,
      sni: bind ? 'ssl_fc_sni' : undefined,
      first: {
        inspect: [`tcp-request content accept if { req.fhdr(${TIER_HEADER}) lua }`],
        request: extra.request,
      },
    }).flatMap((line) => (line.includes('lua.route') ? [MARK_LUA, line] : line)),
    ...choose,
  ];
  return [
    'global',
    'nbthread 2',
    'maxconn 500',
    LOCAL_PEER_LINE,
    `stats socket ${directory}/runtime level admin`,
    ...globalLines(context, Object.keys(ports).map(Number)),
    ...extra.global,
    ...TRACKER_LINES,
    'defaults base',
    'mode http',
    ...['connect', 'client', 'server'].map((name) => `timeout ${name} 60s`),
    ...frontend(80, ''),
    ...frontend(8080, ''),
    ...frontend(443, `ssl crt ${directory}/tls.pem alpn h2,http/1.1`),
    'frontend relay',
    ...relayFrontendLines(context),
    ...choose,
    ...POLICIES.flatMap(({ support }) => support?.sections ?? []),
    PEERS_SECTION.replace('unix@', `unix@${directory}/`),
    ...COUNT_SECTIONS,
    'backend none',
    ...Object.entries(backends).flatMap(([key, { address, port }]) => [
      `backend ${routing.backendId(key)}`,
      ...backendLines(),
      `server only ${address}:${port} ${key.startsWith('h2') ? 'proto h2' : ''}`,
    ]),
    '',
  ].join('\n');
}

/** Listens for ports 80, 8080 and 443, each with one listener for any host on the table `main`. */
export async function startRouter({
  settings: entry = {},
  backends = {},
  names = {},
  extra = { global: [], request: [] },
}: RouterOptions = {}) {
  const directory = env.scratchDirectory('routing');
  const context: RoutingContext = {
    settings: settings.parse(entry),
    names,
    luaDir: LUA_DIR,
    relaySocket: join(directory, 'relay'),
    helperSocket: join(directory, 'passwords'),
    mapPath: (name) => join(directory, `the ${name}, (a map)`),
  };
  const base: Change[] = [
    ['settings', 'fleet', entry],
    ...[80, 8080, 443].map((port) => listener(port, '**')),
    ...Object.keys(backends).map((key): Change => [
      'backends',
      key,
      { source: source(key, 'Service'), protocol: 'http1', endpoints: [] },
    ]),
  ];
  const config = new ProxyConfig(base);
  const state = new routing.Routing();
  state.apply(base);

  const ports = { 80: await env.freePort(), 8080: await env.freePort(), 443: await env.freePort() };
  const { cert, key } = env.makeCertificate('any.test');
  writeFileSync(join(directory, 'tls.pem'), cert + key);
  for (const name of routing.MAP_NAMES) {
    const lines = [...state.entries(name)].map((pair) => `${pair.join(' ')}\n`);
    writeFileSync(context.mapPath(name), lines.join(''));
  }
  mkdirSync(join(directory, MAP_DIRECTORY));
  writeFileSync(join(directory, SEEN_MAP), '');
  writeFileSync(join(directory, 'config'), configFile(context, directory, ports, backends, extra));
  const haproxy = new env.Child('haproxy', [
    'haproxy',
    '-C',
    directory,
    '-f',
    join(directory, 'config'),
  ]);

  const command = (line: string) => text(connect(join(directory, 'runtime')).end(`${line}\n`));
  await env.eventually(() => {
    if (!haproxy.running) throw new env.Hopeless(haproxy.log);
    return command('show info');
  });

  const valueOf = (change: routing.MapEdit) => (change.op === 'del' ? '' : change.value);
  const lineOf = (change: routing.MapEdit) =>
    `${change.op} map ${context.mapPath(change.map).replaceAll(' ', '\\ ')} ${change.key} ${valueOf(change)}`;

  async function edit(change: routing.MapEdit) {
    const value = valueOf(change);
    const reply = await command(lineOf(change));
    if (reply.trim() !== '') throw new Error(`HAProxy refused ${JSON.stringify(change)}: ${reply}`);
    const copy = change.map === 'listeners' && routing.copyOfEntry(change.key, value || undefined);
    if (copy) await command(`experimental-mode on; set var ${copy.join(' ')}`);
  }

  async function apply(changes: Change[], afterEachEdit?: () => Promise<void>) {
    for (const change of state.apply(config.apply(changes))) {
      await edit(change);
      await afterEachEdit?.();
    }
    for (const probe of state.probes()) probe.answer(await command(probe.command));
  }

  const [plain, secure] = [http, https].map(({ Agent }) => new Agent({ keepAlive: true }));
  env.onCleanUp(() => [plain, secure].forEach((agent) => agent.destroy()));

  return {
    config,
    state,
    haproxy,
    helperSocket: context.helperSocket,
    ports,
    command,
    edit,
    apply,
    /** Adds thousands of routes over one connection, and asks nothing about their regexes. */
    async load(changes: Change[]) {
      const lines = state.apply(config.apply(changes)).map(lineOf);
      // Not by `command`: once a client has stopped writing, HAProxy may drop what it has yet to read.
      const runtime = await RuntimeSocket.open(join(directory, 'runtime'));
      const replies = await Promise.all(lines.map((line) => runtime.ask(line)));
      runtime.close();
      expect(replies.join('')).toBe('');
    },
    /** Makes these the only routes, and adds these listeners to the first three. */
    serve(...changes: Change[]) {
      const wanted = new ProxyConfig([...base, ...changes]).snapshot();
      return apply([...wanted, ...config.removalsFor(wanted)]);
    },
    /** `url` is a host and a target, such as `shop.test/cart`. `port` is the listener's. */
    request(url: string, { port = 80, ...options }: Partial<env.RequestOptions> = {}) {
      const [, host, path] = /^([^/]*)(.*)$/.exec(url) ?? [];
      const tls = port === 443;
      return env.request({
        port: ports[port],
        tls,
        agent: tls ? secure : plain,
        host,
        path,
        ...options,
      });
    },
    /** The name of the backend that answered, or else the status. */
    async outcome(url: string, options?: Partial<env.RequestOptions>) {
      const reply = await this.request(url, options);
      return reply.backend ?? reply.status;
    },
  };
}

export async function startBackends<Name extends string>(...names: Name[]) {
  const started = names.map(async (name) => [
    name,
    await env.startBackend(name, { h2c: name.startsWith('h2') }),
  ]);
  return Object.fromEntries(await Promise.all(started)) as Record<Name, env.Backend>;
}
