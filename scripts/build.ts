// Bundles the command into dist/. Each subcommand is a chunk of its own, loaded on use, so the
// proxy agent never pays for the Kubernetes client.
import { existsSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { build, type Plugin } from 'esbuild';

/** Fastify loads these only for schemas, its own logger and `inject`, none of which we use. */
const NEVER_LOADED = [
  '@fastify/ajv-compiler',
  '@fastify/fast-json-stringify-compiler',
  'light-my-request',
  'pino',
];

/** Every start parses all that is bundled, and these two are a megabyte that nothing calls. */
const leaveOutUnused: Plugin = {
  name: 'leave-out-unused',
  setup(bundler) {
    // Zod's messages in other languages.
    bundler.onLoad({ filter: /\/zod\/v4\/locales\/index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
    // The Kubernetes client's generated models, which its kubeconfig reader imports in passing.
    bundler.onLoad({ filter: /\/client-node\/dist\/gen\/index\.js$/ }, () => ({
      contents: `export { createConfiguration } from './configuration.js';
        export { ServerConfiguration } from './servers.js';`,
    }));
  },
};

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
  minifySyntax: true,
  // One character outside ASCII makes V8 hold a whole chunk's source at two bytes a character.
  legalComments: 'linked',
  external: NEVER_LOADED,
  // node-fetch prefers Node's own URL class, but imports this one too.
  alias: { 'whatwg-url': 'node:url' },
  plugins: [leaveOutUnused],
  // Bundled CommonJS dependencies still call require() for Node's own modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  logLevel: 'warning',
});
if (existsSync('packages/proxy/src/haproxy/lua'))
  await cp('packages/proxy/src/haproxy/lua', 'dist/lua', { recursive: true });
