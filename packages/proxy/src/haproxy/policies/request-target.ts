import type { Template } from '@holdfast/config';

/** Splits at the first `?` of the plain text, so that no value of a request can move the split. */
export function pathAndQuery(target: Template): { path: Template; query?: Template } {
  const index = target.findIndex((part) => typeof part === 'string' && part.includes('?'));
  const text = target[index];
  if (typeof text !== 'string') return { path: target };
  const mark = text.indexOf('?');
  return {
    path: [...target.slice(0, index), text.slice(0, mark)],
    query: [text.slice(mark + 1), ...target.slice(index + 1)],
  };
}
