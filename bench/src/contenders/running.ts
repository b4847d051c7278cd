/** Where a proxy takes a site's requests. */
export interface Door {
  readonly port: number;
  readonly tls: boolean;
}

export interface Running extends Door {
  /** The ids of its processes, by the part that they play. */
  parts(): Record<string, number[]>;
}
