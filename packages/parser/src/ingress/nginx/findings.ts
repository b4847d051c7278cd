// Reads keys by their rows, and says of each what becomes of it.
import type { Problem, Reason, Subject } from '../../contract.ts';
import { closes, placed, quote, type Place } from '../../core/index.ts';
import { parseBool } from '../annotations.ts';
import { denialsInText } from './snippets/denials.ts';
import type { Module } from './snippets/modules.ts';
import type { Note, Snippet } from './snippets/snippet.ts';
import { Unusable } from './syntax.ts';
import type { Row, Table } from './table/row.ts';

/** Compared with ingress-nginx, a route behaves the same, differs, or answers 503. */
export type Verdict = 'same' | 'differs' | 'closed';

export interface Finding {
  readonly key: string;
  readonly verdict: Verdict;
  /** A clause. Empty when there is nothing to say. */
  readonly detail: string;
  /** Set if it is about one directive of a snippet. */
  readonly note?: Note;
  /** What a waiver of it would stop refusing. */
  readonly denials?: readonly string[];
  /** As its row says. */
  readonly ifWaived?: string;
  /** Set when the finding is worth an Event. */
  readonly problem?: Pick<Problem, 'reason' | 'subject' | 'fix'>;
}

export interface Reading {
  readonly values: Readonly<Record<string, unknown>>;
  readonly findings: readonly Finding[];
}

type Given = ReadonlyMap<string, string>;

export function ignored(key: string, detail: string, reason: Reason, fix: string): Finding {
  return { key, verdict: 'differs', detail: `is ignored: ${detail}`, problem: { reason, fix } };
}

export function closing(
  key: string,
  detail: string,
  reason: Reason,
  fix: string,
  subject?: Subject,
): Finding {
  return { key, verdict: 'closed', detail, problem: { reason, ...(subject && { subject }), fix } };
}

function noteFinding(key: string, note: Note): Finding {
  const detail = `the directive ${quote(note.directive)}: ${note.detail}`;
  if (note.closes)
    return {
      ...closing(key, detail, 'UnsupportedDirective', 'Remove it.'),
      note,
      denials: note.denials,
    };
  const problem = { reason: 'SkippedDirective', fix: 'Check that it is not needed.' } as const;
  return { key, verdict: 'differs', detail: `is served without ${detail}`, problem, note };
}

function parsed(
  syntax: NonNullable<Row['syntax']>,
  text: string,
  given: Given,
): { value?: unknown; flaw: string } {
  try {
    return { value: syntax.parse(text, given), flaw: `${quote(text)} cannot be used` };
  } catch (error) {
    if (!(error instanceof Unusable)) throw error;
    return { flaw: error.message };
  }
}

function readKey(key: string, row: Row, given: Given): { value?: unknown; findings: Finding[] } {
  const only = (finding: Finding, value?: unknown): ReturnType<typeof readKey> => ({
    value,
    findings: [finding],
  });
  const { syntax, needs, fallback, ifWaived } = row;
  const text = given.get(key)?.trim() ?? '';
  const isOff = (other: string): boolean =>
    parseBool(given.get(other)?.trim() ?? 'false') === false;
  const isIdle = (needs === undefined ? row.readWith : [needs])?.every(isOff);
  const refused = row.protects && !isIdle && !(row.mayBeEmpty && text === '') ? closing : ignored;
  if (!syntax) return only(refused(key, 'it is not supported', 'UnsupportedAnnotation', row.doc));

  const { value, flaw } = parsed(syntax, text, given);
  // Charts write an empty value for a setting that is not used.
  if (value === undefined && text === '' && !row.protects && fallback === undefined)
    return only({ key, verdict: 'same', detail: '' });
  if (value === undefined) {
    const detail = fallback === undefined ? flaw : `${flaw}, so ${quote(fallback)} is used`;
    const fix = row.notes ? 'Correct or shorten the snippet.' : `Use ${syntax.expected}.`;
    const denials = row.notes && { denials: denialsInText(text) };
    const finding = {
      ...refused(key, detail, 'InvalidAnnotation', fix),
      ...denials,
      ...(ifWaived && { ifWaived }),
    };
    return only(finding, fallback === undefined ? undefined : syntax.parse(fallback));
  }
  const required = row.requires?.(value);
  if (required && !given.has(required))
    return only(
      closing(
        key,
        `it protects nothing without ${required}`,
        'InvalidAnnotation',
        `Add ${required}.`,
      ),
    );
  if (needs && !given.has(needs))
    return only(
      ignored(key, `there is no ${needs}`, 'IgnoredAnnotation', `Add ${needs}, or remove this.`),
      value,
    );
  const notes = row.notes?.(value) ?? [];
  if (notes.length > 0) return { value, findings: notes.map((note) => noteFinding(key, note)) };
  const caveat = row.caveat?.(value, text);
  const isSame = row.sameIfEqualTo !== undefined && given.get(row.sameIfEqualTo)?.trim() === text;
  const detail = caveat ?? (isSame ? undefined : row.differs) ?? '';
  const problem = { reason: 'AnnotationDiffers', fix: 'Check that this is acceptable.' } as const;
  return only(
    { key, verdict: detail ? 'differs' : 'same', detail, ...(caveat && { problem }) },
    value,
  );
}

