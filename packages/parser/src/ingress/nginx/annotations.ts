// An Ingress's annotations, read once when it is stored.
import type { RawObject } from '../../contract.ts';
import { compact } from '../../translation/index.ts';
import { closing, ignored, readKeys, type Finding } from './findings.ts';
import { bool } from './syntax.ts';
import { ANNOTATIONS, PREFIX, type Values } from './table/index.ts';
import { CANARY } from './table/routing.ts';

export interface Annotations {
  readonly values: Values;
  readonly findings: readonly Finding[];
}

/** They judge requests, which a stream that is passed through never shows. */
const REQUEST_CHECKS = [
  'allowlist-source-range',
  'whitelist-source-range',
  'denylist-source-range',
  'auth-type',
  'auth-url',
  'auth-tls-secret',
  'limit-rps',
  'limit-rpm',
  'limit-connections',
];

export function annotationField(key: string): string {
  return `metadata.annotations[${PREFIX}${key}]`;
}

function unknown(key: string): Finding {
  const fix = 'Correct its name, or remove it.';
  return ignored(key, 'ingress-nginx does not read it either', 'UnknownAnnotation', fix);
}

function inherited(key: string): Finding {
  return { key, verdict: 'same', detail: "a canary has the main Ingress's instead" };
}

function underPassthrough(finding: Finding): Finding {
  if (finding.verdict === 'closed' || !REQUEST_CHECKS.includes(finding.key)) return finding;
  const detail = 'it cannot be applied to TLS that is passed through';
  return closing(finding.key, detail, 'InvalidAnnotation', 'Remove it or ssl-passthrough.');
}

/** Undefined for an Ingress that has none. It has a finding for every key. */
export function readAnnotations({ annotations }: RawObject['metadata']): Annotations | undefined {
  const given = new Map<string, string>();
  for (const name in annotations) {
    // A file may hold a number or a boolean, which the API server would refuse.
    if (name.startsWith(PREFIX)) given.set(name.slice(PREFIX.length), String(annotations[name]));
  }
  if (given.size === 0) return undefined;

  const isCanary = bool.parse(given.get('canary')?.trim() ?? '');
  const table = isCanary ? CANARY : ANNOTATIONS;
  const reading = readKeys(table, given, (key) =>
    Object.hasOwn(ANNOTATIONS, key) ? inherited(key) : unknown(key),
  );
  const values: Values = reading.values;
  const { findings } = reading;
  return {
    values,
    findings: values['ssl-passthrough'] ? findings.map(underPassthrough) : findings,
  };
}

/** What is stored: only the findings that are worth an Event. */
export function storedAnnotations(metadata: RawObject['metadata']): Annotations | undefined {
  const all = readAnnotations(metadata);
  return all && { ...all, findings: compact(all.findings.filter(({ problem }) => problem)) };
}
