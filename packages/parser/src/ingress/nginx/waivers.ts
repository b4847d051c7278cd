import type { FleetId } from '../../contract.ts';
import { memo, type Reader } from '../../engine/index.ts';
import { FLEET_PREFIX, ingressClasses } from '../classes.ts';
import { withWaivers, type Finding } from './findings.ts';

/** The keys that are waived for the object `NAMESPACE/NAME`. */
export function keysWaivedFor(object: string, waivers: readonly string[]): string[] {
  return waivers.flatMap((each) =>
    each.startsWith(`${object}/`) ? each.slice(object.length + 1) : [],
  );
}

export const waivedKeys = memo(
  ({ fleet, object }: { fleet: FleetId; object: string }) => `${fleet} ${object}`,
  (read, { fleet, object }) =>
    keysWaivedFor(
      object,
      read.get(ingressClasses, fleet.slice(FLEET_PREFIX.length))?.waivers ?? [],
    ),
);

/** An object's findings under its class's waivers, which only one that would be closed depends on. */
export function judged(
  read: Reader,
  fleet: FleetId,
  object: string,
  findings: readonly Finding[] = [],
): readonly Finding[] {
  if (!findings.some(({ verdict }) => verdict === 'closed')) return findings;
  return withWaivers(findings, waivedKeys(read, { fleet, object }));
}
