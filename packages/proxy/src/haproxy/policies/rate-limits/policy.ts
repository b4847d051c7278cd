// Rate limits that count for the fleet: exactly in a store, or else as this proxy's share of each.
import type { Policies, RateLimit, RateLimits } from '@holdfast/config';
import { AWAITS_TABLES } from '../../program/peers.ts';
import { LIMIT_TRACKERS } from '../../program/trackers.ts';
import type { Fields } from '../../routing/documents.ts';
import { ID_LENGTH, idOf, storeId } from '../../routing/ids.ts';
import { bucket, BUCKET_TABLE, WORD, type Bucket } from '../buckets.ts';
import { every, LEAVE_TO_LUA, type Policy, type RuleContext } from '../policy.ts';

type Limit = RateLimit & Omit<RateLimits, 'limits'>;
type Field = keyof Bucket | 'scope' | 'byAddress';

function limitsIn(entries: readonly Policies[]): Limit[] {
  return every(entries, 'rateLimits').flatMap(({ limits, ...rest }) =>
    limits.map((limit) => ({ ...rest, ...limit })),
  );
}

/** The claims that a route's logins must give to its limits. */
export function claimsForLimits(entries: readonly Policies[]): string[] {
  const keys = limitsIn(entries).flatMap(({ by }) => by);
  return [...new Set(keys.flatMap((key) => (key.type === 'claim' ? key.name : [])))];
}

function isByAddress({ by }: Limit): boolean {
  return by.length === 1 && by[0]?.type === 'address';
}

/** A request has filled the buckets before the one that refuses it, so those must not be others' too, or a day's. */
function narrowestFirst(a: Limit, b: Limit): number {
  return b.by.length - a.by.length || a.periodMs - b.periodMs;
}

function share({ requests, periodMs, burst, shares = 1 }: Limit): Bucket {
  return bucket((1000 * requests) / periodMs / shares, Math.ceil(burst / shares));
}

/** A bucket's counters mean nothing at another rate. */
function scopeOf({ scope, requests, periodMs, burst, by }: Limit, shares = 1): string {
  return idOf('rate', scope, requests, periodMs, burst, by, shares);
}

function steps(limit: Limit): Fields[] {
  const { store, requests, periodMs, burst, by, shares } = limit;
  const shared = store && {
    id: storeId(store),
    terms: [(1000 * periodMs) / requests, burst, scopeOf(limit)].join(),
  };
  return [{ scope: scopeOf(limit, shares), by, store: shared }, { buckets: [share(limit)] }];
}

/** The start of an address's key that holds all of an IPv4 address, or 64 bits of an IPv6 one. */
const ADDRESS_BYTES = '32/'.length + 16;

/** Never true. HAProxy warns of a tracking rule that does not seem to depend on the request. */
const PER_REQUEST = '|| FALSE { method -m found }';

/** They do what lua/buckets.lua does. Lua finds a request that they refuse over the limit too. */
function admitRules({ has, value, client, settings }: RuleContext<Field>): string[] {
  const [tracker] = LIMIT_TRACKERS;
  const [count, mark] = [`sc_get_gpc(0,${tracker})`, `sc_get_gpt(0,${tracker})`];
  const applies = `${has('scope')} has_backend`;
  const reads = (sample: string, name: string): string =>
    `{ ${sample},set-var(txn.${name}) -m found }`;
  const readsLevel = [
    reads(value('tickMicroseconds'), 'tick'),
    reads(value('unit'), 'unit'),
    reads('date(0,us),div(txn.tick)', 'leaked'),
    reads(`${count},mul(txn.unit),neg,add(txn.leaked),and(${WORD})`, 'empty_mark'),
    reads(`${mark},sub(txn.empty_mark),and(${WORD})`, 'level'),
  ].join(' ');
  const track = (key: string): string =>
    `tcp-request content track-sc${tracker} ${key} table ${BUCKET_TABLE}`;
  return [
    // Lua waits for the tables after a reload.
    `${LEAVE_TO_LUA} if { var(${AWAITS_TABLES}) -m bool } ${has('scope')}`,
    // It also reads an IPv4-mapped address as IPv4. Only a PROXY header can give a client one.
    ...(settings.proxyProtocol
      ? [`${LEAVE_TO_LUA} if ${has('byAddress')} { var(${client.addressKey}) -m beg 32/0000 }`]
      : []),
    `${track(`${value('scope')},concat(,${client.addressKey}),bytes(0,${ID_LENGTH + ADDRESS_BYTES})`)} if ${has('byAddress')} has_backend ${PER_REQUEST}`,
    `${track(value('scope'))} if !${has('byAddress')} ${applies} ${PER_REQUEST}`,
    `acl bucket_empty ${value('ceiling')},sub(txn.level) -m int lt 0`,
    `acl bucket_empty ${mark} eq 0`,
    `tcp-request content sc-set-gpt(0,${tracker}) var(txn.empty_mark) if ${applies} ${readsLevel} bucket_empty ${reads('int(0)', 'level')}`,
    `acl bucket_has_room ${value('brim')},sub(txn.level) -m int ge 0`,
    `${LEAVE_TO_LUA} unless !${has('scope')} || has_backend bucket_has_room { sc_inc_gpc(0,${tracker}) -m found }`,
  ];
}

/** A limit by address comes before any login, and so holds back those who guess. */
export const ratesBeforeLogin: Policy<Limit, never> = {
  name: 'rate-limits',
  phase: 'admit',
  features: ['rateLimits'],
  select: (entries) => limitsIn(entries).filter(isByAddress).sort(narrowestFirst),
  step: steps,
  readsOriginal: () => true,
  // The rules below are for these limits too.
  native: { fields: [], compile: () => ({ fields: {} }), rules: () => [] },
};

/** Any other comes after, so that those who are refused cannot use up a user's or everyone's bucket. */
export const ratesAfterLogin: Policy<Limit[], Field> = {
  name: 'rate-limits',
  phase: 'admit',
  features: ['rateLimits'],
  select: (entries) =>
    entries.length > 0 ? [limitsIn(entries).filter((limit) => !isByAddress(limit))] : [],
  step: (limits) => limits.toSorted(narrowestFirst).flatMap(steps),
  readsOriginal: () => true,
  native: {
    fields: ['scope', 'byAddress', 'tickMicroseconds', 'unit', 'brim', 'ceiling'],
    compile(_settings, entries) {
      const [limit, ...others] = limitsIn(entries);
      if (!limit || others.length > 0 || limit.store) return undefined;
      if (limit.by.length > 0 && !isByAddress(limit)) return undefined;
      const byAddress = isByAddress(limit) ? '' : undefined;
      const fields = { scope: scopeOf(limit, limit.shares), byAddress, ...share(limit) };
      return { fields, readsClient: isByAddress(limit) };
    },
    rules: (context) => ({ group: 'costly', admit: admitRules(context) }),
  },
};
