// The `route` and `choose` phases: native rules that find a request's link, and then its backend.
//
// HAProxy's rules cannot jump, so each costs every request that passes it. Alternatives are therefore
// lines of one ACL, of which HAProxy tries only those up to the first that holds. A line that ends
// in `set-var` and `-m found` holds if its lookups succeeded, and keeps what they found.
import { COUNT_UNLISTED, LEAVE_TO_LUA } from '../../policies/policy.ts';
import {
  ASK_LUA,
  linkField,
  LUA_LINK,
  MAX_NATIVE_SHARES,
  METHOD_NAME,
  SHORTCUT_MARK,
} from '../../routing/link-format.ts';
import { MATCHED_NAMES } from '../../routing/listed-names.ts';
import type { MapName } from '../../routing/maps.ts';
import { splitLines } from '../split.ts';
import { mapArgument, type Frontend, type RoutingContext } from './context.ts';
import { HOST_NAME, TO_PATH_KEY } from './sanitise.ts';

/** Rules cannot loop, so wildcards for hosts with more labels than this are left to Lua. */
const UNROLLED_LABELS = 8;
/** The same for chains: a request that none of this many links takes is left to Lua. */
const UNROLLED_LINKS = 3;

const DONE = 'tcp-request content accept';

function finds(acl: string, sample: string, variable: string): string {
  return `acl ${acl} '${sample},set-var(txn.${variable})' -m found`;
}

/** Samples that give the `hostKey` of each pattern that the host fits, the most specific first. */
function hostKeys(scope: (stars: string) => string): string[] {
  const from = (label: number): string => `var(txn.host),field(${label},.,0)`;
  return [
    `var(txn.host),${scope('')}`,
    `${from(2)},${scope('*')}`,
    ...Array.from(
      { length: UNROLLED_LABELS - 1 },
      (_, index) => `${from(index + 2)},${scope('**')}`,
    ),
    `str(),${scope('**')}`,
  ];
}

function lookupLines(context: RoutingContext, { port, sni }: Frontend): string[] {
  const map = (name: MapName): string => mapArgument(context, name);
  const toLink = `map_str(${map('sites')}),concat(,txn.key),map_beg(${map('paths')})`;
  const searchable = 'has_key valid_host reads_host !deep_host';
  return [
    // A Host that is a key of the map as it stands needs no checking.
    finds('finds_at_once', `req.fhdr(host),concat(//,txn.table),${toLink}`, 'link'),
    finds('reads_host', HOST_NAME, 'host'),
    `acl deep_host var(txn.host),field(${UNROLLED_LABELS + 1},.) -m len gt 0`,
    // Where the SNI is another name than Host, Lua decides whether the request is misdirected.
    `acl host_is_sni ${sni ? `${sni},lower,strcmp(txn.host) eq 0` : 'always_true'}`,
    ...hostKeys((stars) => `concat(/${stars}/${port})`).map((key) =>
      finds('finds_table', `${key},map_str(${map('listeners')}),field(1,/)`, 'table'),
    ),
    ...hostKeys((stars) => `concat(/${stars}/,txn.table)`).map((key) =>
      finds('finds_link', `${key},${toLink}`, 'link'),
    ),
    `tcp-request content set-var(txn.key) path,${TO_PATH_KEY} if plain_path`,
    `tcp-request content set-var(txn.table) 'str(${port}),map_str(${map('listeners')})'`,
    `${LEAVE_TO_LUA} unless has_key finds_at_once || has_table ${searchable} finds_link || ` +
      `!has_table ${searchable} host_is_sni finds_table finds_link`,
  ];
}

/** Holds, after the `route` phase, if its search was complete and found nothing. */
export const NO_LINK = 'has_key has_table !deep_host !{ var(txn.link) -m found }';

function shortcutLines(context: RoutingContext): string[] {
  const shortcut = `var(txn.link),bytes(${SHORTCUT_MARK.length}),concat(,txn.lower_key),map_beg(${mapArgument(context, 'values')},${LUA_LINK})`;
  return [
    finds('lowers_key', `path,lower,${TO_PATH_KEY}`, 'lower_key'),
    `tcp-request content set-var(txn.link) '${shortcut}' if { var(txn.link) -m beg ${SHORTCUT_MARK} } lowers_key`,
  ];
}

/** Walks a chain until a link's test holds. */
function chainLines(context: RoutingContext): string[] {
  const names = context.names[MATCHED_NAMES] ?? [];
  const equalsTest = (sample: string, name: string): string =>
    `acl holds ${sample},hex,concat(.${name}),strcmp(txn.test),not -m bool`;
  const next = `var(txn.link),${linkField('next')},map_str(${mapArgument(context, 'links')})`;
  // Each alternative goes on from where the one before it stopped.
  const steps = [
    'reads_test holds !repeated',
    ...Array<string>(UNROLLED_LINKS - 1).fill('has_rule !repeated advances holds'),
  ];
  return [
    `acl has_test var(txn.link),${linkField('test')},length -m bool`,
    finds('reads_test', `var(txn.link),${linkField('test')}`, 'test'),
    finds('advances', `${next},set-var(txn.link),${linkField('test')}`, 'test'),
    `acl has_rule var(txn.test) -m end ${[METHOD_NAME, ...names].map((name) => `.${name}`).join(' ')}`,
    ...names.map((name) => equalsTest(`req.fhdr(${name})`, name)),
    equalsTest('method,concat(,)', METHOD_NAME),
    'acl holds var(txn.test) -m len 0',
    ...names.map((name) => `acl repeated req.fhdr(${name},2) -m found`),
    ...(names.length === 0 ? ['acl repeated always_false'] : []),
    `${LEAVE_TO_LUA} unless !has_test || ${steps.join(' || ')}`,
  ];
}

/** Only a request whose link needs more than a backend, and no Lua so far, gets past these. */
export function routeLines(context: RoutingContext, frontend: Frontend): string[] {
  return [
    ...lookupLines(context, frontend),
    `${DONE} if { var(txn.link),${linkField('plain')},set-var(txn.backend,ifnotempty),length -m bool }`,
    ...shortcutLines(context),
    ...chainLines(context),
  ];
}

export const COUNT_UNLISTED_MATCH = `${COUNT_UNLISTED} if { var(txn.test) -m len gt ${ASK_LUA.length} } !has_rule`;

/** A request has been admitted once it has a backend. */
export const CHOOSE_LINES = [
  // The first of a link's fields that is not empty is `plain` or `backends`.
  finds('takes_backend', 'var(txn.link),word(1,:)', 'backend'),
  `${DONE} if !{ var(txn.link) -m beg :/ ${LUA_LINK} } takes_backend || { var(txn.link) -m beg ${LUA_LINK} }`,
  ...splitLines(`var(txn.link),${linkField('backends')}`, MAX_NATIVE_SHARES),
];
