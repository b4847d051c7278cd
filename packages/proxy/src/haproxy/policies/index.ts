// The one list of policies. Within a phase, they run in the order of this list.
import { access } from './access/policy.ts';
import { affinity } from './affinity/policy.ts';
import { bodyLimit } from './body-limit/policy.ts';
import { certificateBeforeScript, clientCertificate } from './client-certificate/policy.ts';
import { limitsAfterLogin, limitsBeforeLogin } from './client-limits/policy.ts';
import { compression } from './compression/policy.ts';
import { cors } from './cors/policy.ts';
import { errorPages } from './error-pages/policy.ts';
import { externalAuth, inviteBody } from './external-auth/policy.ts';
import { hidePassword } from './hide-password/policy.ts';
import { hsts } from './hsts/policy.ts';
import { httpsRedirect } from './https-redirect/policy.ts';
import { keepPath } from './keep-path/policy.ts';
import { login } from './login/policy.ts';
import { mirrors } from './mirrors/policy.ts';
import { path } from './path/policy.ts';
import { POLICY_PHASES, type Policy } from './policy.ts';
import { ratesAfterLogin, ratesBeforeLogin } from './rate-limits/policy.ts';
import { requestHeaders } from './request-headers/policy.ts';
import { reservedHeaders } from './reserved-headers/policy.ts';
import { respond } from './respond/policy.ts';
import { responseHeaders } from './response-headers/policy.ts';
import { responseRewrites } from './response-rewrites/policy.ts';
import { script } from './script/policy.ts';
import { sessionPersistence } from './session-persistence/policy.ts';
import { timeouts } from './timeouts/policy.ts';
import { underscoreHeaders } from './underscore-headers/policy.ts';

const ALL: readonly Policy[] = [
  errorPages,
  hsts,
  keepPath,
  underscoreHeaders,
  reservedHeaders,
  inviteBody,
  certificateBeforeScript,
  script,
  timeouts,
  httpsRedirect,
  clientCertificate,
  cors,
  bodyLimit,
  limitsBeforeLogin,
  ratesBeforeLogin,
  access,
  login,
  externalAuth,
  limitsAfterLogin,
  ratesAfterLogin,
  respond,
  path,
  responseHeaders,
  responseRewrites,
  hidePassword,
  requestHeaders,
  mirrors,
  affinity,
  sessionPersistence,
  compression,
];

export const POLICIES = POLICY_PHASES.flatMap((phase) =>
  ALL.filter((policy) => policy.phase === phase),
);
