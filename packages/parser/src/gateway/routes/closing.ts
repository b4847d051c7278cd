// What is served in place of a route that is too large, or past its namespace's budget.
import type { Match } from '@holdfast/config';
import { coveringPaths, usedByOthers } from '../../core/index.ts';
import type { Reader } from '../../engine/index.ts';
import type { Room } from '../../translation/index.ts';
import { patternsCovering } from '../hostnames.ts';
import type { AttachedRoute } from './attached.ts';
import { bindingKey, type Binding } from './attachment.ts';
import { grpcClaims, httpClaims } from './claims.ts';

/** The most that the `matches` of one entry of the config can hold. */
const MAX_ENTRY_MATCHES = 128;

const claimedByOthers = [httpClaims, grpcClaims].map((claims) =>
  usedByOthers(
    claims,
    ({ namespace }) => namespace,
    ({ bindings }) => bindings.map(bindingKey),
  ),
);

/** Whether a request for this host could reach a rule of another namespace. */
function isShared(read: Reader, namespace: string, { listener, pattern }: Binding): boolean {
  return patternsCovering(pattern).some((wider) => {
    const place = bindingKey({ listener, pattern: wider });
    return claimedByOthers.some((isClaimed) => isClaimed(read, { place, namespace }));
  });
}

function inGroups(matches: readonly Match[], size: number): Match[][] {
  return Array.from({ length: Math.ceil(matches.length / size) }, (_, n) =>
    matches.slice(n * size, (n + 1) * size),
  );
}

/** The route as rules that answer these matches with an error. */
function closedAt(route: AttachedRoute, matches: readonly Match[]): AttachedRoute {
  const rules = route.rules.slice(0, 1).flatMap((rule) =>
    inGroups(matches, MAX_ENTRY_MATCHES).map((group) => ({
      ...rule,
      name: undefined,
      matches: group,
      action: rule.failure,
      policies: [],
      named: [],
      guarded: true,
    })),
  );
  return { ...route, rules, backends: [] };
}

interface ClosedRoute {
  /** One for the hosts that it shares and one for the others, if it has such hosts. */
  readonly parts: readonly { route: AttachedRoute; bindings: readonly Binding[] }[];
  /** Whether they take all of its requests. */
  readonly isWhole: boolean;
}

export function closedRoute(
  read: Reader,
  route: AttachedRoute,
  bindings: readonly Binding[],
  room: Room,
): ClosedRoute {
  const written = route.rules.flatMap(({ matches }) => matches);
  const paths = written.map(({ path }) => path);
  const merged = coveringPaths(paths, room.merged).map((path) => ({ path }));
  const shared = new Set(bindings.filter((binding) => isShared(read, route.namespace, binding)));
  const parts = [
    { route: closedAt(route, written.slice(0, room.asWritten)), bindings: [...shared] },
    { route: closedAt(route, merged), bindings: bindings.filter((one) => !shared.has(one)) },
  ];
  return {
    parts: parts.filter((part) => part.bindings.length > 0),
    isWhole: shared.size === 0 || written.length <= room.asWritten,
  };
}
