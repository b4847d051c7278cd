import type { NginxAdoption, RawObject, SavedConfigMap } from '../../contract.ts';
import { objectKey, type Named } from '../../translation/index.ts';

type Data = SavedConfigMap['data'];

/** The keys of ingress-nginx's ConfigMap that name other ConfigMaps. */
const HEADER_MAPS = ['proxy-set-headers', 'add-headers'];

/**
 * Uninstalling ingress-nginx deletes its ConfigMaps with its class, and a missing one closes every
 * adopted route or port. So one that is missing while the class is deleted has its last data kept, until
 * it is created again.
 */
export class KeptConfigMaps {
  readonly #copies = new Map<string, SavedConfigMap>();
  readonly #missing = new Map<string, Named>();

  constructor(private readonly adoption: NginxAdoption) {}

  get copies(): Record<string, SavedConfigMap> {
    return Object.fromEntries(this.#copies);
  }

  /** Whether this is one of ingress-nginx's ConfigMaps, or one that the main one names. */
  covers(key: string): boolean {
    const { configMap: main, tcpServices, udpServices } = this.adoption;
    const data = this.#copies.get(objectKey(main))?.data;
    const named = HEADER_MAPS.flatMap((field) => data?.[field]?.trim() ?? []).map((name) =>
      name.includes('/') ? name : objectKey({ ...main, name }),
    );
    return (
      [main, tcpServices, udpServices].some((one) => one && objectKey(one) === key) ||
      named.includes(key)
    );
  }

  found({ metadata, data }: RawObject & { readonly data?: Data | null }): void {
    this.#missing.delete(objectKey(metadata));
    this.#copies.set(objectKey(metadata), { data: data ?? {}, kept: false });
    for (const key of [...this.#copies.keys(), ...this.#missing.keys()]) {
      if (this.covers(key)) continue;
      this.#copies.delete(key);
      this.#missing.delete(key);
    }
  }

  lost({ namespace, name }: Named): void {
    this.#missing.set(objectKey({ namespace, name }), { namespace, name });
  }

  recall(saved: Readonly<Record<string, SavedConfigMap>>): void {
    for (const [key, copy] of Object.entries(saved))
      if (!this.#copies.has(key) || (copy.kept && this.#missing.has(key)))
        this.#copies.set(key, copy);
  }

  /** Each missing ConfigMap, with the data to use in its place if it is kept. */
  missing(classIsDeleted: boolean): { readonly metadata: Named; readonly data?: Data }[] {
    return [...this.#missing].map(([key, metadata]) => {
      const copy = this.#copies.get(key);
      if (!copy || !(copy.kept || classIsDeleted)) return { metadata };
      this.#copies.set(key, { ...copy, kept: true });
      return { metadata, data: copy.data };
    });
  }
}
