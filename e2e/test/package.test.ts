// Needs the package registry, so it runs outside the isolated network.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inRepository, scratchDirectory, useCleanUp } from '@holdfast/envtest';
import { run } from '../src/index.ts';

useCleanUp();

const manifest = JSON.parse(readFileSync(inRepository('package.json'), 'utf8'));
let clone: string;

/** The working tree as a new clone of it would be: committed, with nothing installed or built. */
beforeAll(async () => {
  clone = scratchDirectory('clone');
  const copy = `git ls-files -z --cached --others --exclude-standard |
    tar --null --ignore-failed-read -cT - | tar -xC "$0"`;
  await run(['bash', '-c', copy, clone], { cwd: inRepository('.') });
  const git = ['git', '-C', clone, '-c', 'user.name=test', '-c', 'user.email=test@holdfast.test'];
  await run([...git, 'init', '--quiet']);
  await run([...git, 'add', '.']);
  await run([...git, 'commit', '--quiet', '--no-verify', '--message=Copy']);
});

async function expectToInstall(...what: string[]) {
  const cwd = scratchDirectory('prefix');
  await run(['npm', 'install', '--global', `--prefix=${cwd}`, '--no-audit', ...what], { cwd });
  const holdfast = join(cwd, 'bin/holdfast');
  expect(await run([holdfast, '--version'], { cwd })).toBe(`${manifest.version}\n`);
  const serve = [inRepository('scripts/isolated.sh'), 'node_modules/.bin/tsx'];
  const served = await run([...serve, 'e2e/test/serve-with.ts', holdfast], {
    cwd: inRepository('.'),
  });
  expect(served).toBe('web\n');
}

test('a git URL installs a holdfast that serves an Ingress', async () => {
  await expectToInstall('--install-links', `git+file://${clone}`);
});

test('the tarball from npm pack installs a holdfast that serves an Ingress', async () => {
  await run(['npm', 'pack'], { cwd: clone });
  const tarballs = readdirSync(clone).filter((file) => file.endsWith('.tgz'));
  expect(tarballs).toEqual([`holdfast-${manifest.version}.tgz`]);
  await expectToInstall(join(clone, tarballs[0]!));
});
