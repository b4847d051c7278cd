/** etcd's default limit. */
const OPERATIONS_PER_TRANSACTION = 128;

/** Keys and values are bytes, held here as Latin-1 text. */
export interface Entry {
  readonly key: string;
  readonly value: string;
}

function encode({ key, value }: Entry): Entry {
  return { key: btoa(key), value: btoa(value) };
}

/** The cluster's real etcd, through its JSON gateway. */
export class Etcd {
  constructor(private readonly port: number) {}

  async get(key: string): Promise<Entry> {
    const { kvs } = (await this.#call('range', { key: btoa(key) })) as { kvs?: [Entry] };
    if (!kvs) throw new Error(`etcd has no key ${key}.`);
    return { key, value: atob(kvs[0].value) };
  }

  async put(entries: readonly Entry[]): Promise<void> {
    for (let at = 0; at < entries.length; at += OPERATIONS_PER_TRANSACTION) {
      const batch = entries.slice(at, at + OPERATIONS_PER_TRANSACTION);
      await this.#call('txn', { success: batch.map((entry) => ({ request_put: encode(entry) })) });
    }
  }

  async deleteFolder(folder: string): Promise<void> {
    // "0" is the character after "/".
    await this.#call('deleterange', { key: btoa(`${folder}/`), range_end: btoa(`${folder}0`) });
  }

  async #call(method: string, body: object): Promise<unknown> {
    const reply = await fetch(`http://127.0.0.1:${this.port}/v3/kv/${method}`, {
      method: 'POST',
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(60_000),
    });
    if (!reply.ok) throw new Error(`etcd refused a ${method}: ${await reply.text()}`);
    return reply.json();
  }
}
