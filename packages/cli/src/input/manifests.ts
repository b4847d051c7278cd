import type { Manifest, Manifests } from '@holdfast/model';
import type { Finding, Position } from '@holdfast/model/finding';
import type { Problem } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import { admit } from './admission.ts';
import { isMapping, type Fields } from './conform.ts';
import { DocumentReader, type Document } from './documents.ts';
import { readTexts } from './files.ts';
import { describePosition, UnreadableInput } from './unreadable.ts';

/** The objects of a document, each with the field at which it stands. */
function* objectsIn(value: unknown, at: string): Generator<readonly [Fields, string], void, void> {
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* objectsIn(item, `${at}[${index}]`);
  } else if (isMapping(value)) {
    const { apiVersion, kind, items } = value;
    if (typeof kind !== 'string' || !kind.endsWith('List') || !('items' in value)) {
      yield [value, at];
      return;
    }
    // The items of the API server's own lists name no type.
    const type = kind === 'List' ? {} : { apiVersion, kind: kind.slice(0, -'List'.length) };
    for (const [item, itemAt] of objectsIn(items, `${at}.items`))
      yield [{ ...type, ...item }, itemAt];
  }
}

class Collector implements Manifests {
  readonly byRef = new Map<string, Manifest>();
  readonly findings: Finding[] = [];
  objectsOfAnyKind = 0;

  constructor(private readonly namespace: string) {}

  add(document: Document): void {
    let { repeatedKey } = document;
    for (const [written, at] of objectsIn(document.value, '')) {
      const locate = (field: string): Position => document.locate(`${at}.${field}`);
      if (typeof written.kind === 'string') this.objectsOfAnyKind++;
      // Other YAML, such as a chart's values, may lie among manifests.
      else if ('metadata' in written && ('apiVersion' in written || 'spec' in written))
        throw new UnreadableInput(locate(''), 'this object has no kind');
      const admission = admit(written, this.namespace);
      if (!admission) continue;
      const { ref, object, problems } = admission;
      const report = (problem: Problem, position = locate(problem.field)): void =>
        void this.findings.push({ ...position, object: ref, ...problem });

      for (const problem of problems) report(problem);
      if (repeatedKey) {
        const message = 'a key is written twice, and only the later counts';
        const fix = 'Remove one, or put --- between two objects.';
        report(
          { severity: 'warning', reason: 'RepeatedKey', field: '', message, fix },
          repeatedKey,
        );
        repeatedKey = undefined;
      }
      const earlier = object && this.byRef.get(describeRef(ref));
      if (earlier) {
        const message = `it replaces the object of the same name at ${describePosition(earlier.locate(''))}`;
        const fix = 'Rename or remove one.';
        report({
          severity: 'warning',
          reason: 'RepeatedObject',
          field: 'metadata.name',
          message,
          fix,
        });
      }
      this.byRef.set(describeRef(ref), { ref, object, locate });
    }
  }
}

/** The one place where files become objects. `namespace` is for those that name none. */
export async function readManifests(
  paths: readonly string[],
  namespace: string,
  signal: AbortSignal,
): Promise<Manifests> {
  const reader = new DocumentReader();
  const collector = new Collector(namespace);
  for await (const input of readTexts(paths, signal))
    for (const document of reader.read(input)) collector.add(document);
  // Or a `helm template` that failed would pass the check that it is piped into.
  if (collector.objectsOfAnyKind === 0)
    throw new UnreadableInput(
      paths.join(', ').replace(/^-$/, 'stdin'),
      'there is no Kubernetes object in the input',
    );
  return collector;
}
