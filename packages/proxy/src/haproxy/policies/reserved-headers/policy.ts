import { headerNames } from '@holdfast/config';
import { every, type Policy } from '../policy.ts';

export const reservedHeaders: Policy<string[]> = {
  name: 'reserved-headers',
  phase: 'sanitise',
  features: ['reservedHeaders'],
  select: (entries) => every(entries, 'reservedHeaders'),
  step: (names) => ({ names: headerNames(names) }),
  readsOriginal: () => true,
};
