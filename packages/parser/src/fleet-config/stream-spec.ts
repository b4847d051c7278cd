// The part of the FleetConfig's schema that leads ports of an Ingress fleet to Services.
import { portNumber } from '@holdfast/config';
import { z } from 'zod';
import { cel, keyedBy } from '../custom-resource.ts';
import { namespaceName, objectName } from '../spec-fields.ts';

/** For each protocol, in a FleetConfig or in one of ingress-nginx's ConfigMaps. */
export const MAX_STREAMS = 256;

/** What an Ingress fleet's proxies use these TCP ports for. */
export const OWN_TCP_PORTS: ReadonlyMap<number, string> = new Map([
  [80, 'HTTP'],
  [443, 'HTTPS'],
  [9901, 'the admin API'],
  [9902, 'health checks and metrics'],
]);

const NOT_A_PORT = "must be a port's number or its name; write a number without quotes";

const servicePort = z
  .union([z.string(), z.int()])
  .refine(
    (port) =>
      typeof port === 'number'
        ? portNumber.validate(port)
        : namespaceName.validate(port) && /\D/.test(port),
    NOT_A_PORT,
  )
  .meta({ maxLength: 63, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$' })
  .meta(
    cel({
      rule: "type(self) == int ? self >= 1 && self <= 65535 : self.matches('[^0-9]')",
      message: NOT_A_PORT,
    }),
  );

const service = z.strictObject({
  namespace: namespaceName,
  name: objectName.max(63),
  port: servicePort.describe("The number or the name of one of the Service's ports."),
});

const ownPorts = [...OWN_TCP_PORTS.keys()].join(', ');

// Only the API server refuses a port that is repeated or is the proxy's own. If one reaches the
// parser all the same, that entry alone is left out.
const tcpService = z.strictObject({
  port: portNumber.meta(
    cel({ rule: `!(self in [${ownPorts}])`, message: `the proxies use ${ownPorts} themselves` }),
  ),
  service,
  acceptProxyProtocol: z
    .boolean()
    .optional()
    .describe("Whether clients send a PROXY header. The fleet's proxyProtocol by default."),
  sendProxyProtocol: z
    .boolean()
    .optional()
    .describe('Begin each connection to the Service with a PROXY header of version 1.'),
});

const udpService = z.strictObject({ port: portNumber, service });

export const STREAM_FIELDS = {
  tcpServices: z
    .array(tcpService)
    .max(MAX_STREAMS)
    .meta(keyedBy('port'))
    .describe("Privileged. TCP ports of an IngressClass's fleet, each led to a Service."),
  udpServices: z
    .array(udpService)
    .max(MAX_STREAMS)
    .meta(keyedBy('port'))
    .describe("Privileged. UDP ports of an IngressClass's fleet, each led to a Service."),
};

/** The two lists, with the FleetConfig that they are from. */
export const streamLists = z.strictObject({
  namespace: namespaceName,
  name: objectName,
  ...STREAM_FIELDS,
});
export type StreamLists = z.output<typeof streamLists>;
