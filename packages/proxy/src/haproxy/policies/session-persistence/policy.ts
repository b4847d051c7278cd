import type { SessionPersistence } from '@holdfast/config';
import { last, type Policy } from '../policy.ts';

export const sessionPersistence: Policy<SessionPersistence> = {
  name: 'session-persistence',
  phase: 'choose',
  features: ['sessionPersistence'],
  select: (entries) => last(entries, 'sessionPersistence'),
  step: (setting) => setting,
  readsOriginal: () => true,
};
