import type { Source } from '@holdfast/config';

/** Prometheus gives each target its own `namespace` and `service`, which would hide these. */
export const SERVICE_LABELS = ['service_namespace', 'service_name', 'service_port'] as const;
export type ServiceLabels = Readonly<Record<(typeof SERVICE_LABELS)[number], string>>;

const OTHER: ServiceLabels = { service_namespace: '', service_name: '(other)', service_port: '' };

/** Long enough for the last counts of a removed object to be scraped. */
export const LINGER_MS = 5 * 60_000;

function keyOf({ namespace, name, section = '' }: Source): string {
  return `${namespace}/${name}/${section}`;
}

/** Decides which Service ports have series of their own: the first `limit` to see traffic. */
export class LabelledServices {
  readonly #limit: number;
  readonly #labelled = new Map<string, { readonly labels: ServiceLabels; seenAt: number }>();

  constructor(limit: number) {
    this.#limit = limit;
  }

  labelsFor(source: Source, now: number): ServiceLabels {
    const key = keyOf(source);
    const known = this.#labelled.get(key);
    if (known) return known.labels;
    if (this.#labelled.size >= this.#limit) return OTHER;
    const { namespace, name, section = '' } = source;
    const labels = { service_namespace: namespace, service_name: name, service_port: section };
    this.#labelled.set(key, { labels, seenAt: now });
    return labels;
  }

  /** Frees the places of Services that have been gone for a while, and returns their labels. */
  retire(present: Iterable<Source>, now: number): ServiceLabels[] {
    for (const source of present) {
      const known = this.#labelled.get(keyOf(source));
      if (known) known.seenAt = now;
    }
    const gone = [...this.#labelled].filter(([, { seenAt }]) => now - seenAt > LINGER_MS);
    for (const [key] of gone) this.#labelled.delete(key);
    return gone.map(([, { labels }]) => labels);
  }
}
