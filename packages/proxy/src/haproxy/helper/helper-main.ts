// The helper process. Its argument is the path of the socket on which it answers HAProxy.
import { once } from 'node:events';
import { mkdir, rm } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { loginAnswerer } from '../logins/answerer.ts';
import { ISSUER_DIRECTORY, SPAN_PIPE } from '../names.ts';
import { passwordAnswerer } from '../passwords/hasher.ts';
import { spanCollector } from '../traces/collector.ts';
import { ClosedClients } from './closed-clients.ts';
import {
  UNSURE,
  type Answerer,
  type Asker,
  type Kind,
  type Material,
  type Materials,
  type Report,
  type Update,
} from './protocol.ts';
import { storeAnswerer } from './rate-store.ts';

const SOCKET_PATH = process.argv[2] ?? '';

const ANSWERERS: { readonly [K in Kind]: Answerer<K> } = {
  password: passwordAnswerer(reportProblem),
  login: loginAnswerer(join(dirname(SOCKET_PATH), ISSUER_DIRECTORY), reportProblem),
  store: storeAnswerer((report) => process.send?.(report)),
  tracing: spanCollector(join(dirname(SOCKET_PATH), SPAN_PIPE), reportProblem, (counts) =>
    process.send?.({ type: 'spans', counts } satisfies Report),
  ),
};

/** Each holds a connection here, and a client's in HAProxy. */
const MAX_ASKERS_PER_TENANT = 256;
/** So that one tenant's burst leaves room for others to connect. The kernel may allow fewer. */
const BACKLOG = 65_535;

const materials = new Map<string, Material>();
const closedClients = new ClosedClients();
const askersByTenant = new Map<string, number>();

function reportProblem(problem: string): void {
  process.send?.({ type: 'problem', problem } satisfies Report);
}

function ask<K extends Kind>(
  { kind, data }: Material<K>,
  asker: Asker,
): Promise<string | undefined> {
  return ANSWERERS[kind].answer?.(data, asker) ?? Promise.resolve(undefined);
}

function keep<K extends Kind>(kind: K, answerer: Answerer<K>): void {
  const own = [...materials].filter(([, material]) => material.kind === kind);
  answerer.keep?.(new Map(own.map(([id, { data }]) => [id, data as Materials[K]])));
}

function countAsker(tenant: string, change: 1 | -1): void {
  const count = (askersByTenant.get(tenant) ?? 0) + change;
  if (count > 0) askersByTenant.set(tenant, count);
  else askersByTenant.delete(tenant);
}

async function answer(line: string, gone: AbortController): Promise<string> {
  const [id = '', query = '', tenant = '', client] = line.split(' ');
  const material = materials.get(id);
  if (!material || (askersByTenant.get(tenant) ?? 0) >= MAX_ASKERS_PER_TENANT) return UNSURE;
  countAsker(tenant, 1);
  if (client) closedClients.watch(client, gone);
  const asker = { tenant, material: id, query, gone: gone.signal };
  const text = await ask(material, asker).catch(() => undefined);
  countAsker(tenant, -1);
  return text ?? UNSURE;
}

function serve(socket: Socket): void {
  const gone = new AbortController();
  const hangUp = (): void => void socket.destroy();
  socket.on('error', hangUp).on('close', () => gone.abort());
  createInterface(socket)
    .on('error', hangUp)
    .once('line', (line) => void answer(line, gone).then((text) => socket.end(`${text}\n`)));
}

async function listen(path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await rm(path, { force: true });
  await once(createServer(serve).listen({ path, backlog: BACKLOG }), 'listening');
}

let listening: Promise<void> | undefined;

process.on('message', ({ add = [], remove = [] }: Update) => {
  for (const [id, material] of add) materials.set(id, material);
  const touched = [...add.map(([id]) => id), ...remove].map((id) => materials.get(id)?.kind);
  for (const id of remove) materials.delete(id);
  for (const kind of new Set(touched)) if (kind) keep(kind, ANSWERERS[kind]);
  (listening ??= listen(SOCKET_PATH)).then(
    () => process.send?.({ type: 'confirmed' } satisfies Report),
    (error: unknown) => {
      const report: Report = { type: 'problem', problem: `cannot listen: ${String(error)}` };
      process.send?.(report, () => process.exit(1));
    },
  );
});

// It must answer during the drain, and a terminal sends the agent's signal to both of them.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined);

// The agent has died, and nobody would tell this process that a password has been revoked. Closing
// the server first would delete the socket, which may be the next helper's by then.
process.on('disconnect', () => process.exit(0));
