// The FleetConfig's schema. Run `make generate` after a change, to make its CRD again.
import {
  accessLogOptions as accessLogSettings,
  tracing as tracingSettings,
  portNumber,
  settings,
  plainHeaderName,
  TLS_VERSIONS,
  tlsSettings,
} from '@holdfast/config';
import { z } from 'zod';
import type { Problem } from '../contract.ts';
import { AGE_COLUMN, cel, customResource, keyedBy, schemaProblems } from '../custom-resource.ts';
import { duration, keyRef, namespaceName, objectName, url } from '../spec-fields.ts';
import type { Scheduling } from './deployment.ts';
import { usableCiphers } from './ciphers.ts';

const annotations = z.record(z.string(), z.string()).meta({ maxProperties: 64 });
const cidrs = settings.shape.trustedProxies.unwrap();

const quantity = z
  .union([z.string(), z.int()])
  .transform(String)
  .meta({ pattern: String.raw`^[0-9]+(\.[0-9]+)?([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$` });
const quantities = z.record(z.string(), quantity).meta({ maxProperties: 16 });

/** Passed on as it is: the API server judges it as part of the Deployment. */
const podSpecPart = z.looseObject({});

const toleration = z
  .strictObject({
    key: z.string(),
    operator: z.enum(['Equal', 'Exists']),
    value: z.string(),
    effect: z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']),
    // Kubernetes allows 64 bits, which is more than `z.int()` does.
    tolerationSeconds: z.number().meta({ type: 'integer' }),
  })
  .partial();

const spreadConstraint = z.looseObject({
  maxSkew: z.number().min(1).meta({ type: 'integer' }),
  topologyKey: z.string().min(1),
  whenUnsatisfiable: z.enum(['DoNotSchedule', 'ScheduleAnyway']),
});

const scheduling = z
  .strictObject({
    nodeSelector: z.record(z.string(), z.string().max(63)),
    affinity: z
      .strictObject({
        nodeAffinity: podSpecPart,
        podAffinity: podSpecPart,
        podAntiAffinity: podSpecPart,
      })
      .partial(),
    tolerations: z.array(toleration).max(64),
    topologySpreadConstraints: z.array(spreadConstraint).max(16),
    priorityClassName: z.string().max(253),
  })
  .partial()
  .transform((parts): Scheduling => parts);

const nodePorts = z
  .array(z.strictObject({ port: portNumber, nodePort: portNumber }))
  .max(64)
  .meta(keyedBy('port'))
  .meta(
    cel({
      rule: 'self.all(a, self.exists_one(b, a.nodePort == b.nodePort))',
      message: 'each nodePort can be used once',
    }),
  );

const service = z
  .strictObject({
    type: z.enum(['LoadBalancer', 'NodePort', 'ClusterIP']).describe('LoadBalancer by default.'),
    annotations,
    externalTrafficPolicy: z
      .enum(['Cluster', 'Local'])
      .describe("Local keeps the client's address."),
    loadBalancerClass: z.string().min(1).max(317),
    loadBalancerSourceRanges: cidrs,
    nodePorts: nodePorts.describe('Privileged. Fixed node ports, by listener port.'),
  })
  .partial()
  .meta(
    cel(
      {
        rule: "!has(self.type) || self.type != 'ClusterIP' || !(has(self.nodePorts) || has(self.externalTrafficPolicy))",
        message: 'nodePorts and externalTrafficPolicy need the type LoadBalancer or NodePort',
      },
      {
        rule: "!has(self.type) || self.type == 'LoadBalancer' || !(has(self.loadBalancerClass) || has(self.loadBalancerSourceRanges))",
        message: 'loadBalancerClass and loadBalancerSourceRanges need the type LoadBalancer',
      },
    ),
  );

const secretNamespace = namespaceName
  .optional()
  .describe("By default the FleetConfig's own. Any other is privileged.");

const defaultCertificate = z.strictObject({ name: objectName, namespace: secretNamespace });

const rateLimitStore = z.strictObject({
  url: url('redis', 'rediss', 'valkey', 'valkeys').describe(
    'Such as redis://valkey.infra.svc:6379/0. It may name a user, but no password.',
  ),
  passwordSecretRef: keyRef
    .extend({ namespace: secretNamespace })
    .optional()
    .describe('The key is password by default.'),
});

const timeouts = z
  .strictObject({
    connect: duration().describe('To connect to an endpoint. 5s by default.'),
    requestHeaders: duration().describe(
      "For a client to send its request's headers. 10s by default.",
    ),
    idle: duration().describe('Silence from either side during a request. 60s by default.'),
    keepAlive: duration().describe("Between a client's requests. 75s by default."),
    tunnel: duration().describe('Silence on a WebSocket or a TCP stream. 1h by default.'),
    oldWorker: duration().describe(
      'How long connections outlive a reload of HAProxy. 1h by default.',
    ),
  })
  .partial();

const logged = accessLogSettings.shape;

const accessLogOptions = z
  .strictObject({
    requestHeaders: logged.requestHeaders.unwrap().describe('Request headers to add to each line.'),
    responseHeaders: logged.responseHeaders
      .unwrap()
      .describe('Response headers to add to each line.'),
    sampleRatio: logged.sampleRatio
      .unwrap()
      .describe(
        'The part of the requests with a status below 400 to log. 1 by default; 0 logs only errors.',
      ),
  })
  .partial();

