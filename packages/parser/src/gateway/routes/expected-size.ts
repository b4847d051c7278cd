// How much of its namespace's budget a route may take once it is no longer held. Statuses wait only
// if that could pass the budget, so the estimate errs upwards, but follows the route's own size.
import { Hold, type Reader } from '../../engine/index.ts';
import type { Size } from '../../translation/index.ts';
import type { Stored } from '../resources.ts';
import { attach } from './attachment.ts';

type BudgetedRoute = Stored<'HTTPRoute'> | Stored<'GRPCRoute'>;

/** Of a Gateway or a ListenerSet, by their CRDs. */
const MAX_LISTENERS = 64;
/** A login adds a callback and a logout path to a rule. */
const LOGIN_MATCHES = 2;
/** For an entry's key, source, rank, host and the keys of its policies. */
const BYTES_PER_MATCH = 2048;
/** Matches, backends and filters take more bytes in the config than in the spec. */
const SPEC_GROWTH = 8;

function countBindings(read: Reader, route: BudgetedRoute): number {
  try {
    return attach(read, route).reduce((sum, { bindings }) => sum + bindings.length, 0);
  } catch (error) {
    if (!(error instanceof Hold)) throw error;
    const { parentRefs = [], hostnames = [] } = route.spec;
    return parentRefs.length * MAX_LISTENERS * Math.max(hostnames.length, 1);
  }
}

export function expectedSize(read: Reader, route: BudgetedRoute): Size {
  const rules: readonly { readonly matches?: readonly unknown[] }[] = route.spec.rules ?? [{}];
  const matches = rules.reduce(
    (sum, rule) => sum + Math.max(rule.matches?.length ?? 0, 1) + LOGIN_MATCHES,
    0,
  );
  const bytes = matches * BYTES_PER_MATCH + SPEC_GROWTH * JSON.stringify(rules).length;
  const bindings = countBindings(read, route);
  return { matches: bindings * matches, bytes: bindings * bytes };
}
