// Bundles the command into dist/. Each subcommand is a chunk of its own, loaded on use, so the
// proxy agent never pays for the Kubernetes client.
import { existsSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { build } from 'esbuild';

await rm('dist', { recursive: true, force: true });
await build({
  entryPoints: [
    'packages/cli/src/holdfast.ts',
    'packages/proxy/src/haproxy/passwords/password-hasher.ts',
  ],
  entryNames: '[name]',
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  minifyWhitespace: true,
  // Bundled CommonJS dependencies still call require() for Node's own modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  logLevel: 'warning',
});
if (existsSync('packages/proxy/src/haproxy/lua'))
  await cp('packages/proxy/src/haproxy/lua', 'dist/lua', { recursive: true });
