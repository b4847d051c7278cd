import { comparablePath, type PathChange } from '@holdfast/config';

/** As lua/paths.lua takes it. With no `prefix`, `value` replaces the whole path. */
export type PlainChange = Readonly<{ value: string; prefix?: string }>;

/** Escapes whatever would end the path or the request line. */
function asPath(text: string): string {
  const escaped = text.replace(/[^\x21-\x7e]+|[?#]/g, (run) =>
    Buffer.from(run).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
  return escaped.startsWith('/') ? escaped : `/${escaped}`;
}

export function plainChange(change: PathChange): PlainChange {
  const value = asPath(change.value);
  if (change.type === 'full') return { value };
  return { value, prefix: comparablePath(asPath(change.prefix)).replace(/\/+$/, '') };
}
