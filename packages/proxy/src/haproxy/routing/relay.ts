// The relay is a frontend on a Unix socket that hands each request to the backend that it names.
// Lua's own requests go there, and so do those clients' requests that take the detour.
import { quotable, type RoutingContext } from './context.ts';

const RELAY_HEADER = 'x-holdfast-relay';
const PASSED_ON = ['timeout', 'server'];

/** Lua puts this name in `txn.detour`. */
export const DETOUR_BACKEND = 'detour';

export function relayFrontendLines(context: RoutingContext): string[] {
  return [
    `bind 'unix@${quotable(context.relaySocket)}' mode 600`,
    'no log',
    ...['backend', ...PASSED_ON].map(
      (name, index) =>
        `http-request set-var(txn.${name},ifnotempty) req.fhdr(${RELAY_HEADER},1),field(${index + 1},/)`,
    ),
    `http-request del-header ${RELAY_HEADER}`,
    `http-response set-header ${RELAY_HEADER} answered`,
  ];
}

/** A filter costs every request of its backend, so only the few that need one come this way. */
export function detourBackendLines(context: RoutingContext): string[] {
  const variables = ['relayed', ...PASSED_ON].map((name) => `%[var(txn.${name})]`);
  return [
    'filter lua.body_meter',
    'http-error status 400',
    'http-after-response set-status 413 if { var(txn.too_large) -m found } { status 400 }',
    // The backend behind the relay keeps the time.
    'timeout server 24d',
    `http-request set-header ${RELAY_HEADER} ${variables.join('/')}`,
    // For the access log and the latency sample.
    'http-request set-var(txn.backend) var(txn.relayed)',
    `http-response del-header ${RELAY_HEADER}`,
    // Not HTTP/2, on which HAProxy 2.6 ends a body that was cut off as if it were whole.
    `server relay 'unix@${quotable(context.relaySocket)}'`,
    'option http-server-close',
  ];
}
