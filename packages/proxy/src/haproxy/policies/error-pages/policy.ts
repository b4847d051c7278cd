import type { Policies } from '@holdfast/config';
import { backendId } from '../../routing/ids.ts';
import { last, type Policy } from '../policy.ts';

export const errorPages: Policy<NonNullable<Policies['errorPages']>> = {
  name: 'error-pages',
  phase: 'respond',
  features: ['errorPages'],
  select: (entries) => last(entries, 'errorPages'),
  step: ({ statuses, backend, ...rest }) => ({
    statuses: Object.fromEntries(statuses.map((status) => [status, true])),
    backend: backendId(backend),
    ...rest,
  }),
  readsOriginal: () => true,
};
