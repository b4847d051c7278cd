export const EXPECTS_CONTINUE = '{ req.fhdr(expect) -m found }';

/**
 * For a backend, so that only an admitted request is told to go on. The action sends 100 Continue
 * and removes `Expect`, as nginx does. Passing it on instead has HAProxy 2.6 and 3.0 cut off some
 * responses to clients that send their body without waiting.
 */
export const SEND_CONTINUE = `http-request wait-for-body time 1 at-least 1 if ${EXPECTS_CONTINUE}`;
