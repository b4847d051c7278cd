import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** A script that runs by itself. It is beside the bundle once built, and TypeScript in tests. */
export function findScript(
  directory: string,
  name: string,
): { readonly path: string; readonly built: boolean } {
  const built = existsSync(join(directory, `${name}.js`));
  return { path: join(directory, `${name}.${built ? 'js' : 'ts'}`), built };
}
