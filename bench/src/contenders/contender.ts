import type { Site } from '../cluster/site.ts';
import type { ControllerName, RouteKind } from '../options.ts';

/** Where a proxy takes a site's requests. */
export interface Door {
  readonly port: number;
  readonly tls: boolean;
}

export interface Running extends Door {
  /** The ids of its processes, by the part that they play. */
  parts(): Record<string, number[]>;
}

export interface StartOptions {
  /** The route that tells when it serves. By default the site's last. */
  readonly awaited?: string;
}

export interface Contender {
  readonly name: ControllerName;
  readonly controllers: Readonly<Record<RouteKind, string>>;
  /** Set if each change takes it seconds: the most changes that a scenario may ask of it. */
  readonly mostSamples?: number;
  /** Starts it with nothing saved, and resolves once it serves the site. Clean-up stops it. */
  start(site: Site, options?: StartOptions): Promise<Running>;
}
