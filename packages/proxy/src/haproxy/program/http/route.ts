// The `route` and `choose` phases: native rules that find a request's link, and then its backend.
//
// HAProxy's rules cannot jump, so each costs every request that passes it. Alternatives are therefore
// lines of one ACL, of which HAProxy tries only those up to the first that holds. A line that ends
// in `set-var` and `-m found` holds if its lookups succeeded, and keeps what they found.
import { COUNT_UNLISTED } from '../../policies/policy.ts';
import {
  ASK_LUA,
  linkField,
  LUA_LINK,
  MAX_NATIVE_SHARES,
  METHOD_NAME,
  SHORTCUT_MARK,
} from '../../routing/link-format.ts';
import { MATCHED_NAMES } from '../../routing/listed-names.ts';
import { NO_TABLE, tableVariable } from '../../routing/listeners.ts';
import type { MapName } from '../../routing/maps.ts';
import { ROLL, shareConditions } from '../split.ts';
import {
  appendPort,
  mapArgument,
  PORT_VARIABLE,
  portSample,
  STOP,
  type Frontend,
  type RoutingContext,
} from './context.ts';
import { HOST_NAME, TO_PATH_KEY } from './sanitise.ts';

/** Rules cannot loop, so wildcards for hosts with more labels than this are left to Lua. */
const UNROLLED_LABELS = 8;
/** The same for chains: a request that none of this many links takes is left to Lua. */
const UNROLLED_LINKS = 3;

/** Converters that make a plain link's backend the request's, and give 0 for any other link. */
const TAKE_PLAIN = `${linkField('plain')},set-var(txn.backend,ifnotempty),length`;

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

function lookupAcls(context: RoutingContext, { port, sni }: Frontend): string[] {
  const map = (name: MapName): string => mapArgument(context, name);
  const toLink = (otherwise = ''): string =>
    `map_str(${map('sites')}),concat(,txn.key),map_beg(${map('paths')}${otherwise})`;
  const table = port === PORT_VARIABLE ? 'txn.table' : tableVariable(port);
  return [
    // A Host that is a key of the map as it stands needs no checking.
    `acl finds_plain 'req.fhdr(host),concat(//,${table}),${toLink()},set-var(txn.link),${TAKE_PLAIN}' -m bool`,
    finds('reads_table', `${portSample(port)},map_str(${map('listeners')})`, 'table'),
    finds('reads_host', HOST_NAME, 'host'),
    `acl deep_host var(txn.host),field(${UNROLLED_LABELS + 1},.) -m len gt 0`,
    // Where the SNI is another name than Host, Lua decides whether the request is misdirected.
    `acl host_is_sni ${sni ? `${sni},lower,strcmp(txn.host) eq 0` : 'always_true'}`,
    ...hostKeys((stars) => appendPort(`/${stars}/`, port)).map((key) =>
      finds('finds_table', `${key},map_str(${map('listeners')}),field(1,/)`, 'table'),
    ),
    ...hostKeys((stars) => `concat(/${stars}/,txn.table)`).map((key, index, all) => {
      // Lua says what becomes of a request that its own host has no rule for.
      const stops = !context.settings.fallThrough && index < all.length - 1;
      return finds('finds_link', `${key},${toLink(stops ? `,${LUA_LINK}` : '')}`, 'link');
    }),
  ];
}

/** For the `global` section. The agent keeps the variable equal to the map's entry from then on. */
export function readTableLine(context: RoutingContext, port: number): string {
  return `set-var ${tableVariable(port)} 'str(${port}),map_str(${mapArgument(context, 'listeners')},${NO_TABLE})'`;
}

/** Holds, after the `route` phase, if its search was complete and found nothing. */
export const NO_LINK = 'has_key has_table !deep_host !has_link';

