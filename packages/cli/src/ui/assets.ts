import { readdir, readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';

const TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

export interface Content {
  readonly type: string;
  readonly body: Buffer | string;
}

/**
 * The built front end, by URL path. It lies beside the bundle, and is read once, so that no path
 * from a request ever reaches the file system.
 */
export async function loadAssets(): Promise<ReadonlyMap<string, Content>> {
  const folder = join(import.meta.dirname, 'web');
  const assets = new Map<string, Content>();
  for (const name of await readdir(folder)) {
    const type = TYPES[extname(name)];
    if (type) assets.set(`/${name}`, { type, body: await readFile(join(folder, name)) });
  }
  return assets;
}
