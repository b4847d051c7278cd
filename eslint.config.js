import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** The workspace packages that each package's source may import. */
const MAY_IMPORT = {
  config: [],
  parser: ['config'],
  model: ['config', 'parser'],
  kube: [],
  telemetry: [],
  manager: ['config', 'parser', 'kube', 'telemetry'],
  proxy: ['config', 'telemetry'],
  cli: ['config', 'parser', 'model', 'kube', 'telemetry', 'manager', 'proxy', 'web'],
};
const PURE = ['config', 'parser', 'model'];

function importPatterns(name) {
  const allowed = MAY_IMPORT[name];
  const patterns = [
    {
      group: ['@holdfast/*', ...allowed.map((other) => `!@holdfast/${other}`)],
      message: `${name} may import ${allowed.join(', ') || 'no other package'}.`,
    },
    { regex: '^(\\.\\./)+[^./]+/src/', message: 'Import another package by its name.' },
  ];
  if (PURE.includes(name)) {
    const message = `${name} does no I/O.`;
    patterns.push({ regex: '^node:(?!(crypto|net|tls|util)$)', message });
  }
  if (name !== 'kube') {
    patterns.push({
      group: ['@kubernetes/client-node'],
      allowTypeImports: true,
      message: 'Only kube talks to the API server.',
    });
  }
  return patterns;
}

const boundaries = Object.keys(MAY_IMPORT).map((name) => ({
  files: [`packages/${name}/src/**`],
  rules: { 'no-restricted-imports': ['error', { patterns: importPatterns(name) }] },
}));

const typesOnlyInBrowser = {
  files: ['packages/web/src/**'],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            group: ['@holdfast/*', 'node:*'],
            allowTypeImports: true,
            message: 'web runs in a browser, and takes only types from the other packages.',
          },
        ],
      },
    ],
  },
};

const NO_IO = 'wanted/ does no I/O; have the data plane pass the result in.';
const pureWanted = {
  files: ['packages/proxy/src/haproxy/wanted/**'],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        paths: [
          {
            name: 'node:net',
            allowImportNames: ['isIP', 'isIPv4', 'SocketAddress'],
            message: NO_IO,
          },
        ],
        patterns: [
          ...importPatterns('proxy'),
          { regex: '^node:(?!(crypto|net|util)$)|^@holdfast/telemetry$', message: NO_IO },
          { regex: '^\\.\\./(?!names\\.ts$|(policies|program|routing)/)', message: NO_IO },
        ],
      },
    ],
    'no-restricted-globals': [
      'error',
      ...['fetch', 'process', 'setInterval', 'setTimeout'].map((name) => ({
        name,
        message: NO_IO,
      })),
    ],
  },
};

export default defineConfig(
  globalIgnores(['dist', '.tools', '**/generated']),
  js.configs.recommended,
  {
    files: ['**/*.{ts,tsx}'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      // client-node declares plain API objects as classes.
      '@typescript-eslint/no-unsafe-class-instance-assignment': 'off',
      '@typescript-eslint/no-unused-vars': [
        'error',
        { ignoreRestSiblings: true, ignoreUsingDeclarations: true },
      ],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  ...boundaries,
  typesOnlyInBrowser,
  pureWanted,
  {
    files: ['packages/*/src/**'],
    ignores: [
      'packages/cli/src/main.ts',
      'packages/proxy/src/haproxy/helper/helper-main.ts',
      'packages/proxy/src/udp/udp-relay.ts',
    ],
    rules: {
      'no-restricted-properties': [
        'error',
        { object: 'process', property: 'exit', message: 'Only the entry point exits.' },
      ],
    },
  },
  {
    // Tests carry no annotations, so the rules that demand known types do not apply to them.
    files: ['**/test/**/*.ts'],
    rules: Object.fromEntries(
      [
        'explicit-function-return-type',
        'no-non-null-assertion',
        'no-unsafe-argument',
        'no-unsafe-assignment',
        'no-unsafe-call',
        'no-unsafe-member-access',
        'no-unsafe-return',
        'restrict-template-expressions',
      ].map((rule) => [`@typescript-eslint/${rule}`, 'off']),
    ),
  },
);