const tracing = z.strictObject({
  endpoint: url('http', 'https').describe(
    'An OTLP/HTTP receiver, such as http://collector.monitoring.svc:4318. With no path, /v1/traces is added.',
  ),
  sampleRatio: tracingSettings.shape.sampleRatio
    .optional()
    .describe('The part of the requests with no trace context to trace. 0.01 by default.'),
  serviceName: tracingSettings.shape.serviceName.min(1).optional().describe('holdfast by default.'),
});

const tlsVersion = z.enum(TLS_VERSIONS);

const tls = z
  .strictObject({
    minVersion: tlsVersion.describe('TLSv1.2 by default.'),
    ciphers: tlsSettings.shape.ciphers
      .unwrap()
      .refine((list) => usableCiphers(list) === list, 'must select a cipher of TLS 1.2 or older')
      .describe(
        'An OpenSSL cipher list, for TLS up to 1.2. ECDHE with AES-GCM or ChaCha20 by default.',
      ),
  })
  .partial();

const NOT_WITH_AUTOSCALED = 'cannot be set together with autoscaled';

/** It has no defaults, so that whatever a Gateway's leaves out can come from its class's. */
const fleetSpec = z
  .strictObject({
    replicas: z.int().min(0).max(1000).describe('How many proxies run. 2 by default.'),
    autoscaled: z.boolean().describe("Leaves the Deployment's replicas to an autoscaler."),
    image: z
      .string()
      .max(512)
      .refine((image) => image !== '', 'must not be empty')
      .meta({ pattern: String.raw`^\S+$` })
      .describe("Privileged. The proxies' image, in place of the manager's choice."),
    resources: z
      .strictObject({ requests: quantities, limits: quantities })
      .partial()
      .describe("The proxy container's resources."),
    scheduling: scheduling.describe(
      "As in a pod's spec. All but topologySpreadConstraints are privileged.",
    ),
    podAnnotations: annotations.describe("Privileged. Added to the proxies' pods."),
    hostPorts: z.boolean().describe("Privileged. Opens each listener's port on the proxy's node."),
    service: service.describe(
      "The fleet's Service. A Gateway cannot change what its class sets, but for externalTrafficPolicy.",
    ),

    defaultCertificate: defaultCertificate.describe(
      'The TLS Secret for names that have no certificate of their own.',
    ),
    trustedProxies: cidrs.describe(
      'CIDRs of peers whose X-Forwarded-* and X-Request-ID headers are believed.',
    ),
    proxyProtocol: z
      .boolean()
      .describe(
        'Expect a PROXY protocol header from the trusted proxies, or from all if there are none.',
      ),
    forwardedHeaders: z
      .boolean()
      .describe('False believes the trusted proxies in their PROXY header alone. True by default.'),
    clientAddressHeader: plainHeaderName.describe(
      'The header in which a trusted proxy names the client. X-Forwarded-For by default.',
    ),
    tls: tls.describe('Privileged. What listeners offer their clients.'),
    timeouts,
    headerBufferBytes: settings.shape.headerBufferBytes
      .unwrap()
      .describe("The room for a request's or a response's headers. 24576 by default."),
    mergeSlashes: z
      .boolean()
      .describe("Merge repeated slashes in a request's path. True by default."),
    refuseAmbiguousSlashes: z
      .boolean()
      .describe(
        'Answer 400 to an encoded slash next to a dot segment or another slash, if the readings of the path reach different rules. True by default.',
      ),
    ejection: z
      .strictObject({ enabled: z.boolean().describe('True by default.') })
      .partial()
      .describe('Takes out endpoints that keep failing while their siblings succeed.'),
    rateLimitStore: rateLimitStore.describe(
      "A Valkey or Redis in which the proxies count RoutePolicies' rate limits together.",
    ),
    accessLog: z.boolean().describe('Write a JSON line for each request to standard output.'),
    accessLogOptions,
    tracing: tracing.describe(
      'Privileged. Sends a span for each sampled request to OpenTelemetry.',
    ),
  })
  .partial()
  .refine(({ autoscaled, replicas }) => !autoscaled || replicas === undefined, {
    path: ['replicas'],
    error: NOT_WITH_AUTOSCALED,
  })
  .meta(
    cel({
      rule: '!(has(self.replicas) && has(self.autoscaled) && self.autoscaled)',
      fieldPath: '.replicas',
      message: NOT_WITH_AUTOSCALED,
    }),
  );
export type FleetSpec = z.output<typeof fleetSpec>;

export interface FleetConfig {
  /** Undefined when any of it cannot be read. */
  readonly spec: FleetSpec | undefined;
  readonly problems: readonly Problem[];
}

export const fleetConfigs = customResource(
  {
    kind: 'FleetConfig',
    description:
      'How the proxies of an IngressClass or a Gateway run and treat traffic. A field marked ' +
      "privileged is accepted only in a class's FleetConfig in the manager's namespace.",
    // Server-side apply leaves null here when it removes the last field.
    spec: fleetSpec.prefault({}).meta({ nullable: true }),
    columns: [
      { name: 'Replicas', type: 'integer', jsonPath: '.spec.replicas' },
      { name: 'Service', type: 'string', jsonPath: '.spec.service.type' },
      AGE_COLUMN,
    ],
  },
  ({ data, error }): FleetConfig => ({
    spec: data,
    problems: schemaProblems('FleetConfig', 'InvalidFleetConfig', error),
  }),
);
