import type { Policies } from '@holdfast/config';
import { last, type Policy } from '../policy.ts';

/** It is of the `admit` phase so that a preflight is answered before any password is asked for. */
export const cors: Policy<NonNullable<Policies['cors']>> = {
  name: 'cors',
  phase: 'admit',
  features: ['cors'],
  select: (entries) => last(entries, 'cors'),
  step: (setting) => setting,
  readsOriginal: () => false,
};
