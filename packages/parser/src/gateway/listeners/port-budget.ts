// Every port makes each reload of a Gateway's proxies slower, for all who use them. So the
// ListenerSets of one namespace may add only so many, the older sets first.
import { index, memo, type Collection, type Reader } from '../../engine/index.ts';

export const MAX_ADDED_PORTS = 64;

/** One namespace on one Gateway. */
interface Account {
  readonly gateway: string;
  readonly namespace: string;
}

/** The ports of one ListenerSet that count against its namespace, in the order of its listeners. */
export interface AddedPorts extends Account {
  readonly rank: string;
  readonly ports: readonly string[];
}

const accountKey = ({ gateway, namespace }: Account): string => `${gateway} ${namespace}`;

/** Makes a function that tells which of a set's ports are past the budget. */
export function portBudget<T>(
  sets: Collection<T>,
  addedBy: (set: T) => AddedPorts | undefined,
): (read: Reader, added: AddedPorts) => string[] {
  const byAccount = index(
    sets,
    (set) => {
      const added = addedBy(set);
      return added ? [accountKey(added)] : [];
    },
    (set) => addedBy(set)?.rank ?? '',
  );
  // Undefined while all fit, so that one more port does not have the other sets judged again.
  const granted = memo(accountKey, (read, account: Account): ReadonlySet<string> | undefined => {
    const first = new Set<string>();
    for (const set of read.list(byAccount, accountKey(account))) {
      for (const port of addedBy(set)?.ports ?? []) {
        if (first.size === MAX_ADDED_PORTS && !first.has(port)) return first;
        first.add(port);
      }
    }
    return undefined;
  });
  return (read, { gateway, namespace, ports }) => {
    const fitting = granted(read, { gateway, namespace });
    return fitting ? ports.filter((port) => !fitting.has(port)) : [];
  };
}
