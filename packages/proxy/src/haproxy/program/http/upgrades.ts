// What becomes of a request's `Upgrade` header. A server may ignore any such offer, so a request
// whose offer is dropped is still answered, in the protocol that it came in.
import { ID_LENGTH } from '../../routing/ids.ts';

/** After a switch to one of these, further requests would reach the backend past every route. */
const OFFERS_HTTP = String.raw`{ req.fhdr(upgrade) -m reg -i 'h2c|(^|[\s,])(h2|http|tls)($|[\s,/])' }`;
const OFFERS_WEBSOCKET = '{ req.hdr(upgrade) -m str -i websocket }';

/** The map's path comes from the environment, so that a pool's lines depend on nothing else. */
const PROTOCOL = String.raw`"var(txn.backend),bytes(0,${ID_LENGTH}),map_str(\"$HAPROXY_MAP_PROTOCOLS\")"`;
const TO_HTTP2 = `{ ${PROTOCOL} -m beg http2 }`;
const NAMES_HEADERS = "{ req.hdr(connection) -m reg -i '^(?!(upgrade|close|keep-alive)$)' }";

/** HAProxy passes on the client's `:scheme`, and .NET's servers refuse `https` on a connection without TLS. */
export const PLAIN_GRPC_SCHEME =
  'http-request set-uri http://%[req.fhdr(host)]%[pathq] ' +
  `if { req.fhdr(content-type) -m beg application/grpc } { ${PROTOCOL} -m str http2 }`;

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
  // A proxy in the pod would drop each header that this one names, even one that says who the client is.
  `http-request set-header connection upgrade if ${NAMES_HEADERS} { req.hdr(connection) -m str -i upgrade }`,
  `http-request del-header connection if ${NAMES_HEADERS}`,
];
