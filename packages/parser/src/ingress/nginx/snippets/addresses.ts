// `allow` and `deny`, of which nginx heeds the first that has the client's address.
import { MAX_RANGES } from '@holdfast/config';
import { quote } from '../../../core/index.ts';
import { range, Unusable } from '../syntax.ts';
import { wrongArguments, type Directive } from './directives.ts';

/** A client must be outside `deny` and inside `allow`, where those are given. */
export interface Addresses {
  readonly deny?: string[];
  readonly allow?: string[];
}

/** The `allow` and `deny` directives of one block. */
export interface AddressRules {
  readonly denied: string[];
  readonly allowed: string[];
  /** The directive that had `all`, after which no other is reached. */
  last?: string;
}

export function addRule(rules: AddressRules, directive: Directive): void {
  const { name, words } = directive;
  const [word] = words;
  if (word === undefined || words.length > 1) throw wrongArguments(directive);
  const ranges = word === 'all' ? undefined : range.parse(word);
  if (rules.last) return;
  if (word === 'all') return void (rules.last = name);
  if (!ranges) throw new Unusable(`${quote(word)} is not ${range.expected}`);
  if (name === 'deny' && rules.allowed.length > 0)
    throw new Unusable('a range is denied after one is allowed; put each such deny first');
  if ((name === 'deny' ? rules.denied : rules.allowed).push(ranges) > MAX_RANGES)
    throw new Unusable(`it has more than ${MAX_RANGES} ranges`);
}

/**
 * What snippets mean that stand one after another in a block. Undefined if they have no rule, so that
 * the block inherits those around it. A range that any of them denies is refused.
 */
export function addressesOf(...all: readonly (AddressRules | undefined)[]): Addresses | undefined {
  const given = all.filter((rules) => rules !== undefined);
  const reached = given.slice(0, given.findIndex(({ last }) => last) + 1 || undefined);
  const deny = reached.flatMap(({ denied }) => denied);
  const allow = reached.flatMap(({ allowed }) => allowed);
  const last = reached.at(-1)?.last;
  if (!last && deny.length + allow.length === 0) return undefined;
  return { ...(deny.length > 0 && { deny }), ...(last === 'deny' && { allow }) };
}
