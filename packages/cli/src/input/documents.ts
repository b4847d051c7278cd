import type { Position } from '@holdfast/model/finding';
import {
  boolYaml11Tag,
  constructFromEvents,
  CORE_SCHEMA,
  EVENT_ID,
  mergeTag,
  parseEvents,
  YAMLException,
} from 'js-yaml';
import type { InputText } from './files.ts';
import { offsetOf, outlineOf, type Outline } from './outline.ts';
import { UnreadableInput } from './unreadable.ts';

/** A `kind: List` is one document, however many objects it holds. */
export const MAX_DOCUMENT_LENGTH = 64 * 1024 * 1024;
/** How many values all aliases together may add to the input. */
const MAX_ALIASED_VALUES = 2_000_000;

/** Starting the parser costs more than a small document, but its events must not pile up. */
const BATCH_LENGTH = 32 * 1024;

/** As kubectl reads YAML: `<<` merges, and a bare `yes` or `off` is a boolean. */
const KUBECTL_YAML = CORE_SCHEMA.withTags(mergeTag, boolYaml11Tag);
/** A line of `---`, or the gap between two JSON objects as `jq` prints them. */
const DOCUMENT_START = /^---(?=\s|$)|(?<=^(?:\{.*)?\}\n)\{/gm;

export interface Document {
  readonly value: unknown;
  /** Of a key that is written twice in one mapping; the later counts. */
  readonly repeatedKey: Position | undefined;
  locate(field: string): Position;
}

/** Finds the line of an offset, in time that does not grow with the text. */
class Lines {
  private starts: number[] | undefined;

  constructor(private readonly input: InputText) {}

  at(offset: number): Position {
    const { file, text } = this.input;
    const starts = (this.starts ??= [
      0,
      ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1),
    ]);
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return { file, line: low + 1 };
  }
}

/** How many values a document has once its aliases are written out. */
function expandedSize(value: unknown, sizes = new Map<object, number>()): number {
  if (typeof value !== 'object' || value === null) return 1;
  let size = sizes.get(value);
  if (size !== undefined) return size;
  // Whatever holds itself finds this.
  sizes.set(value, Infinity);
  size = Object.values(value).reduce((sum: number, part) => sum + expandedSize(part, sizes), 1);
  sizes.set(value, size);
  return size;
}

function syntaxAdvice(text: string, offset: number): string {
  const line = text.slice(text.lastIndexOf('\n', offset) + 1).split('\n', 1)[0] ?? '';
  if (/^ *\t/.test(line)) return '; indent with spaces';
  if (line.startsWith('```')) return '; remove the Markdown fence';
  if (text.includes('\u00a0')) return '; replace the no-break spaces with plain ones';
  return text.includes('{{') ? '; if this is a template, pipe it through `helm template`' : '';
}

/** The library quotes what it takes for an alias or a tag, which may be a password that starts so. */
function withoutValue(reason: string): string {
  if (/^unidentified alias/.test(reason))
    return 'there is no anchor for this alias; quote a value that starts with *';
  if (/\btag\b/.test(reason)) return 'this tag is not known; quote a value that starts with !';
  return reason;
}

/** Cuts a text between documents, into parts of at least this length where YAML allows. */
function* split(text: string, leastLength: number): Generator<readonly [string, start: number]> {
  let start = 0;
  for (const { index, 0: marker } of text.matchAll(DOCUMENT_START)) {
    if (marker === '---' && index - start < leastLength) continue;
    const part = text.slice(start, index);
    // A directive belongs to the document that follows it.
    if (/^%(?:YAML|TAG) .*\n$/m.test(part) && !/^[^%#\n]/m.test(part)) continue;
    yield [part, start];
    start = index;
  }
  yield [text.slice(start), start];
}

/** Reads YAML and JSON. Positions are worked out only for the documents that need them. */
export class DocumentReader {
  private aliasedValues = 0;

  *read(input: InputText): Generator<Document> {
    const lines = new Lines(input);
    for (const [batch, start] of split(input.text, BATCH_LENGTH)) {
      const flawless = this.parseIfFlawless(batch, start, lines);
      if (flawless) yield* flawless;
      else for (const [one, at] of split(batch, 0)) yield* this.parse(one, start + at, lines);
    }
  }

  /** What is wrong with a batch can only be put down to one document by reading each alone. */
  private parseIfFlawless(text: string, start: number, lines: Lines): Document[] | undefined {
    const { aliasedValues } = this;
    try {
      const documents = this.parse(text, start, lines);
      if (!documents[0]?.repeatedKey) return documents;
    } catch (error) {
      if (!(error instanceof UnreadableInput)) throw error;
    }
    this.aliasedValues = aliasedValues;
    return undefined;
  }

  private parse(text: string, start: number, lines: Lines): Document[] {
    const at = (offset: number): Position => lines.at(start + offset);
    if (text.length > MAX_DOCUMENT_LENGTH) {
      const why = `the document is larger than ${MAX_DOCUMENT_LENGTH / 2 ** 20} MiB; split it with ---`;
      throw new UnreadableInput(at(0), why);
    }
    let outline: Outline | undefined;
    const locate = (field: string): Position =>
      at(offsetOf((outline ??= outlineOf(text, parseEvents(text, {}))), field));
    try {
      const { values, repeatedKey } = this.construct(text);
      return values.map((value, index) => ({
        value,
        repeatedKey: repeatedKey === undefined ? undefined : at(repeatedKey),
        locate: (field) => locate(`${index}.${field}`),
      }));
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      // Its message quotes the lines around the error, which may be a Secret's.
      const marked = Math.min(error.mark?.position ?? 0, text.trimEnd().length);
      // A template's braces read as a mapping whose key is one, and that error has no position.
      const offset = error.reason.includes('complex keys')
        ? Math.max(marked, text.indexOf('{{'))
        : marked;
      throw new UnreadableInput(
        at(offset),
        withoutValue(error.reason) + syntaxAdvice(text, offset),
      );
    }
  }

  private construct(source: string): { values: unknown[]; repeatedKey?: number } {
    const events = parseEvents(source, {});
    const options = { source, schema: KUBECTL_YAML, maxTotalMergeKeys: MAX_ALIASED_VALUES };
    let values: unknown[];
    let repeatedKey: number | undefined;
    try {
      values = constructFromEvents(events, options);
    } catch (error) {
      // Helm lets a repeated key pass, and many charts have one.
      values = constructFromEvents(events, { ...options, json: true });
      repeatedKey = (error as YAMLException).mark?.position;
    }
    const alias = events.find((event) => event.type === EVENT_ID.ALIAS);
    if (alias) this.aliasedValues += Math.max(0, expandedSize(values) - events.length);
    if (alias && this.aliasedValues > MAX_ALIASED_VALUES) {
      const limit = MAX_ALIASED_VALUES.toLocaleString('en');
      YAMLException.throwAt(
        source,
        alias.anchorStart,
        `aliases expand to more than ${limit} values`,
      );
    }
    return { values, repeatedKey };
  }
}
