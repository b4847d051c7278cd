import { every, type Policy } from '../policy.ts';

/** A password may open other routes too, so it goes no further than the checks. */
export const hidePassword: Policy<true, never> = {
  name: 'hide-password',
  phase: 'transform',
  features: ['access', 'externalAuth'],
  select(entries) {
    const checks = every(entries, 'access');
    // Such a header is the auth server's, even if it equals the client's.
    const isCopied = [
      ...checks.map(({ forwardAuth }) => forwardAuth),
      ...every(entries, 'externalAuth'),
    ]
      .flatMap((asked) => asked?.copyHeaders ?? [])
      .some((name) => name.toLowerCase() === 'authorization');
    return checks.some(({ basicAuth }) => basicAuth) && !isCopied ? [true] : [];
  },
  step: () => ({}),
  readsOriginal: () => true,
};
