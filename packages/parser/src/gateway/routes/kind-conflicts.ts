// A host of a listener goes to HTTPRoutes or to GRPCRoutes, whichever kind has the oldest route that
// is accepted there. A route that loses one host is refused by the listener, and so holds no other:
//
//   HTTPRoute, oldest     a.test           accepted
//   GRPCRoute             a.test, b.test   refused, for a.test
//   HTTPRoute, youngest   b.test           accepted
//
// Each verdict may rest on all older ones, so they are made together, for one listener. Only routes
// with a host that both kinds ask for take part, and the others cost nothing.
import { derive, index, memo, type Reader } from '../../engine/index.ts';
import { bindingKey, type Binding, type RouteObject } from './attachment.ts';
import { grpcClaims, httpClaims, type Claim } from './claims.ts';

type Holder = Pick<RouteObject, 'kind' | 'rank'>;

const keysOf = ({ bindings }: Claim): string[] => bindings.map(bindingKey);
const grpcByBinding = index(grpcClaims, keysOf);
const httpByBinding = index(httpClaims, keysOf);

/** Asking for gRPC first means that the claims of HTTPRoutes are only kept once there is a rival. */
function isContested(read: Reader, binding: Binding): boolean {
  const key = bindingKey(binding);
  return read.has(grpcByBinding, key) && read.has(httpByBinding, key);
}

const contestants = [httpClaims, grpcClaims].map((claims) =>
  index(
    derive(claims, (claim, read): Claim | undefined => {
      const bindings = claim.bindings.filter((binding) => isContested(read, binding));
      return bindings.length > 0 ? { ...claim, bindings } : undefined;
    }),
    ({ bindings }) => bindings.map(({ listener }) => listener),
    ({ rank }) => rank,
  ),
);

/** The oldest accepted route of each contested host of a listener, by `bindingKey`. */
const holdersOn = memo(
  (listener: string) => listener,
  (read, listener: string): ReadonlyMap<string, Holder> => {
    const holders = new Map<string, Holder>();
    const oldestFirst = contestants
      .flatMap((ofKind) => read.list(ofKind, listener))
      .sort((a, b) => (a.rank < b.rank ? -1 : 1));
    for (const { kind, rank, bindings } of oldestFirst) {
      const keys = bindings.filter((one) => one.listener === listener).map(bindingKey);
      if (keys.some((key) => (holders.get(key)?.kind ?? kind) !== kind)) continue;
      for (const key of keys) if (!holders.has(key)) holders.set(key, { kind, rank });
    }
    return holders;
  },
);

/** Spares the routes of one host the changes on the listener's others. */
const holderOf = memo(bindingKey, (read, binding: Binding) =>
  holdersOn(read, binding.listener).get(bindingKey(binding)),
);

/** Whether an older route of the other kind has this host. */
export function isTaken(read: Reader, { kind, rank }: Holder, binding: Binding): boolean {
  if ((kind !== 'HTTPRoute' && kind !== 'GRPCRoute') || !isContested(read, binding)) return false;
  const holder = holderOf(read, binding);
  return holder !== undefined && holder.kind !== kind && holder.rank < rank;
}
