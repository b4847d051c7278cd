// Bundles the front end of `holdfast ui`. These are files of their own, which no other command reads.
import { cp, readFile, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';

const WEB = 'packages/web';
const BUNDLED = ['preact', '@fontsource-variable/inter', '@fontsource-variable/jetbrains-mono'];

export async function buildWeb(outdir: string): Promise<void> {
  await build({
    entryPoints: [`${WEB}/src/main.tsx`],
    outdir,
    bundle: true,
    format: 'iife',
    target: 'es2023',
    minify: true,
    loader: { '.woff2': 'file' },
    assetNames: '[name]',
    logLevel: 'warning',
  });
  await cp(`${WEB}/static`, outdir, { recursive: true });
  const licences = BUNDLED.map(
    async (name) => `${name}\n\n${await readFile(`${WEB}/node_modules/${name}/LICENSE`, 'utf8')}`,
  );
  await writeFile(`${outdir}/LICENSES.txt`, (await Promise.all(licences)).join('\n\n'));
}
