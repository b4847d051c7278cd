// A link is one match of one route, as a value of the `paths` or `links` map. This is its format,
// for the code that writes it, the rules of program/http and lua/lookup.lua.
import { hex } from './ids.ts';

export interface LinkFields {
  /** The backend of a link with no conditions and no policies, which is all that its requests need. */
  readonly plain?: string | undefined;
  /** For any other link: a backend, a `splitValue`, or `ASK_LUA` for an action that only Lua has. */
  readonly backends?: string | undefined;
  readonly route: string;
  /** A key of the `policies` map. */
  readonly policies?: string | undefined;
  /** The ids of Lua's documents. A link with one backend and no doubtful regex has no `action`. */
  readonly action?: string | undefined;
  readonly conditions?: string | undefined;
  /** The conditions for native rules: a `testValue`, or `ASK_LUA`. */
  readonly test?: string | undefined;
  /** For a link with policies: stands for the route's namespace, in whose turn the helper is asked. */
  readonly tenant?: string | undefined;
  /** The route's own field, for lua/readings.lua. */
  readonly guarded?: string | undefined;
}

/** HAProxy finds a field by reading up to it, so those of its own rules come first. */
const TARGET_FIELDS = [
  'plain',
  'test',
  'policies',
  'route',
  'backends',
  'action',
  'conditions',
  'tenant',
  'guarded',
] as const;

/** `next` is the id of the chain's next link. A chain's head ends with the length of its path key. */
export const LINK_FIELDS = [...TARGET_FIELDS, 'next', 'length'] as const;

export function linkTarget(fields: LinkFields): string {
  return TARGET_FIELDS.map((name) => fields[name]).join(':');
}

/** The converter that takes a field from a link. */
export function linkField(name: (typeof LINK_FIELDS)[number]): string {
  return `field(${LINK_FIELDS.indexOf(name) + 1},:)`;
}

export const ASK_LUA = '!';

/** In place of a link: only Lua can tell where this request goes. */
export const LUA_LINK = `:${ASK_LUA}`;

/** In place of a link, and followed by an id: the link is to be found as shortcuts.ts says. */
export const SHORTCUT_MARK = ':~';

/** No header that has a rule can have this name. */
export const METHOD_NAME = '_method';

/** Holds if the request has this header once, with this value. */
export function testValue(name: string, value: string): string {
  return `${hex(value)}.${name}`;
}

export const MAX_NATIVE_SHARES = 4;
export const ROLLS = 2 ** 30;

/** `/bound/id/bound/id…`. Traffic goes to the first id whose bound is above a random roll. */
export function splitValue(shares: readonly { weight: number; id: string }[]): string {
  const total = shares.reduce((sum, { weight }) => sum + weight, 0);
  let covered = 0;
  return shares
    .map(({ weight, id }) => {
      covered += weight;
      return `/${Math.round((covered / total) * ROLLS)}/${id}`;
    })
    .join('');
}
