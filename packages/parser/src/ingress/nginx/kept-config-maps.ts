import type { NginxAdoption, RawObject, SavedConfigMap } from '../../contract.ts';
import { objectKey, type Named } from '../../translation/index.ts';

type Data = SavedConfigMap['data'];

/** The keys of ingress-nginx's ConfigMap that name other ConfigMaps. */
const HEADER_MAPS = ['proxy-set-headers', 'add-headers'];

/** An uninstall deletes the class and the ConfigMaps in either order, at most this far apart. */
const UNINSTALL_MS = 60_000;

interface Absence {
  readonly metadata: Named;
  /** False if it was gone when this process first looked, so that its time of deletion is unknown. */
  readonly wasSeen: boolean;
  /** Until when a deletion of the class counts as part of the same uninstall. Set by `judge`. */
  deadline?: number;
  wentWithClass?: true;
}

/**
 * Uninstalling ingress-nginx deletes its ConfigMaps with its class, and a missing one closes every
 * adopted route or port. So one that goes after the class, or just before it, has its last data kept
 * until it is created again. One that goes any earlier was deleted on purpose, and stays deleted.
 * So does one that a starting manager finds gone while the class is still there.
 */
export class KeptConfigMaps {
  readonly #copies = new Map<string, SavedConfigMap>();
  readonly #missing = new Map<string, Absence>();
  readonly #seen = new Set<string>();

  constructor(private readonly adoption: NginxAdoption) {}

  /**
   * What to save. A missing ConfigMap is left out unless it is kept, even while the class may yet
   * follow it: a manager that starts later cannot tell how far apart the two were deleted.
   */
  get copies(): Record<string, SavedConfigMap> {
    return Object.fromEntries(
      [...this.#copies].filter(([key, { kept }]) => kept || !this.#missing.has(key)),
    );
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
    this.#seen.add(objectKey(metadata));
    this.#copies.set(objectKey(metadata), { data: data ?? {}, kept: false });
    for (const key of [...this.#copies.keys(), ...this.#missing.keys()]) {
      if (this.covers(key)) continue;
      this.#copies.delete(key);
      this.#missing.delete(key);
      this.#seen.delete(key);
    }
  }

  lost({ namespace, name }: Named): void {
    const key = objectKey({ namespace, name });
    if (!this.#missing.has(key))
      this.#missing.set(key, { metadata: { namespace, name }, wasSeen: this.#seen.has(key) });
  }

  recall(saved: Readonly<Record<string, SavedConfigMap>>): void {
    for (const [key, copy] of Object.entries(saved))
      if (!this.#copies.has(key) || (copy.kept && this.#missing.has(key)))
        this.#copies.set(key, copy);
  }

  /** Call it whenever a ConfigMap or the class has changed. Without a clock, no time may pass between the two. */
  judge(theClass: 'present' | 'deleted' | 'unknown', nowMs = Infinity): void {
    for (const [key, absence] of this.#missing) {
      if (theClass === 'present' && !absence.wasSeen) absence.deadline = -Infinity;
      const isRecent = absence.deadline === undefined || nowMs < absence.deadline;
      absence.deadline ??= nowMs + UNINSTALL_MS;
      if (theClass === 'deleted' && isRecent) absence.wentWithClass = true;
      const copy = this.#copies.get(key);
      if (copy && absence.wentWithClass) this.#copies.set(key, { ...copy, kept: true });
    }
  }

  /** Each missing ConfigMap, with the data to use in its place if it is kept. */
  get missing(): { readonly metadata: Named; readonly data?: Data }[] {
    return [...this.#missing].map(([key, { metadata }]) => {
      const copy = this.#copies.get(key);
      return copy?.kept ? { metadata, data: copy.data } : { metadata };
    });
  }
}
