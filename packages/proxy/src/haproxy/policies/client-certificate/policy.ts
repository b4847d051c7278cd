import type { ClientCertificate } from '@holdfast/config';
import { authorityId } from '../../routing/ids.ts';
import type { Fields } from '../../routing/documents.ts';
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

/** A script may answer, or route the request elsewhere. As in nginx, TLS is judged before that. */
export const certificateBeforeScript: typeof clientCertificate = {
  ...clientCertificate,
  features: ['clientCertificate', 'script'],
  select: (entries) =>
    every(entries, 'script').length > 0 ? clientCertificate.select(entries) : [],
  step: (setting) => ({ ...(clientCertificate.step(setting) as Fields), onlyOverTls: true }),
};
