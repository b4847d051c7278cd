import { EVENT_ID, getScalarValue, type Event } from 'js-yaml';

/** Where a value starts in its text, and where each of its fields or items does. */
export interface Outline {
  readonly offset: number;
  readonly parts?: Map<string, Outline>;
}

interface Open {
  readonly parts: Map<string, Outline>;
  readonly isMapping: boolean;
  /** The key that awaits its value. */
  key?: { readonly name: string; readonly offset: number };
}

function startOf(event: Event): number {
  if (event.type === EVENT_ID.SCALAR) return event.valueStart;
  if (event.type === EVENT_ID.ALIAS) return event.anchorStart;
  return 'start' in event ? event.start : 0;
}

/** The outline of a text whose parts are its documents. A field starts where its key does. */
export function outlineOf(text: string, events: readonly Event[]): Outline {
  const documents = new Map<string, Outline>();
  const open: Open[] = [];
  for (const event of events) {
    const parent = open.at(-1);
    if (event.type === EVENT_ID.POP) open.pop();
    else if (!parent) open.push({ parts: documents, isMapping: false });
    else {
      const isMapping = event.type === EVENT_ID.MAPPING;
      const parts =
        isMapping || event.type === EVENT_ID.SEQUENCE ? new Map<string, Outline>() : undefined;
      if (parent.isMapping && !parent.key) {
        const name = event.type === EVENT_ID.SCALAR ? getScalarValue(text, event) : '';
        parent.key = { name, offset: startOf(event) };
      } else {
        const { name, offset } = parent.key ?? {
          name: String(parent.parts.size),
          offset: startOf(event),
        };
        parent.parts.set(name, { offset, parts });
        parent.key = undefined;
      }
      if (parts) open.push({ parts, isMapping });
    }
  }
  return { offset: 0, parts: documents };
}

/** Where a field such as `spec.rules[0].host` starts; failing that, the nearest one around it. */
export function offsetOf({ offset, parts }: Outline, field: string): number {
  // A key may hold dots, as an annotation's does, so try the longest first.
  const rest = field.replace(/^[.["'\]]+/, '');
  const ends = [...rest.matchAll(/[.["'\]]|$/g)].map(({ index }) => index).reverse();
  for (const end of ends) {
    const part = parts?.get(rest.slice(0, end));
    if (part && part.offset >= 0) return offsetOf(part, rest.slice(end));
  }
  return offset;
}