function shortcutAcls(context: RoutingContext): string[] {
  const shortcut = `var(txn.link),bytes(${SHORTCUT_MARK.length}),concat(,txn.lower_key),map_beg(${mapArgument(context, 'values')},${LUA_LINK})`;
  return [
    `acl has_shortcuts var(txn.link) -m beg ${SHORTCUT_MARK}`,
    finds('lowers_key', `path,lower,${TO_PATH_KEY}`, 'lower_key'),
    finds('takes_shortcut', shortcut, 'link'),
  ];
}

function chainAcls(context: RoutingContext): string[] {
  const names = context.names[MATCHED_NAMES] ?? [];
  const equalsTest = (sample: string, name: string): string =>
    `acl holds ${sample},hex,concat(.${name}),strcmp(txn.test),not -m bool`;
  const next = `var(txn.link),${linkField('next')},map_str(${mapArgument(context, 'links')})`;
  return [
    // `plain` and `test` are a link's first fields.
    'acl untested var(txn.link) -m beg ::',
    `acl needs_no_test var(txn.link),${linkField('test')} -m len 0`,
    finds('reads_test', `var(txn.link),${linkField('test')}`, 'test'),
    finds('advances', `${next},set-var(txn.link),${linkField('test')}`, 'test'),
    `acl has_rule var(txn.test) -m end ${[METHOD_NAME, ...names].map((name) => `.${name}`).join(' ')}`,
    ...names.map((name) => equalsTest(`req.fhdr(${name})`, name)),
    equalsTest('method,concat(,)', METHOD_NAME),
    'acl holds var(txn.test) -m len 0',
    ...names.map((name) => `acl repeated req.fhdr(${name},2) -m found`),
    ...(names.length === 0 ? ['acl repeated always_false'] : []),
  ];
}

const SEARCHABLE = 'has_key valid_host reads_host !deep_host';
const TEST_HOLDS = 'reads_test holds !repeated';

/** The ways to a link that takes the request. Each goes on from where the one before it stopped. */
const WAYS_TO_A_LINK = [
  // The link that Host found as it stands.
  'untested',
  TEST_HOLDS,
  // The search through wildcards, in the port's one table or else in the table of the host's listener.
  `!has_link reads_table ${SEARCHABLE} finds_link needs_no_test`,
  `!has_link !has_table ${SEARCHABLE} host_is_sni finds_table finds_link needs_no_test`,
  'has_shortcuts lowers_key takes_shortcut needs_no_test',
  // The walk along a chain.
  TEST_HOLDS,
  ...Array<string>(UNROLLED_LINKS - 1).fill('has_rule !repeated advances holds'),
];

/** Only a request that has its link gets past these. */
export function routeLines(context: RoutingContext, frontend: Frontend): string[] {
  return [
    ...lookupAcls(context, frontend),
    ...shortcutAcls(context),
    ...chainAcls(context),
    `tcp-request content set-var(txn.key) path,${TO_PATH_KEY} if plain_path`,
    `${STOP} if has_key ${frontend.port === PORT_VARIABLE ? 'reads_table ' : ''}finds_plain`,
    `${STOP} unless ${WAYS_TO_A_LINK.join(' || ')}`,
  ];
}

export const COUNT_UNLISTED_MATCH = `${COUNT_UNLISTED} if { var(txn.test) -m sub . } !has_rule`;

const BACKENDS = `var(txn.link),${linkField('backends')}`;

/** Only a request that has a backend gets past these. It keeps that unless a policy objects. */
export const CHOOSE_LINES = [
  `acl takes_sole ${BACKENDS},field(1,/${ASK_LUA}),set-var(txn.backend,ifnotempty),length -m bool`,
  // The search, or a chain, may have led to a plain link.
  `acl takes_sole var(txn.link),${TAKE_PLAIN} -m bool`,
  finds('rolls', ROLL, 'roll'),
  `${STOP} unless takes_sole || rolls ${shareConditions(BACKENDS, MAX_NATIVE_SHARES).join(' || ')}`,
];
