import type { Survey } from '@holdfast/model';
import type { Origin, Trouble } from '@holdfast/web/api';

/** Where the objects come from: a cluster, or files. */
export interface Source {
  readonly origin: Origin;
  /** The last that is known, and the same object until something changes. Undefined until then. */
  survey(): Survey | undefined;
  troubles(): Trouble[];
  run(signal: AbortSignal): Promise<void>;
}
