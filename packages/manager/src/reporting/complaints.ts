import {
  SHARED_TABLES,
  type ProxyConfig,
  type RefusedEntry,
  type Route,
  type Source,
  type Table,
} from '@holdfast/config';
import { referencesIn } from '../inspection/needed-entries.ts';
import type { Treatment } from './treatments.ts';

/** The entries of one object that a proxy does not serve as they were made, for one reason. */
export interface Complaint {
  /** Undefined for entries that belong to no object but the fleet's owner. */
  readonly source: Source | undefined;
  readonly first: RefusedEntry;
  /** How many more there are. */
  readonly others: number;
}

const objectId = ({ kind, namespace, name }: Source): string => `${kind}/${namespace}/${name}`;

/** The `table/key` of each shared entry that a route needs. */
function sharedBy(config: ProxyConfig, { uses = [], hostList, policies }: Route): string[] {
  const secrets = [policies, ...uses.map((key) => config.table('policies').get(key))].flatMap(
    (each) => each?.access?.basicAuth?.secret ?? [],
  );
  return [
    ...uses.map((key) => `policies/${key}`),
    ...secrets.map((key) => `secrets/${key}`),
    ...(hostList === undefined ? [] : [`hostLists/${hostList}`]),
  ];
}

/** For each shared entry, the objects whose routes use it. */
function usersOfSharedEntries(config: ProxyConfig): Map<string, Map<string, Source>> {
  const users = new Map<string, Map<string, Source>>();
  for (const route of config.table('routes').values()) {
    const object = { ...route.source, section: undefined };
    for (const id of sharedBy(config, route))
      users.set(id, (users.get(id) ?? new Map<string, Source>()).set(objectId(object), object));
  }
  return users;
}

/** One complaint for each object and reason. */
export function complaintsBy(
  entries: Iterable<RefusedEntry>,
  sourcesOf: (entry: RefusedEntry) => Iterable<Source | undefined>,
): Complaint[] {
  const complaints = new Map<string, Complaint>();
  for (const entry of entries) {
    for (const source of sourcesOf(entry)) {
      const id = `${source ? objectId(source) : ''} ${entry.reason}`;
      const known = complaints.get(id);
      complaints.set(
        id,
        known ? { ...known, others: known.others + 1 } : { source, first: entry, others: 0 },
      );
    }
  }
  return [...complaints.values()];
}

/**
 * Sorts entries by the object to tell: the one that an entry was made from or, for a shared entry,
 * each one that uses it. An Ingress with 5,000 closed paths gets one complaint.
 */
export function complaintsAbout(config: ProxyConfig, entries: Iterable<RefusedEntry>): Complaint[] {
  let users: ReturnType<typeof usersOfSharedEntries> | undefined;
  const sourcesOf = ({ table, key }: RefusedEntry): Iterable<Source | undefined> => {
    const entry = config.table(table as Table).get(key);
    if (entry && 'source' in entry) return [entry.source];
    if (!(SHARED_TABLES as readonly string[]).includes(table)) return [undefined];
    return (users ??= usersOfSharedEntries(config)).get(`${table}/${key}`)?.values() ?? [undefined];
  };
  return complaintsBy(entries, sourcesOf);
}

/** For each of these backends, the objects whose routes or listeners lead to it. */
function usersOfBackends(
  config: ProxyConfig,
  keys: ReadonlySet<string>,
): Map<string, Map<string, Source>> {
  const backendsIn = (value: unknown): string[] =>
    [...referencesIn(value)].flatMap(([table, key]) =>
      table === 'backends' && keys.has(key) ? key : [],
    );
  const ofPolicies = new Map(
    [...config.table('policies')].map(([key, policy]) => [key, backendsIn(policy)]),
  );
  const users = new Map<string, Map<string, Source>>();
  const add = (source: Source, backends: readonly string[]): void => {
    for (const key of backends) {
      const object = { ...source, section: undefined };
      users.set(key, (users.get(key) ?? new Map<string, Source>()).set(objectId(object), object));
    }
  };
  for (const { source, action, policies, uses = [] } of config.table('routes').values()) {
    add(source, backendsIn([action, policies]));
    for (const key of uses) add(source, ofPolicies.get(key) ?? []);
  }
  for (const listener of config.table('listeners').values())
    add(listener.source, backendsIn(listener));
  return users;
}

/** The objects that are served with a listener, a certificate or an authority that was made from a Secret. */
function usersOfSecret(config: ProxyConfig): (entry: RefusedEntry) => Source[] {
  const byHost = new Map<string, Map<string, Source>>();
  for (const { source, hosts } of config.table('routes').values()) {
    const object = { ...source, section: undefined };
    for (const { pattern } of hosts)
      byHost.set(
        pattern,
        (byHost.get(pattern) ?? new Map<string, Source>()).set(objectId(object), object),
      );
  }
  const users = new Map<string, Source[]>();
  for (const [key, listener] of config.table('listeners')) {
    const { source, hostname } = listener;
    const sources =
      source.kind === 'Secret' ? [...(byHost.get(hostname)?.values() ?? [])] : [source];
    for (const id of [['listeners', key], ...referencesIn(listener)].map((each) => each.join('/')))
      if (!users.get(id)?.push(...sources)) users.set(id, [...sources]);
  }
  return ({ table, key }) => [
    ...new Map(users.get(`${table}/${key}`)?.map((one) => [objectId(one), one])).values(),
  ];
}

/**
 * The same for Events. A Service or a Secret gets none, so its complaint goes to each object that uses
 * it. That reads every route, so pass only entries that are new.
 */
export function complaintsToAnnounce(
  config: ProxyConfig,
  entries: readonly RefusedEntry[],
): Complaint[] {
  const backends = new Set(entries.flatMap(({ table, key }) => (table === 'backends' ? key : [])));
  const isOfSecret = ({ table, key }: RefusedEntry): boolean => {
    const entry = config.table(table as Table).get(key);
    return !!entry && 'source' in entry && entry.source.kind === 'Secret';
  };
  const isOfUsers = (entry: RefusedEntry): boolean =>
    entry.table === 'backends' || isOfSecret(entry);
  let ofBackends: ReturnType<typeof usersOfBackends> | undefined;
  let ofSecret: ReturnType<typeof usersOfSecret> | undefined;
  const usersOf = (entry: RefusedEntry): (Source | undefined)[] => {
    const users =
      entry.table === 'backends'
        ? [...((ofBackends ??= usersOfBackends(config, backends)).get(entry.key)?.values() ?? [])]
        : (ofSecret ??= usersOfSecret(config))(entry);
    return users.length > 0 ? users : [undefined];
  };
  return [
    ...complaintsAbout(
      config,
      entries.filter((entry) => !isOfUsers(entry)),
    ),
    ...complaintsBy(entries.filter(isOfUsers), usersOf),
  ];
}

/** Completes "A proxy …". `name` stands for the first entry. */
export function describeComplaint(
  { first, others }: Complaint,
  treatment: Treatment,
  name = first.key,
): string {
  const what = others > 0 ? `${name} and ${others} more` : name;
  return `${treatment.verdict(what)}: ${first.reason}`;
}
