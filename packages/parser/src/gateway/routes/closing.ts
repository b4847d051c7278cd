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

/** The route as rules that answer its requests with an error. */
export function closedRoute(
  read: Reader,
  route: AttachedRoute,
  bindings: readonly Binding[],
  room: Room,
): AttachedRoute {
  const written = route.rules.flatMap(({ matches }) => matches);
  const paths = written.map(({ path }) => path);
  const matches = bindings.some((binding) => isShared(read, route.namespace, binding))
    ? written.slice(0, room.asWritten)
    : coveringPaths(paths, room.merged).map((path) => ({ path }));
  const rules = route.rules.slice(0, 1).flatMap((rule) =>
    inGroups(matches, MAX_ENTRY_MATCHES).map((group) => ({
      ...rule,
      name: undefined,
      matches: group,
      action: rule.failure,
      policies: [],
      named: [],
    })),
  );
  return { ...route, rules, backends: [] };
}
