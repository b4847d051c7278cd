// Bundles the command into dist/. A module runs only when a subcommand imports it, so the proxy
// agent never pays for the Kubernetes client.
import { spawnSync } from 'node:child_process';
import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { build, type Plugin } from 'esbuild';
import { buildWeb } from './build-web.ts';

/** Fastify loads these only for schemas, its own logger and `inject`, none of which we use. */
const NEVER_LOADED = [
  '@fastify/ajv-compiler',
  '@fastify/fast-json-stringify-compiler',
  'light-my-request',
  'pino',
];

/** Every process holds all that is bundled, and these two are a megabyte that nothing calls. */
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
    'packages/cli/src/main.ts',
    'packages/proxy/src/haproxy/helper/helper-main.ts',
    'packages/proxy/src/haproxy/passwords/password-hasher.ts',
    'packages/proxy/src/udp/udp-relay.ts',
  ],
  entryNames: '[name]',
  outdir: 'dist',
  bundle: true,
  // Only a script can be started from V8's code cache.
  format: 'cjs',
  supported: { 'dynamic-import': false },
  define: { 'import.meta.dirname': '__dirname' },
  platform: 'node',
  target: 'node20.19',
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: 'linked',
  external: NEVER_LOADED,
  // node-fetch prefers Node's own URL class, but imports this one too.
  alias: { 'whatwg-url': 'node:url' },
  plugins: [leaveOutUnused],
  logLevel: 'warning',
});

// One character outside ASCII makes V8 hold the whole source at two bytes a character, and esbuild
// leaves those in regexes as they are.
const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
const bundle = await readFile('dist/main.js', 'utf8');
await writeFile('dist/main.js', bundle.replace(/[\u0080-\uffff]/g, escape));
await writeFile('dist/package.json', '{ "type": "commonjs" }\n');
for (const folder of ['lua', 'policies']) {
  await cp(`packages/proxy/src/haproxy/${folder}`, `dist/haproxy/${folder}`, {
    recursive: true,
    filter: (path) => !path.endsWith('.ts'),
  });
}

await buildWeb('dist/web');

/** Each loads all that its subcommand needs, and then fails on a path that cannot exist. */
const REHEARSALS = [
  ['manager', '--kubeconfig', '/dev/null/rehearsal'],
  ['proxy', '--state-dir', '/dev/null/rehearsal', '--admin', 'unix:/dev/null/admin'],
];

for (const args of REHEARSALS) {
  const { stderr } = spawnSync(process.execPath, ['dist/holdfast.js', ...args], {
    env: { HOLDFAST_SAVE_CODE_CACHE: '1' },
    encoding: 'utf8',
  });
  if (!stderr.includes('/dev/null/rehearsal'))
    throw new Error(`The rehearsal of holdfast ${args.join(' ')} ended too soon: ${stderr}`);
}
