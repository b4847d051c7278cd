export default {
  roots: ['packages', 'envtest', 'e2e', 'bench'],
  testMatch: ['**/test/**/*.test.ts'],
  testEnvironment: './scripts/test-environment.js',
  // A worker keeps the modules of every file that it has run, and its collections slow down.
  workerIdleMemoryLimit: '1GB',
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2023' } }] },
  // Tests wait on conditions; this only bounds one that will never hold.
  testTimeout: 180_000,
};
