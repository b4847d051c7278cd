// Drops the headers that nginx does: those with any punctuation but `-` in their names.
import { last, LEAVE_TO_LUA, type Policy } from '../policy.ts';

export const underscoreHeaders: Policy<true, 'drop'> = {
  name: 'underscore-headers',
  phase: 'sanitise',
  features: ['dropUnderscoreHeaders'],
  select: (entries) => last(entries, 'dropUnderscoreHeaders'),
  step: () => ({}),
  readsOriginal: () => true,
  native: {
    fields: ['drop'],
    compile: () => ({ fields: { drop: '' } }),
    rules: ({ has }) => ({
      group: 'adopted',
      admit: [`${LEAVE_TO_LUA} if ${has('drop')} { req.hdr_names -m reg '[^-,\\w]' }`],
      transform: [`http-request del-header _ -m sub if ${has('drop')}`],
    }),
  },
};
