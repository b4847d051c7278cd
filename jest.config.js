export default {
  testMatch: ['<rootDir>/{packages/*,envtest,e2e}/test/**/*.test.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2023' } }] },
  modulePathIgnorePatterns: ['<rootDir>/.tools', '<rootDir>/dist'],
  // Tests wait on conditions; this only bounds one that will never hold.
  testTimeout: 180_000,
};
