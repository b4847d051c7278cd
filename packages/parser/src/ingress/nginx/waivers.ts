import type { RawObject } from '../../contract.ts';
import { compact } from '../../translation/index.ts';

/** On an IngressClass, which is cluster-scoped: an operator can write it, and a tenant cannot. */
export const WAIVERS = 'holdfast.dev/waived-annotations';

/** Each is `NAMESPACE/NAME/KEY`. */
export function readWaivers({ annotations }: RawObject['metadata']): readonly string[] {
  return compact(annotations?.[WAIVERS]?.split(/[\s,]+/).filter(Boolean) ?? []);
}

/** The keys that are waived for the object `NAMESPACE/NAME`. */
export function keysWaivedFor(object: string, waivers: readonly string[]): string[] {
  return waivers.flatMap((each) =>
    each.startsWith(`${object}/`) ? each.slice(object.length + 1) : [],
  );
}
