import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { freePort } from '../addresses.ts';
import { Child, toFlags } from '../child.ts';
import { onCleanUp, scratchDirectory } from '../clean-up.ts';
import { eventually } from '../eventually.ts';
import { request } from '../traffic/request.ts';

export interface Snapshot {
  readonly path: string;
}

interface WatchMessage {
  readonly result?: { readonly events?: readonly { readonly kv: { readonly value?: string } }[] };
}

function etcdctl(...args: string[]): Promise<unknown> {
  return promisify(execFile)('etcdctl', args);
}

/** A real etcd of one member. Its JSON gateway shows what is stored, whatever the API server does. */
export class Etcd {
  readonly process: Child;
  readonly url: string;
  readonly #dataDir = join(scratchDirectory('etcd'), 'data');
  /** The flags that etcd and a restore of its snapshot must agree on. */
  readonly #member: readonly string[];

  static async start(): Promise<Etcd> {
    return new Etcd(await freePort(), `http://127.0.0.1:${await freePort()}`);
  }

  private constructor(
    readonly port: number,
    peerUrl: string,
  ) {
    this.url = `http://127.0.0.1:${port}`;
    this.#member = toFlags({
      'data-dir': this.#dataDir,
      'initial-advertise-peer-urls': peerUrl,
      'initial-cluster': `default=${peerUrl}`,
    });
    const flags = toFlags({
      'listen-client-urls': this.url,
      'advertise-client-urls': this.url,
      'listen-peer-urls': peerUrl,
      'unsafe-no-fsync': 'true',
    });
    this.process = new Child('etcd', ['etcd', ...this.#member, ...flags], { quiet: true });
  }

  async snapshot(): Promise<Snapshot> {
    const path = join(scratchDirectory('snapshot'), 'etcd.db');
    await etcdctl('snapshot', 'save', path, `--endpoints=${this.url}`);
    return { path };
  }

  /** Starts again from the snapshot, or from nothing. The revision goes back with the data. */
  async restore(snapshot: Snapshot | undefined): Promise<void> {
    await this.process.kill();
    await rm(this.#dataDir, { recursive: true });
    if (snapshot) await etcdctl('snapshot', 'restore', snapshot.path, ...this.#member);
    await this.process.restart();
    await eventually(() => this.#call('/v3/kv/range', { key: btoa('/') }));
  }

  /** Makes a write that Kubernetes does not see, and gives its revision. */
  async advance(): Promise<number> {
    const put = { key: btoa('/envtest/revision') };
    const { header } = await this.#call<{ header: { revision: string } }>('/v3/kv/put', put);
    return Number(header.revision);
  }

  /** Discards all history. */
  async compact(): Promise<void> {
    // A write of our own gives a revision that nobody has compacted yet.
    await this.#call('/v3/kv/compaction', { revision: await this.advance() });
  }

  /** Reports every write of a key, in order, from now until a restore. A deletion has no value. */
  async watch(key: string, onWrite: (value: string | undefined) => void): Promise<void> {
    const watch = httpRequest(`${this.url}/v3/watch`, { method: 'POST' });
    onCleanUp(() => watch.destroy());
    watch.on('error', () => watch.destroy());
    watch.end(JSON.stringify({ create_request: { key: btoa(key) } }));
    const [input] = (await once(watch, 'response')) as [IncomingMessage];
    createInterface({ input })
      .on('error', () => watch.destroy())
      .on('line', (line) => {
        for (const { kv } of (JSON.parse(line) as WatchMessage).result?.events ?? [])
          onWrite(kv.value && Buffer.from(kv.value, 'base64').toString());
      });
  }

  async #call<T>(path: string, body: object): Promise<T> {
    const { port } = this;
    const reply = await request({ port, method: 'POST', path, body: JSON.stringify(body) });
    if (reply.status !== 200) throw new Error(`etcd answers ${path} with ${reply.body}`);
    return JSON.parse(reply.body) as T;
  }
}
