// What nginx's rewrite module does, as data: the `if`, `return`, `rewrite` and `location` of snippets.
//
// A script sees the path as nginx's `$uri`: wholly decoded, and without dot segments or repeated
// slashes. Templates find that in the variable `uri`, the query in `args`, and the groups of the
// latest regex in `1` to `9`.
import { z } from 'zod';
import { addressRanges } from './access.ts';
import { template, templatePart } from './template.ts';
import { lineText, statusCode, token } from './values.ts';

export const MAX_STATEMENTS = 128;
export const MAX_LOCATIONS = 64;
export const MAX_SCRIPT_HEADERS = 48;
/** A proxy's own answer must fit in its smallest buffer, beside the headers. */
export const MAX_ANSWER_BYTES = 8192;

/** PCRE2, searched as written. */
const search = z.strictObject({ regex: lineText, ignoreCase: z.boolean() });

/** `set` replaces others of its name, and removes them if it is empty. `add` is for 2xx and 3xx alone. */
const headers = z
  .array(z.strictObject({ op: z.enum(['set', 'add', 'alwaysAdd']), name: token, value: template }))
  .max(MAX_SCRIPT_HEADERS);

/** A location that begins with a slash gets the request's scheme and host. */
const redirect = z.strictObject({ do: z.literal('redirect'), status: statusCode, to: template });

const answer = z.strictObject({
  do: z.literal('answer'),
  status: statusCode,
  body: z
    .array(z.union([z.string().max(MAX_ANSWER_BYTES), templatePart]))
    .max(64)
    .optional(),
  contentType: lineText.optional(),
});

const rewrite = z.strictObject({
  do: z.literal('rewrite'),
  search,
  /** What follows a `?` in its plain text goes before the request's own query. */
  to: template,
  keepsQuery: z.boolean(),
  /**
   * After `next` and `last` the request is routed anew, once the script ends or at once. After
   * `break` it stays with its route. A status redirects the client.
   */
  then: z.union([z.enum(['next', 'last', 'break']), statusCode]),
});

const simpleStatement = z.discriminatedUnion('do', [
  redirect,
  answer,
  rewrite,
  z.strictObject({ do: z.literal('set'), name: token, value: template }),
  z.strictObject({ do: z.literal('break') }),
]);

/** With neither `equals` nor `search`, it holds for any value but the empty one and `0`. */
const condition = z.strictObject({
  value: template,
  equals: template.optional(),
  search: search.optional(),
  negated: z.boolean(),
});

const statements = z
  .array(
    z.union([
      simpleStatement,
      /** The headers of the last one that held go on the response, whoever makes it. */
      z.strictObject({
        do: z.literal('if'),
        condition,
        statements: z.array(simpleStatement).max(MAX_STATEMENTS),
        headers,
      }),
    ]),
  )
  .max(MAX_STATEMENTS);

/** Its headers go on the script's own answers. An inner block that adds any hides those that an outer one adds. */
const block = z.strictObject({ statements, headers });

const location = block.extend({
  /** A `finalPrefix` that is the longest keeps regexes from being tried. */
  match: z.union([
    z.strictObject({ type: z.enum(['exact', 'prefix', 'finalPrefix']), path: lineText }),
    search,
  ]),
  deny: addressRanges.optional(),
  allow: addressRanges.optional(),
  /** For a request that its statements and ranges let through: a status, or on to the route. */
  otherwise: z.union([statusCode, z.literal('route')]),
});

/** The entries of one route's policies may each have a part of it. */
export const script = z.strictObject({
  /** The host is another namespace's, whose routes take what this script rewrites as a new request. */
  ofGuest: z.literal(true).optional(),
  /** The route's own path, which competes with the locations by nginx's rules. */
  place: z
    .strictObject({ type: z.enum(['exact', 'prefix', 'begins', 'regex']), length: z.int().min(0) })
    .optional(),
  /** Runs first, and only once however often the request is routed anew. */
  server: block.extend({ locations: z.array(location).max(MAX_LOCATIONS) }).optional(),
  /** Runs if no location has taken the request. */
  route: block.optional(),
});
export type Script = z.infer<typeof script>;
export type ScriptBlock = z.infer<typeof block>;
export type ScriptLocation = z.infer<typeof location>;
export type Statement = ScriptBlock['statements'][number];
