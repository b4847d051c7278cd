// The part of the FleetConfig's schema that describes a fleet's Service.
import { ipAddress, portNumber, settings } from '@holdfast/config';
import { z } from 'zod';
import { cel, keyedBy } from '../custom-resource.ts';

export const annotations = z.record(z.string(), z.string()).meta({ maxProperties: 64 });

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

const portName = z
  .string()
  .max(63)
  .regex(/^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/);

/** The Service's other ports get names of this form, and no two may have the same. */
const GENERATED_NAME = '^(tcp|udp)-[1-9][0-9]*$';
const NAME_IS_TAKEN = 'a name such as tcp-22 or udp-53 is kept for that port; choose another';

const servicePort = z
  .strictObject({
    port: portNumber,
    targetPort: portNumber.optional().describe("A listener's port. The same by default."),
    name: portName.optional().describe('http for 80, https for 443, and else tcp-PORT.'),
    appProtocol: z.string().min(1).max(317).optional(),
  })
  .refine(
    ({ name = '', port }) => !new RegExp(GENERATED_NAME).test(name) || name === `tcp-${port}`,
    {
      path: ['name'],
      error: NAME_IS_TAKEN,
    },
  )
  .meta(
    cel({
      rule: `!has(self.name) || !self.name.matches('${GENERATED_NAME}') || (self.name.startsWith('tcp-') && int(self.name.substring(4)) == self.port)`,
      fieldPath: '.name',
      message: NAME_IS_TAKEN,
    }),
  );

const ports = z
  .array(servicePort)
  .max(64)
  .meta(keyedBy('port'))
  .meta(
    cel({
      rule: 'self.all(a, !has(a.name) || self.exists_one(b, has(b.name) && a.name == b.name))',
      message: 'each name can be used once',
    }),
  );

export const service = z
  .strictObject({
    type: z.enum(['LoadBalancer', 'NodePort', 'ClusterIP']).describe('LoadBalancer by default.'),
    annotations,
    ports: ports.describe(
      'TCP ports to add or to change. {port: 443, targetPort: 80} suits a balancer that ends TLS.',
    ),
    externalTrafficPolicy: z
      .enum(['Cluster', 'Local'])
      .describe("Local keeps the client's address."),
    ipFamilyPolicy: z.enum(['SingleStack', 'PreferDualStack', 'RequireDualStack']),
    ipFamilies: z
      .array(z.enum(['IPv4', 'IPv6']))
      .min(1)
      .max(2),
    loadBalancerClass: z.string().min(1).max(317),
    loadBalancerIP: z
      .string()
      .max(45)
      .refine((text) => ipAddress.safeParse(text).success, 'expected an IP address')
      .meta(cel({ rule: 'isIP(self)', message: 'must be an IP address' }))
      .describe("The address to ask for. A Gateway's own comes first."),
    loadBalancerSourceRanges: settings.shape.trustedProxies.unwrap(),
    nodePorts: nodePorts.describe("Privileged. Fixed node ports, by the Service's port."),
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
      {
        rule: "!has(self.loadBalancerIP) || !has(self.type) || self.type == 'LoadBalancer'",
        message: 'loadBalancerIP needs the type LoadBalancer',
      },
    ),
  );