function readEach(table: Table, given: Given, unknown: (key: string) => Finding): Reading {
  const values: Record<string, unknown> = {};
  const findings = [...given.keys()].sort().flatMap((key) => {
    const row = Object.hasOwn(table, key) && table[key];
    if (!row) return unknown(key);
    const { value, findings } = readKey(key, row, given);
    if (value !== undefined) values[key] = value;
    return findings;
  });
  return { values, findings };
}

function snippetsIn(table: Table, values: Reading['values']): [key: string, Snippet][] {
  return Object.entries(values).filter(
    (entry): entry is [string, Snippet] => table[entry[0]]?.notes !== undefined,
  );
}

/**
 * A key that cannot be read has no value, unless its row has a fallback. A directive of a snippet
 * that says what a key says is read as that key, and wins, unless it is of another `module`.
 */
export function readKeys(
  table: Table,
  given: Given,
  unknown: (key: string) => Finding,
  module: Module,
): Reading {
  const first = readEach(table, given, unknown);
  const said = snippetsIn(table, first.values).flatMap(([from, { annotations }]) =>
    annotations
      .filter((one) => (one.module ?? module) === module)
      .map(({ key, text }) => ({ from, key, text })),
  );
  if (said.length === 0) return first;
  const { values, findings } = readEach(
    table,
    new Map([...given, ...said.map(({ key, text }) => [key, text] as const)]),
    unknown,
  );
  const attributed = findings.flatMap((finding): Finding[] => {
    const from = said.findLast(({ key }) => key === finding.key)?.from;
    if (!from) return [finding];
    return finding.verdict === 'same'
      ? []
      : [{ ...finding, key: from, detail: `as ${finding.key}, ${finding.detail}` }];
  });
  return { values, findings: attributed };
}

/** What an operator lists to lift a finding, after the object's `NAMESPACE/NAME/`. */
function waiverOf({ key, note }: Finding): string {
  return note ? `${key}/${note.directive}` : key;
}

function droppedDenials({ denials }: Finding): string {
  return [...new Set(denials)].slice(0, 10).map(quote).join(', ');
}

/** What is waived is served as if it were not there. A snippet's key waives all that is left of it. */
export function withWaivers(findings: readonly Finding[], waived: readonly string[]): Finding[] {
  return findings.map((finding) => {
    const { key, verdict, detail, note, ifWaived } = finding;
    if (verdict !== 'closed' || !(waived.includes(key) || waived.includes(waiverOf(finding))))
      return finding;
    const denials = droppedDenials(finding);
    const effect = denials ? `${denials} no longer refuses anyone` : ifWaived;
    const fix = `${ifWaived ? 'Correct it, and then remove' : 'Remove it, and then'} its waiver.`;
    return {
      ...ignored(key, effect ? `${detail}; so ${effect}` : detail, 'WaivedAnnotation', fix),
      note,
    };
  });
}

/** Opens the locations of snippets in which all that is left has been waived. */
export function withWaivedLocations<V extends Reading['values']>(
  table: Table,
  values: V,
  findings: readonly Finding[],
): V {
  const waived = findings.filter(
    ({ verdict, note }) => note?.closes === 'location' && verdict !== 'closed',
  );
  if (waived.length === 0) return values;
  const opened = snippetsIn(table, values).map(([key, snippet]): [string, Snippet] => {
    const isLeft = (name: string): boolean =>
      !waived.some((one) => one.key === key && one.note?.directive === name);
    const locations = snippet.locations.map((one) => ({
      ...one,
      closedBy: one.closedBy.filter(isLeft),
    }));
    return [key, { ...snippet, locations }];
  });
  return { ...values, ...Object.fromEntries(opened) };
}

/** The keys that close whole routes, and not only a location of a snippet. */
export function closingKeys(findings: readonly Finding[]): string[] {
  return findings
    .filter(({ verdict, note }) => verdict === 'closed' && note?.closes !== 'location')
    .map(({ key }) => key);
}

/** `object` is the `NAMESPACE/NAME` that the finding is about. */
export function toProblem(finding: Finding, place: Place, object: string): Problem | undefined {
  const { verdict, detail, problem, note, ifWaived } = finding;
  if (!problem) return undefined;
  const at = placed(place, problem.subject);
  if (verdict !== 'closed') return { ...problem, severity: 'warning', ...at, message: detail };
  const denials = droppedDenials(finding);
  const effect = denials ? `, which drops ${denials}` : ifWaived ? `, after which ${ifWaived}` : '';
  const fix = `${problem.fix} To be served without it, have an operator waive ${object}/${waiverOf(finding)}${effect}.`;
  const what = note?.closes === 'location' ? 'its location' : 'the routes';
  return { ...problem, severity: 'error', ...at, ...closes(what, detail), fix };
}
