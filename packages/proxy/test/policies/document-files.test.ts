import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDirectory, useCleanUp } from '@holdfast/envtest';
import { DocumentFiles } from '../../src/haproxy/logins/document-files.ts';

useCleanUp();

function makeOld(directory: string) {
  for (const file of readdirSync(directory)) utimesSync(join(directory, file), 1, 1);
}

test('a document comes back for an hour after its last use, however old it is', () => {
  const directory = scratchDirectory('issuers');
  const files = new DocumentFiles(directory);
  writeFileSync(files.take('keys'), '{}');
  makeOld(directory);
  files.keepOnly(new Set());
  expect(existsSync(files.take('keys'))).toBe(true);

  files.keepOnly(new Set());
  makeOld(directory);
  expect(existsSync(files.take('keys'))).toBe(false);
  files.keepOnly(new Set());
  expect(readdirSync(directory)).toEqual([]);
});

test('at most 64 unused documents are kept, beside those in use', () => {
  const directory = scratchDirectory('issuers');
  const files = new DocumentFiles(directory);
  for (let index = 0; index < 80; index++) writeFileSync(files.take(`keys${index}`), '{}');
  files.keepOnly(new Set(['keys0']));
  expect(readdirSync(directory)).toHaveLength(65);
  expect(readdirSync(directory)).toContain('keys0');
});

test('a copy that was set aside does not replace a newer one, which may lack a withdrawn key', () => {
  const files = new DocumentFiles(scratchDirectory('issuers'));
  const path = files.take('keys');
  writeFileSync(path, 'old');
  files.keepOnly(new Set());
  writeFileSync(path, 'new');
  expect(readFileSync(files.take('keys'), 'utf8')).toBe('new');
});
