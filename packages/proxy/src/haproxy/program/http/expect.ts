import { NO_LIMIT_MS } from './timeouts.ts';

export const EXPECTS_CONTINUE = '{ req.fhdr(expect) -m found }';

/**
 * For a backend, so that only an admitted request is told to go on. The action sends 100 Continue
 * and removes `Expect`, as nginx does. Passing it on instead has HAProxy 2.6 and 3.0 cut off some
 * responses to clients that send their body without waiting. The client's own timeout bounds the
 * wait for the body's first byte.
 */
export const SEND_CONTINUE = `http-request wait-for-body time ${NO_LIMIT_MS} at-least 1 if ${EXPECTS_CONTINUE}`;
