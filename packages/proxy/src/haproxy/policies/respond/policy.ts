import type { Policies } from '@holdfast/config';
import { last, type Policy } from '../policy.ts';

export const respond: Policy<NonNullable<Policies['respond']>> = {
  name: 'respond',
  phase: 'admit',
  features: ['respond'],
  select: (entries) => last(entries, 'respond'),
  step: (setting) => setting,
  readsOriginal: () => false,
};
