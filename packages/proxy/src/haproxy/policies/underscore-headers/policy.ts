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
      admit: [
        "acl has_odd_name req.hdr_names -m reg '[^-,a-zA-Z0-9]'",
        'acl notes_odd_name int(1),set-var(txn.odd_name) -m found',
        `${LEAVE_TO_LUA} if ${has('drop')} has_odd_name notes_odd_name { req.hdr_names -m reg '[^-,\\w]' }`,
      ],
      // Searching every name costs more than 1% of a request.
      transform: [
        `http-request del-header _ -m sub if { var(txn.odd_name) -m found } ${has('drop')}`,
      ],
    }),
  },
};
