import { Redacted, reveal } from './redacted.ts';

const NOTHING_TO_ESCAPE = /^[ !#-[\]-~]*$/;

/** As `JSON.stringify`, which is slow to enter for a short text. */
function quoted(text: string): string {
  return NOTHING_TO_ESCAPE.test(text) ? `"${text}"` : JSON.stringify(text);
}

/** An object's field names, in its own order, and sorted with the text that goes before each value. */
interface Shape {
  readonly names: readonly string[];
  readonly members: readonly { readonly name: string; readonly label: string }[];
}

/** Entries have a few dozen shapes between them, so sorting and quoting is done once for each. */
const shapesByFirstName = new Map<string | undefined, Shape[]>();
const MAX_SHAPES = 256;
let shapeCount = 0;

function shapeOf(names: readonly string[]): Shape {
  const similar = shapesByFirstName.get(names[0]) ?? [];
  for (const shape of similar) {
    const known = shape.names;
    if (known.length === names.length && known.every((name, at) => name === names[at]))
      return shape;
  }
  const members = names.toSorted().map((name) => ({ name, label: `${quoted(name)}:` }));
  const shape = { names, members };
  if (names.length > MAX_SHAPES) return shape;
  shapesByFirstName.set(names[0], [...similar, shape]);
  // Some objects have a user's own names as their keys, so the cache must start over now and then.
  if (++shapeCount % MAX_SHAPES === 0) shapesByFirstName.clear();
  return shape;
}

/** JSON with sorted keys, so that equal values have equal bytes. It reveals secrets: never print it. */
export function canonicalJson(value: unknown): string {
  if (typeof value === 'string') return quoted(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  if (value instanceof Redacted) return quoted(reveal(value));
  const fields = value as Record<string, unknown>;
  let members = '';
  for (const { name, label } of shapeOf(Object.keys(fields)).members) {
    const field = fields[name];
    if (field !== undefined) members += `${members && ','}${label}${canonicalJson(field)}`;
  }
  return `{${members}}`;
}
