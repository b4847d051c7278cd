import type { ClientCertificate } from '@holdfast/config';
import { authorityId } from '../../routing/ids.ts';
import { regexProgram } from '../../routing/regex-checks.ts';
import { every, type Policy } from '../policy.ts';

export const clientCertificate: Policy<ClientCertificate> = {
  name: 'client-certificate',
  phase: 'admit',
  features: ['clientCertificate'],
  select: (entries) => every(entries, 'clientCertificate'),
  step: ({ authority, subject, ...rest }) => ({
    ...rest,
    authority: authorityId(authority),
    regex: subject,
    program: subject === undefined ? undefined : regexProgram(subject),
  }),
  readsOriginal: () => true,
};
