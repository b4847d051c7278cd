/** Where a proxy takes a site's requests. */
export interface Door {
  readonly port: number;
  readonly tls: boolean;
}

export interface Running extends Door {
  /** The ids of its processes, by the part that they play. */
  parts(): Record<string, number[]>;
}

/**
 * Holdfast's HAProxy runs in a session of its own. Any proxy that did not would get less of the core,
 * in shorter turns with colder caches, and so would seem to cost more.
 */
export const FAIR_SHARE = { ownSession: true };
