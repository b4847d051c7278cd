// The helper process. Its argument is the path of the socket on which it answers HAProxy.
import { once } from 'node:events';
import { mkdir, rm } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { passwordAnswerer } from '../passwords/hasher.ts';
import {
  UNSURE,
  type Answerer,
  type Kind,
  type Material,
  type Report,
  type Update,
} from './protocol.ts';

const ANSWERERS: { readonly [K in Kind]: Answerer<K> } = {
  password: passwordAnswerer(reportProblem),
};

const materials = new Map<string, Material>();

function reportProblem(problem: string): void {
  process.send?.({ type: 'problem', problem } satisfies Report);
}

function ask<K extends Kind>(
  { kind, data }: Material<K>,
  question: string,
): ReturnType<Answerer<K>> {
  return ANSWERERS[kind](data, question);
}

async function answer(line: string): Promise<string> {
  const [id = ''] = line.split(' ', 1);
  const material = materials.get(id);
  const answered = material && ask(material, line.slice(id.length + 1)).catch(() => undefined);
  return (await answered) ?? UNSURE;
}

function serve(socket: Socket): void {
  // HAProxy hangs up when its client does.
  const hangUp = (): void => void socket.destroy();
  createInterface(socket.on('error', hangUp))
    .on('error', hangUp)
    .once('line', (line) => void answer(line).then((text) => socket.end(`${text}\n`)));
}

async function listen(path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await rm(path, { force: true });
  await once(createServer(serve).listen(path), 'listening');
}

let listening: Promise<void> | undefined;

process.on('message', ({ add = [], remove = [] }: Update) => {
  for (const [id, material] of add) materials.set(id, material);
  for (const id of remove) materials.delete(id);
  (listening ??= listen(process.argv[2] ?? '')).then(
    () => process.send?.({ type: 'confirmed' } satisfies Report),
    (error: unknown) => {
      const report: Report = { type: 'problem', problem: `cannot listen: ${String(error)}` };
      process.send?.(report, () => process.exit(1));
    },
  );
});

// The agent has died, and nobody would tell this process that a password has been revoked. Closing
// the server first would delete the socket, which may be the next helper's by then.
process.on('disconnect', () => process.exit(0));
