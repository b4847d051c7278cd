export default {
  roots: ['packages', 'envtest', 'e2e', 'bench'],
  testMatch: ['**/test/**/*.test.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2023' } }] },
  // Tests wait on conditions; this only bounds one that will never hold.
  testTimeout: 180_000,
};
