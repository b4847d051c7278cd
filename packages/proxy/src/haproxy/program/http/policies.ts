// The policies' native rules. `txn.flags` has a bit for each field in the record of a request's
// route. Rules cannot jump, so groups of them stand behind exits that test all later bits at once.
import {
  AWAITS_RESPONSE,
  MAY_BE_TRACED,
  NEEDS_LUA,
  placeOf,
  READS_CLIENT,
} from '../../policies/compile.ts';
import { POLICIES } from '../../policies/index.ts';
import {
  LEAVE_TO_LUA,
  RULE_GROUPS,
  type Client,
  type Policy,
  type Rules,
} from '../../policies/policy.ts';
import { linkField } from '../../routing/link-format.ts';
import { mapArgument, STOP, type RoutingContext } from './context.ts';

export const READS_CLIENT_ACL = 'reads_client';

function flagName(policy: Policy, field: string): string {
  return `${policy.name}.${field}`;
}

/** Each is also the name of an ACL. */
const FLAGS = new Map([
  [READS_CLIENT_ACL, READS_CLIENT],
  ...POLICIES.flatMap((policy) =>
    (policy.native?.fields ?? []).map(
      (field) => [flagName(policy, field), placeOf(policy, field).bit] as const,
    ),
  ),
]);

export function hasAnyOf(bits: number): string {
  return `var(txn.flags),and(${bits}) -m bool`;
}

/** For an ACL that sets a bit, and always holds. */
export function setsFlag(bit: number): string {
  return `var(txn.flags,0),or(${bit}),set-var(txn.flags) -m found`;
}

/** The bits of the flags that these rules ask about. */
function bitsIn(lines: readonly string[]): number {
  const words = lines.flatMap((line) => line.split(/[ !]+/));
  return words.reduce((bits, word) => bits | (FLAGS.get(word) ?? 0), 0);
}

/** A record that is missing counts as one that needs Lua, which then fails the request. */
export function readRecordLines(context: RoutingContext): string[] {
  const id = `var(txn.link),${linkField('policies')}`;
  const record = `${id},map_str(${mapArgument(context, 'policies')},${NEEDS_LUA}),set-var(txn.record)`;
  return [
    ...[...FLAGS].map(([name, bit]) => `acl ${name} ${hasAnyOf(bit)}`),
    `acl has_policies ${id},length -m bool`,
    `acl runs_natively '${record},field(1,:),add(0),set-var(txn.flags),and(${NEEDS_LUA}),not' -m bool`,
    `${STOP} unless has_policies`,
    `${LEAVE_TO_LUA} unless runs_natively`,
  ];
}

/** Lua does all the transforming for a request that was not admitted. */
export const AWAIT_LUA = `http-request set-var(txn.flags) int(${AWAITS_RESPONSE}) if !has_backend`;
export const ALLOW_ROUTED = 'http-request allow if has_backend';

type Phase = Exclude<keyof Rules, 'group'>;

/** `exit` makes a rule that ends the phase for a request that has none of the bits. */
function behindExits(groups: readonly string[][], exit: (bits: number) => string): string[] {
  return groups.flatMap((lines, index) =>
    lines.length > 0 ? [exit(bitsIn(groups.slice(index).flat())), ...lines] : [],
  );
}

const admitExit = (bits: number): string => `${STOP} if !{ ${hasAnyOf(bits)} }`;
const transformExit = (bits: number): string =>
  `http-request allow if !{ ${hasAnyOf(bits)} } has_backend`;

/** `usualExit` ends the `http-request` rules for a request with nothing to transform and no trace. */
type PolicyLines = Readonly<Record<Phase | 'usualExit', readonly string[]>>;

/** A Gateway may have dozens of ports, whose rules differ only by their clients' scheme. */
const linesByScheme = new WeakMap<RoutingContext, Map<string, PolicyLines>>();

export function policyLines(context: RoutingContext, client: Client): PolicyLines {
  const known = linesByScheme.get(context) ?? new Map<string, PolicyLines>();
  const lines = known.get(client.scheme) ?? writePolicyLines(context, client);
  linesByScheme.set(context, known.set(client.scheme, lines));
  return lines;
}

function writePolicyLines(context: RoutingContext, client: Client): PolicyLines {
  const rules = POLICIES.flatMap(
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
  const inOrder = (phase: Phase): string[] => rules.flatMap((each) => each[phase] ?? []);
  const grouped = (phase: Phase): string[][] =>
    RULE_GROUPS.map((name) =>
      rules.flatMap(({ group = 'other', [phase]: lines = [] }) => (group === name ? lines : [])),
    );
  const [, ...transform] = behindExits(grouped('transform'), transformExit);
  // Testing for an exit costs as much as these two groups do where they do not apply.
  const [named = [], adopted = [], ...rarer] = grouped('admit');
  return {
    admit: [...named, ...adopted, ...behindExits(rarer, admitExit)],
    usualExit: [transformExit(bitsIn(inOrder('transform')) | MAY_BE_TRACED)],
    transform: [AWAIT_LUA, ...transform, ALLOW_ROUTED],
    fallback: inOrder('fallback'),
    respond: inOrder('respond'),
  };
}

/** The first `http-response` rule. */
export function responseExit(respond: readonly string[]): string {
  return `http-response allow unless { ${hasAnyOf(bitsIn(respond) | AWAITS_RESPONSE)} }`;
}
