import {
  about,
  aboutMissing,
  quote,
  refuse,
  type Resolved,
  type SecretRef,
} from '../../core/index.ts';
import { objectKey } from '../../translation/index.ts';
import { headerEdit, type HeaderEdit } from './header-edits.ts';
import { Unusable } from './syntax.ts';
import { readText } from './variables.ts';

const MAX_HEADERS = 32;

/** A ConfigMap that has a key for each header. `literal` takes `$` as text. */
export function readHeaderMap(
  ref: SecretRef,
  configMap: { readonly data: Readonly<Record<string, string>> } | undefined,
  { action, literal = false }: { action: HeaderEdit['action']; literal?: boolean },
): Resolved<HeaderEdit[], 'ConfigMapNotFound' | 'InvalidAnnotation'> {
  const named = `ConfigMap ${quote(objectKey(ref))}`;
  if (!configMap) {
    return refuse(
      'ConfigMapNotFound',
      `${named} does not exist`,
      'Create it, or correct the name.',
      aboutMissing('ConfigMap', ref),
    );
  }
  const entries = Object.entries(configMap.data).sort(([a], [b]) => (a < b ? -1 : 1));
  try {
    if (entries.length > MAX_HEADERS) throw new Unusable(`it has more than ${MAX_HEADERS} headers`);
    const value = entries.map(([name, written]) => {
      const text = written.trim();
      const parts = readText(literal ? text.replaceAll('$', '') : text);
      return headerEdit(action, name, literal && text ? [text] : parts);
    });
    return { value };
  } catch (error) {
    if (!(error instanceof Unusable)) throw error;
    const fix = 'Give each header a name and one line of text.';
    return refuse('InvalidAnnotation', `${named}: ${error.message}`, fix, about('ConfigMap', ref));
  }
}
