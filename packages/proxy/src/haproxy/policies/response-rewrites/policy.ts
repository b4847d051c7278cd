import type { Policies } from '@holdfast/config';
import { every, type Policy } from '../policy.ts';

export const responseRewrites: Policy<NonNullable<Policies['responseRewrites']>> = {
  name: 'response-rewrites',
  phase: 'transform',
  features: ['responseRewrites'],
  select: (entries) => every(entries, 'responseRewrites'),
  step: (rewrites) => rewrites,
  readsOriginal: () => true,
};
