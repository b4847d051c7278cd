// `make generate`
import { writeFile } from 'node:fs/promises';
import { chartFiles } from './chart-files.ts';

for (const [path, text] of chartFiles())
  await writeFile(new URL(`../../../charts/holdfast/${path}`, import.meta.url), text);
