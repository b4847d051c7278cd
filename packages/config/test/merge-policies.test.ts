import { mergePolicies } from '../src/index.ts';

const [A, B] = [['10.0.0.0/8'], ['192.168.0.0/16']];
const basicAuth = { realm: 'r', users: [] };
const header = (name, value = '1') => ({ name, value });
const prefix = { type: 'prefix', prefix: '/a', value: '/b' };

test.each([
  ['the last plain value', { hsts: 'a' }, { hsts: 'b' }, { hsts: 'b' }],
  ['the lower body limit', { maxBodyBytes: 1 }, { maxBodyBytes: 2 }, { maxBodyBytes: 1 }],
  [
    'different checks, and both deny lists',
    { access: { allow: A, deny: A } },
    { access: { basicAuth, deny: B } },
    { access: { allow: A, basicAuth, deny: [...A, ...B] } },
  ],
  [
    'checks that stay required beside a `satisfy` that has none',
    { access: { deny: A, satisfy: 'any' } },
    { access: { allow: B, basicAuth } },
    { access: { deny: A, allow: B, basicAuth } },
  ],
  [
    'an allow-list that admits nobody, beside another',
    { access: { allow: A } },
    { access: { allow: [] } },
    { access: { allow: [] } },
  ],
  [
    'header changes in turn',
    { requestHeaders: { set: [header('A'), header('b')], add: [header('c'), header('d')] } },
    { requestHeaders: { remove: ['a'], set: [header('C', '2')] } },
    { requestHeaders: { remove: ['a'], set: [header('b'), header('C', '2')], add: [header('d')] } },
  ],
  [
    'templated headers in turn',
    { templatedHeaders: { request: [header('a', ['1']), header('b', ['1'])] } },
    { templatedHeaders: { request: [header('A', ['2'])] } },
    { templatedHeaders: { request: [header('b', ['1']), header('A', ['2'])] } },
  ],
])('two policies give %s', (_, first, second, value) => {
  expect(mergePolicies([first, second])).toEqual({ value });
});

test.each([
  ['access', { allow: A }, { allow: B }],
  ['access', { allow: A, basicAuth, satisfy: 'any' }, { forwardAuth: { backend: 'sso' } }],
  ['access', { deny: Array(4096).fill(A[0]) }, { deny: B }],
  ['clientCertificate', { authority: 'a', require: 'valid' }, { authority: 'b', require: 'valid' }],
  ['clientLimits', { scope: 'a' }, { scope: 'b' }],
  ['rewrite', { path: prefix }, { path: prefix }],
  ['responseHeaders', { add: Array(64).fill(header('a')) }, { add: [header('b')] }],
])('two of %s that one cannot stand for are refused (%#)', (feature, first, second) => {
  expect(mergePolicies([{ [feature]: first }, { [feature]: second }])).toEqual({
    refusal: expect.stringContaining(feature),
  });
});

test('a limit can come before a login, but not after it', () => {
  const [limit, login] = [{ clientLimits: { scope: 'a' } }, { access: { basicAuth } }];
  expect(mergePolicies([limit, login])).toEqual({ value: { ...limit, ...login } });
  expect(mergePolicies([login, limit]).refusal).toMatch('after authentication');
});
