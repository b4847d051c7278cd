// etcd itself, through its JSON gateway: what is stored, whatever the API server is doing.
import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { onCleanUp } from '../clean-up.ts';
import { request } from '../traffic/request.ts';
import type { ControlPlane } from './control-plane.ts';

interface WatchMessage {
  readonly result?: { readonly events?: readonly { readonly kv: { readonly value?: string } }[] };
}

async function call<T>({ etcdPort }: ControlPlane, path: string, body: object): Promise<T> {
  const reply = await request({ port: etcdPort, method: 'POST', path, body: JSON.stringify(body) });
  if (reply.status !== 200) throw new Error(`etcd answers ${path} with ${reply.body}`);
  return JSON.parse(reply.body) as T;
}

/** Discards all history. */
export async function compactEtcd(plane: ControlPlane): Promise<void> {
  // A write of our own gives a revision that nobody has compacted yet.
  const put = { key: btoa('/envtest/compaction') };
  const { header } = await call<{ header: { revision: string } }>(plane, '/v3/kv/put', put);
  await call(plane, '/v3/kv/compaction', { revision: header.revision });
}

/** Reports every write of a key from now on, in order. A deletion has no value. */
export async function watchEtcdKey(
  { etcdPort }: ControlPlane,
  key: string,
  onWrite: (value: string | undefined) => void,
): Promise<void> {
  const watch = httpRequest({
    host: '127.0.0.1',
    port: etcdPort,
    method: 'POST',
    path: '/v3/watch',
  });
  onCleanUp(() => watch.destroy());
  watch.end(JSON.stringify({ create_request: { key: btoa(key) } }));
  const [input] = (await once(watch, 'response')) as [IncomingMessage];
  createInterface({ input })
    .on('error', () => watch.destroy())
    .on('line', (line) => {
      for (const { kv } of (JSON.parse(line) as WatchMessage).result?.events ?? [])
        onWrite(kv.value && Buffer.from(kv.value, 'base64').toString());
    });
}
