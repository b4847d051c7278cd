// Reads keys by their rows, and says of each what becomes of it.
import type { Problem } from '../../contract.ts';
import { quote } from '../../core/index.ts';
import { Unusable } from './syntax.ts';
import type { Row, Table } from './table/row.ts';

/** Compared with ingress-nginx, a route behaves the same, differs, or answers 503. */
export type Verdict = 'same' | 'differs' | 'closed';

export interface Finding {
  readonly key: string;
  readonly verdict: Verdict;
  /** A clause. Empty when there is nothing to say. */
  readonly detail: string;
  /** Set when the finding is worth an Event. */
  readonly problem?: Pick<Problem, 'reason' | 'fix'>;
}

export interface Reading {
  readonly values: Readonly<Record<string, unknown>>;
  readonly findings: readonly Finding[];
}

type Given = ReadonlyMap<string, string>;

export function ignored(key: string, detail: string, reason: string, fix: string): Finding {
  return { key, verdict: 'differs', detail: `is ignored: ${detail}`, problem: { reason, fix } };
}

export function closing(key: string, detail: string, reason: string, fix: string): Finding {
  return { key, verdict: 'closed', detail, problem: { reason, fix } };
}

function readKey(key: string, row: Row, given: Given): { value?: unknown; finding: Finding } {
  const refused = row.protects ? closing : ignored;
  if (!row.syntax) {
    return { finding: refused(key, 'it is not supported', 'UnsupportedAnnotation', row.doc) };
  }
  const text = given.get(key)?.trim() ?? '';
  let value: unknown;
  let flaw = `${quote(text)} cannot be used`;
  try {
    value = row.syntax.parse(text);
  } catch (error) {
    if (!(error instanceof Unusable)) throw error;
    flaw = error.message;
  }
  if (value === undefined) {
    return { finding: refused(key, flaw, 'InvalidAnnotation', `Use ${row.syntax.expected}.`) };
  }
  const required = row.requires?.(value);
  if (required && !given.has(required)) {
    const detail = `it protects nothing without ${required}`;
    return { finding: closing(key, detail, 'InvalidAnnotation', `Add ${required}.`) };
  }
  if (row.needs && !given.has(row.needs)) {
    const fix = `Add ${row.needs}, or remove this.`;
    return { value, finding: ignored(key, `there is no ${row.needs}`, 'IgnoredAnnotation', fix) };
  }
  const caveat = row.caveat?.(value);
  const detail = caveat ?? row.differs ?? '';
  const finding: Finding = { key, verdict: detail ? 'differs' : 'same', detail };
  if (!caveat) return { value, finding };
  const fix = 'Check that this is acceptable.';
  return { value, finding: { ...finding, problem: { reason: 'AnnotationDiffers', fix } } };
}

/** A key that cannot be read has no value. Findings are sorted by key. */
export function readKeys(table: Table, given: Given, unknown: (key: string) => Finding): Reading {
  const values: Record<string, unknown> = {};
  const findings = [...given.keys()].sort().map((key) => {
    const row = Object.hasOwn(table, key) && table[key];
    if (!row) return unknown(key);
    const { value, finding } = readKey(key, row, given);
    if (value !== undefined) values[key] = value;
    return finding;
  });
  return { values, findings };
}

/** A waived key is served as if it were not there. */
export function withWaivers(findings: readonly Finding[], waived: readonly string[]): Finding[] {
  return findings.map((finding) =>
    finding.verdict === 'closed' && waived.includes(finding.key)
      ? ignored(finding.key, finding.detail, 'WaivedAnnotation', 'Remove it, and then its waiver.')
      : finding,
  );
}

/** `waiver` is what an operator would have to list to lift it. */
export function toProblem(finding: Finding, field: string, waiver: string): Problem | undefined {
  const { verdict, detail, problem } = finding;
  if (!problem) return undefined;
  if (verdict !== 'closed') return { ...problem, severity: 'warning', field, message: detail };
  const fix = `${problem.fix} To be served without it, have an operator waive ${waiver}.`;
  return { ...problem, severity: 'error', field, message: `closes the routes: ${detail}`, fix };
}
