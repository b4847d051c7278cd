import { last, type Policy } from '../policy.ts';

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
      transform: [`http-request del-header _ -m sub if ${has('drop')}`],
    }),
  },
};
