import { last, type Policy } from '../policy.ts';

export const keepPath: Policy<boolean, never> = {
  name: 'keep-path',
  phase: 'sanitise',
  features: ['keepPath'],
  select: (entries) => last(entries, 'keepPath'),
  step: (keeps) => ({ keeps }),
  readsOriginal: () => false,
  // Native rules take only paths that normalising would not change.
  native: { fields: [], compile: () => ({ fields: {} }), rules: () => [] },
};
