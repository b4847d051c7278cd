import { headerNames, type ExternalAuth } from '@holdfast/config';
import { backendId } from '../../routing/ids.ts';
import { every, type Policy } from '../policy.ts';
import { pathAndQuery } from '../request-target.ts';

export const externalAuth: Policy<ExternalAuth> = {
  name: 'external-auth',
  phase: 'admit',
  features: ['externalAuth'],
  select: (entries) => every(entries, 'externalAuth'),
  step: ({ backend, target, clientHeaders, copyHeaders, ...rest }) => ({
    ...rest,
    backend: backendId(backend),
    target: pathAndQuery(target),
    names: headerNames(rest.headers),
    clientHeaders:
      clientHeaders && Object.fromEntries(headerNames(clientHeaders).map((name) => [name, true])),
    copyHeaders: copyHeaders === 'all' ? undefined : headerNames(copyHeaders),
  }),
  readsOriginal: () => true,
};
