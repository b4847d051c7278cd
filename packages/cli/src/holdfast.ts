#!/usr/bin/env node
// Starts the bundle of main.ts from the bytecode that the build saved for the subcommand, which
// shortens every start. V8 ignores what another version of it has saved, and compiles as usual.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';

type Bundle = (require: NodeJS.Require, dirname: string) => void;

function load(dist: string, subcommand: string): void {
  const filename = join(dist, 'main.js');
  const cache = join(dist, `${subcommand}.bytecode`);
  const source = `(function (require, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(source, { filename, cachedData });
  if (process.env.HOLDFAST_SAVE_CODE_CACHE)
    process.on('exit', () => writeFileSync(cache, script.createCachedData()));
  (script.runInThisContext() as Bundle)(createRequire(filename), dist);
}

load(import.meta.dirname, process.argv[2] ?? '');
