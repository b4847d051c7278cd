import { TLS_DIRECTORY } from '../names.ts';
import { SYSTEM_AUTHORITIES, type Pem } from '../wanted/pem.ts';
import {
  abortPem,
  createPem,
  deletePemIfUnused,
  fillPem,
  PEM_DELETED,
  type Command,
} from './commands.ts';
import { pemFiles } from './listings.ts';
import type { Changeset } from './changeset.ts';
import type { Runtime } from './runtime.ts';

/** Room in the runtime buffer for the command that carries a PEM. */
const COMMAND_BYTES = 1024;

interface Stored {
  readonly kind: Pem['kind'];
  /** Undefined when it is not known to hold anything that is wanted. */
  readonly text: string | undefined;
}

/** The certificates and CA files that a worker holds in memory. */
export class PemStore {
  readonly #stored = new Map<string, Stored>();

  constructor(loaded: Iterable<Pem> = []) {
    for (const pem of loaded) this.#stored.set(pem.path, pem);
  }

  static async read(
    runtime: Runtime,
    wanted: ReadonlyMap<string, Pem>,
    before: PemStore | undefined,
  ): Promise<PemStore> {
    const store = new PemStore();
    for (const kind of ['cert', 'ca-file'] as const) {
      for (const [path = ''] of await runtime.list(pemFiles(kind))) {
        if (path.startsWith('*')) {
          // A transaction that was never committed would block every later one.
          await runtime.run([abortPem(kind, path.slice(1))]);
          continue;
        }
        const pem = wanted.get(path);
        const intact = pem && (await holds(runtime, pem, before));
        store.#stored.set(path, { kind, text: intact ? pem.text : undefined });
      }
    }
    return store;
  }

  has({ path, text }: Pem): boolean {
    return this.#stored.get(path)?.text === text;
  }

  /** Why it would take a reload to give the worker this PEM, if it would. */
  whyReload(pem: Pem, bufferBytes: number): string | undefined {
    return this.has(pem) ? undefined : whyNotAtRunTime(pem, bufferBytes);
  }

  /** The commands that load what the changeset needs and the worker lacks. */
  provide(changeset: Changeset, bufferBytes: number): Command[] {
    const missing = [...changeset.pems.values()].filter((pem) => !this.has(pem));
    return missing.flatMap((pem) => {
      changeset.reloadReason ??= whyNotAtRunTime(pem, bufferBytes);
      return [...(this.#stored.has(pem.path) ? [] : [createPem(pem)]), ...fillPem(pem)];
    });
  }

  /** To be called once those commands have succeeded. */
  provided({ pems }: Changeset): void {
    for (const pem of pems.values()) this.#stored.set(pem.path, pem);
  }

  /** Deletes what is not wanted, unless a server that is draining still uses it. */
  async collect(runtime: Runtime, wanted: ReadonlyMap<string, Pem>): Promise<void> {
    const unwanted = [...this.#stored].filter(
      ([path]) => path.startsWith(`${TLS_DIRECTORY}/`) && !wanted.has(path),
    );
    const replies = await runtime.run(
      unwanted.map(([path, { kind }]) => deletePemIfUnused(kind, path)),
    );
    unwanted.forEach(([path], index) => {
      if (PEM_DELETED.test(replies[index] ?? '')) this.#stored.delete(path);
    });
  }
}

function whyNotAtRunTime(pem: Pem, bufferBytes: number): string | undefined {
  if (pem === SYSTEM_AUTHORITIES) return "a backend needs the system's authorities";
  // HAProxy 2.6 would report success and go on trusting the old ones. A reload also ends the TLS
  // sessions that those admitted.
  if (pem.kind === 'ca-file' && pem.refilled) return "the clients' authorities changed";
  if (pem.text.length <= bufferBytes - COMMAND_BYTES) return undefined;
  return 'a certificate chain or CA bundle is larger than the runtime buffer';
}

async function holds(runtime: Runtime, pem: Pem, before: PemStore | undefined): Promise<boolean> {
  const { kind, path, fingerprints } = pem;
  if (pem === SYSTEM_AUTHORITIES) return true;
  // Fingerprints do not show a chain, so they can confirm what was sent and cannot replace it.
  if (before && !before.has(pem)) return false;
  if (before && !pem.refilled) return true;
  if (fingerprints === undefined) return before !== undefined;
  const details = await runtime.askAside(`show ssl ${kind} ${path}`);
  const shown = [...details.matchAll(/^SHA1 FingerPrint: (\w+)$/gm)].map(([, sha1]) => sha1);
  return shown.sort().join() === fingerprints;
}
