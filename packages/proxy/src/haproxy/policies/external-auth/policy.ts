import { headerNames, type ExternalAuth } from '@holdfast/config';
import { backendId } from '../../routing/ids.ts';
import { every, type Policy } from '../policy.ts';
import { pathAndQuery } from '../request-target.ts';

const BODY_WAIT_MS = 5_000;
const IF_INVITED = 'if { var(txn.invites_body) -m found }';

/**
 * Has a client that sent `Expect: 100-continue` go on. Steps can pause only in the order of their
 * rules, so this comes before any rate limit's pause.
 */
export const inviteBody: Policy<number> = {
  name: 'external-auth',
  phase: 'sanitise',
  features: ['externalAuth'],
  select(entries) {
    const limits = every(entries, 'externalAuth').flatMap(({ maxBodyBytes }) => maxBodyBytes ?? []);
    return limits.length > 0 ? [Math.min(...limits)] : [];
  },
  step: (invites) => ({ invites }),
  readsOriginal: () => false,
  support: {
    constants: { BODY_WAIT_MS },
    resume: [
      `http-request wait-for-body time ${BODY_WAIT_MS} at-least 1 ${IF_INVITED}`,
      `http-request lua.resume ${IF_INVITED}`,
    ],
  },
};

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
