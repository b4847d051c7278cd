// What becomes of a request's `Upgrade` header. A server may ignore any such offer, so a request
// whose offer is dropped is still answered, in the protocol that it came in.
import { ID_LENGTH } from '../../routing/ids.ts';

/** After a switch to one of these, further requests would reach the backend past every route. */
const OFFERS_HTTP = String.raw`{ req.fhdr(upgrade) -m reg -i 'h2c|(^|[\s,])(h2|http|tls)($|[\s,/])' }`;
const OFFERS_WEBSOCKET = '{ req.hdr(upgrade) -m str -i websocket }';

/** The map's path comes from the environment, so that a pool's lines depend on nothing else. */
const TO_HTTP2 = String.raw`{ "var(txn.backend),bytes(0,${ID_LENGTH}),map_str(\"$HAPROXY_MAP_PROTOCOLS\")" -m str http2 }`;

/**
 * For a frontend, so that Lua's policies see the request as an ordinary one. `Connection` stays, since
 * without `Upgrade` it offers nothing.
 */
export const DROP_HTTP_OFFER = `http-request del-header upgrade if ${OFFERS_HTTP}`;

/** Holds for few requests: HAProxy has already taken `close` and `keep-alive` out of the header. */
export const HAS_CONNECTION_HEADER = '{ req.fhdr(connection) -m found }';

/** For a backend, where the route's own header changes have been made and the protocol is known. */
export const UPGRADE_LINES = [
  DROP_HTTP_OFFER,
  // HTTP/2 has no upgrades. HAProxy would turn `Connection: upgrade` into a CONNECT, or fail.
  `http-request del-header connection if !${OFFERS_WEBSOCKET} ${TO_HTTP2}`,
  `http-request del-header connection if !{ req.fhdr(upgrade) -m found } { req.hdr(connection) -m str -i upgrade }`,
  'http-request del-header http2-settings',
];
