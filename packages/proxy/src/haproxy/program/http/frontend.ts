// The rules of an HTTP frontend, phase by phase. They depend on the settings, the port and the
// listed header names, never on a route. test/program has them written out.
//
// `tcp-request content` rules come first. They only read the request, and either find its backend
// or leave it to Lua. `http-request` rules then change it. So Lua always meets a request as it was
// sent, whichever native rule gave up on it.
import { NEEDS_LUA, placeOf, READS_CLIENT } from '../../policies/compile.ts';
import { POLICIES } from '../../policies/index.ts';
import { LEAVE_TO_LUA, type Client, type Policy, type Rules } from '../../policies/policy.ts';
import { linkField } from '../../routing/link-format.ts';
import { LOG_CAPTURES, logFormatLines } from './access-log.ts';
import { clientOf, peerLines } from './client.ts';
import { mapArgument, type Frontend, type RoutingContext } from './context.ts';
import { COUNT_STATUS_LINES, END_SAMPLE, START_SAMPLE, trackRoute } from './count.ts';
import { LUA_RESPONSE_LINES, luaRequestLines, NOT_FOUND_TEXT } from './lua.ts';
import { CHOOSE_LINES, COUNT_UNLISTED_MATCH, NO_LINK, routeLines } from './route.ts';
import { forwardedHeaderLines, normaliseLines, REQUEST_ACLS } from './sanitise.ts';
import { BACKEND_TIMEOUT_LINES, HAS_TIMEOUT } from './timeouts.ts';
import { DROP_HTTP_OFFER, HAS_CONNECTION_HEADER, UPGRADE_LINES } from './upgrades.ts';

const STATE_ACLS = ['key', 'table', 'backend', 'flags', 'answer']
  .map((name) => `acl has_${name} var(txn.${name}) -m found`)
  .concat('acl unfinished var(txn.unfinished) -m found');

const ROUTE_OF_LINK = `var(txn.link),${linkField('route')}`;

function flagName(policy: Policy, field: string): string {
  return `${policy.name}.${field}`;
}

const FLAG_ACLS = [
  ['needs_lua', NEEDS_LUA],
  ['reads_client', READS_CLIENT],
  ...POLICIES.flatMap((policy) =>
    (policy.native?.fields ?? []).map((field) => [
      flagName(policy, field),
      placeOf(policy, field).bit,
    ]),
  ),
].map(([name, bit]) => `acl ${name} var(txn.flags),and(${bit}) -m bool`);

function policyRules(context: RoutingContext, client: Client): Rules[] {
  return POLICIES.flatMap(
    (policy) =>
      policy.native?.rules({
        has: (field) => flagName(policy, field),
        value: (field) => `var(txn.record),field(${placeOf(policy, field).position},:)`,
        inValues: `map_beg(${mapArgument(context, 'values')})`,
        names: context.names[policy.name] ?? [],
        client,
        settings: context.settings,
      }) ?? [],
  );
}

/** A record that is missing counts as one that needs Lua, which then fails the request. */
function readRecordLines(context: RoutingContext): string[] {
  const record = `map_str(${mapArgument(context, 'policies')},${NEEDS_LUA}),set-var(txn.record)`;
  const id = `var(txn.link),${linkField('policies')}`;
  return [
    `tcp-request content set-var(txn.flags) '${id},${record},field(1,:),add(0)' if { ${id},length -m bool }`,
    `${LEAVE_TO_LUA} if needs_lua`,
  ];
}

/** These rules may end each of the frontend's lists of rules early: put none after them. */
export function frontendLines(context: RoutingContext, frontend: Frontend): string[] {
  const { settings } = context;
  const client = clientOf(context, frontend, 'reads_client');
  const rules = policyRules(context, client);
  const ofPolicies = (part: keyof Rules): string[] => rules.flatMap((each) => each[part] ?? []);
  const ifRouted = 'if has_backend || has_answer';
  return [
    ...(settings.accessLog ? logFormatLines(context, frontend) : []),
    ...STATE_ACLS,
    ...FLAG_ACLS,
    ...REQUEST_ACLS,
    ...peerLines(context),
    ...(frontend.first?.inspect ?? []),
    '# route',
    ...routeLines(context, frontend),
    '# admit',
    ...readRecordLines(context),
    ...client.lines,
    ...ofPolicies('admit'),
    '# choose',
    ...CHOOSE_LINES,
    ...(frontend.first?.request ?? []),
    '# sanitise',
    ...forwardedHeaderLines(settings, frontend),
    DROP_HTTP_OFFER,
    '# count',
    START_SAMPLE,
    `${trackRoute(ROUTE_OF_LINK)} ${ifRouted}`,
    ...(settings.accessLog
      ? [...LOG_CAPTURES, `http-request set-var(txn.route) ${ROUTE_OF_LINK} ${ifRouted}`]
      : []),
    '# transform',
    'http-request allow if !has_flags has_backend',
    'http-request unset-var(txn.flags) if !has_backend',
    ...ofPolicies('transform'),
    'http-request allow if has_backend',
    '# requests that native rules have not admitted',
    ...ofPolicies('fallback'),
    COUNT_UNLISTED_MATCH,
    ...normaliseLines(settings),
    `${trackRoute()} if ${NO_LINK}`,
    `http-request return status 404 content-type text/plain string "${NOT_FOUND_TEXT}\\n" if ${NO_LINK}`,
    ...luaRequestLines(frontend),
    '# respond',
    END_SAMPLE,
    'http-response allow unless has_flags || unfinished',
    ...ofPolicies('respond'),
    ...LUA_RESPONSE_LINES,
    '# count',
    ...COUNT_STATUS_LINES,
  ];
}

/** These rules may end the backend's `http-request` rules early: put none after them. */
export function backendLines(): string[] {
  return [
    `http-request allow unless ${HAS_TIMEOUT} || ${HAS_CONNECTION_HEADER}`,
    ...BACKEND_TIMEOUT_LINES,
    ...UPGRADE_LINES,
  ];
}
