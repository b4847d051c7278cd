import type { Policies } from '@holdfast/config';
import { backendId } from '../../routing/ids.ts';
import { last, type Policy } from '../policy.ts';

export const mirrors: Policy<NonNullable<Policies['mirrors']>> = {
  name: 'mirrors',
  phase: 'choose',
  features: ['mirrors'],
  select: (entries) => last(entries, 'mirrors'),
  step: (list) => ({
    mirrors: list.map(({ backend, fraction }) => ({ backend: backendId(backend), fraction })),
  }),
  readsOriginal: () => false,
};
