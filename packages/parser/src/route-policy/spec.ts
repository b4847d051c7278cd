// The RoutePolicy's schema. Run `make generate` after a change, to make its CRD again.
import { isIP } from 'node:net';
import {
  cidr,
  claimName,
  lineText,
  MAX_ANSWER_BYTES,
  MAX_RANGES,
  portNumber,
  requestCount,
  statusCode,
  token,
} from '@holdfast/config';
import { z } from 'zod';
import type { Problem, RawObject } from '../contract.ts';
import { cel, customResource, schemaProblems } from '../custom-resource.ts';
import { memo, type Reader } from '../engine/index.ts';
import {
  attachedPolicy,
  POLICY_CRD,
  sectionName,
  targetRefs,
  type AttachedPolicy,
} from '../policy-attachment.ts';
import {
  duration,
  keyRef,
  namespaceName,
  objectName,
  oneOf,
  settableHeader,
  url,
} from '../spec-fields.ts';

const TARGET_KINDS = ['Gateway', 'ListenerSet', 'HTTPRoute', 'GRPCRoute', 'Ingress'] as const;
export type TargetKind = (typeof TARGET_KINDS)[number];

/** The fields of which the most specific target's wins. All others add up. */
export const CONVENIENCES = ['compression', 'errorPages', 'keepPath'] as const;

/** `lineText`, with a pattern that the API server can read. */
const text = (most: number): z.ZodString =>
  z
    .string()
    .min(1)
    .max(most)
    .refine((value) => lineText.validate(value), 'expected no control character')
    .meta({ pattern: '^[^\\x00-\\x1f\\x7f]+$' });
const claim = text(claimName.maxLength ?? 0).describe(
  'A name, or a path such as realm_access.roles.',
);
const webUrl = url('https', 'http');
const plainPath = z
  .string()
  .max(256)
  .regex(/^(\/[-\w~][-\w.~]*)+\/?$/, 'expected a path of letters, digits and -._~');
const empty = z.strictObject({});

const OCTET = '(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])';
const ranges = z
  .array(
    z
      .string()
      .max(49)
      .transform((range) => (isIP(range) ? `${range}/${isIP(range) === 4 ? 32 : 128}` : range))
      .refine(
        (range) => cidr.validate(range),
        'expected an IP address, or a CIDR such as 10.0.0.0/8',
      )
      .meta({
        pattern: `^((${OCTET}\\.){3}${OCTET}(/(3[0-2]|[12]?[0-9]))?|[0-9a-fA-F]*:[0-9a-fA-F:.]+(/(12[0-8]|1[01][0-9]|[1-9]?[0-9]))?)$`,
        example: '10.0.0.0/8',
      }),
  )
  .max(MAX_RANGES);

/** YAML reads a list whose last item was commented out as no list at all. */
const NEEDS_A_LIST = 'needs allow or deny; to admit nobody, write allow: []';

const addresses = z
  .strictObject({
    allow: ranges.describe('Only these are admitted. An empty list admits nobody.'),
    deny: ranges.describe('These are refused, even if allow has them.'),
  })
  .partial()
  .refine(({ allow, deny }) => allow ?? deny, NEEDS_A_LIST)
  .meta(cel({ rule: 'has(self.allow) || has(self.deny)', message: NEEDS_A_LIST }));

const backendRef = z.strictObject({
  group: z.literal('').optional(),
  kind: z.literal('Service').optional(),
  name: objectName,
  namespace: namespaceName.optional().describe('Another namespace must have a ReferenceGrant.'),
  port: portNumber,
});
export type ServiceRef = z.infer<typeof backendRef>;

const claimRules = {
  claimsToHeaders: z
    .array(z.strictObject({ claim, header: settableHeader }))
    .max(32)
    .default([])
    .describe("Headers for the backend. The client's own never pass."),
  requireClaims: z
    .array(z.strictObject({ claim, anyOf: z.array(text(1024)).min(1).max(256).optional() }))
    .max(32)
    .default([])
    .describe(
      'All must hold, or the answer is 403. Without anyOf, the claim must be there, and not false or empty.',
    ),
};

const caRef = keyRef
  .optional()
  .describe('A ConfigMap with the CAs to trust for https URLs. The key is ca.crt by default.');

const provider = z.strictObject({
  issuer: text(2048).describe("Must equal a token's iss."),
  audiences: z
    .array(text(1024))
    .min(1)
    .max(32)
    .optional()
    .describe('A token must name one. Without this, any will do.'),
  jwks: oneOf({
    configMapRef: keyRef.describe('The key is jwks.json by default.'),
    inline: z.string().min(1).max(65_536).describe('The key set, as JSON.'),
    url: webUrl,
  })
    .optional()
    .describe("The public keys. Without this, they are discovered from the issuer's URL."),
});

const jwt = z.strictObject({
  providers: z.array(provider).min(1).max(8),
  tokenFrom: oneOf({ header: token, cookie: token })
    .optional()
    .describe('Where the token is, in place of Authorization: Bearer.'),
  caConfigMapRef: caRef,
  ...claimRules,
});

export function readsAuthorization({ tokenFrom }: z.output<typeof jwt>): boolean {
  return !tokenFrom || tokenFrom.header?.toLowerCase() === 'authorization';
}

/** Holdfast sets these itself. */
const OWN_PARAMETERS = [
  'client_id',
  'redirect_uri',
  'response_type',
  'response_mode',
  'scope',
  'state',
  'nonce',
  'code_challenge',
  'code_challenge_method',
];

const oidc = z
  .strictObject({
    issuer: webUrl,
    clientID: text(1024),
    clientSecretRef: keyRef.describe(
      "The key is client-secret by default, or else the Secret's only one.",
    ),
    scopes: z
      .array(
        z
          .string()
          .max(256)
          .regex(/^[!#-[\]-~]+$/),
      )
      .max(31)
      .default(['profile', 'email'])
      .describe('Beside openid. By default profile and email.'),
    authorizationParameters: z
      .record(z.string(), text(1024))
      .refine(
        (all) => !OWN_PARAMETERS.some((name) => name in all),
        `expected none of ${OWN_PARAMETERS.join(', ')}`,
      )
      .meta({ maxProperties: 16 })
      .optional()
      .describe('Added to the request to log in, such as prompt or audience.'),
    callbackPath: plainPath
      .default('/oauth2/callback')
      .describe('Register it at the issuer, for each host. /oauth2/callback by default.'),
    logoutPath: plainPath.default('/oauth2/logout').describe('/oauth2/logout by default.'),
    afterLogoutURL: webUrl.optional().describe('Where a logout ends. Register it at the issuer.'),
    sessionLifetime: duration('1s')
      .prefault('24h')
      .describe('From the login, however often it is refreshed. 24h by default.'),
    forwardAccessToken: z
      .boolean()
      .default(false)
      .describe('Sends it to the backend as Authorization: Bearer.'),
    caConfigMapRef: caRef,
    ...claimRules,
  })
  .refine(({ callbackPath, logoutPath }) => callbackPath !== logoutPath, {
    path: ['logoutPath'],
    error: 'must differ from callbackPath',
  });

const forwardAuth = z.strictObject({
  backendRef,
  path: z
    .string()
    .max(1024)
    .regex(/^\/[!"$-~]*$/)
    .default('/')
    .describe('It may have a query.'),
  copyHeaders: z
    .array(settableHeader)
    .max(64)
    .default([])
    .describe("From its answer to the backend. The client's own never pass."),
});

const rateLimit = z.strictObject({
  requests: requestCount,
  per: duration('1ms', '24h'),
  burst: requestCount.optional().describe('How many may come at once. By default, requests.'),
  by: z
    .array(oneOf({ address: empty, header: token, claim }))
    .max(4)
    .default([])
    .describe('Each combination has a bucket of its own. With none, all share one.'),
});

const respond = z.strictObject({
  status: statusCode.default(503).describe('503 by default.'),
  body: z
    .string()
    .max(MAX_ANSWER_BYTES)
    .refine(
      (body) => Buffer.byteLength(body) <= MAX_ANSWER_BYTES,
      `expected at most ${MAX_ANSWER_BYTES} bytes`,
    )
    .default(''),
  contentType: text(256).default('text/plain; charset=utf-8').describe('Plain text by default.'),
  retryAfter: duration('1s').optional(),
});

const exemption = z.strictObject({
  kind: z.enum(['HTTPRoute', 'GRPCRoute']),
  namespace: namespaceName.optional().describe("By default the policy's."),
  name: objectName,
  sectionName: sectionName.optional().describe('The name of one rule.'),
});
export type Exemption = z.infer<typeof exemption>;

const BOTH_READ_AUTHORIZATION =
  'cannot be set together with jwt, unless that has tokenFrom: both read the Authorization header';

const routePolicySpec = z
  .strictObject({
    targetRefs: targetRefs(
      TARGET_KINDS,
      "A listener, a route's rule, or a host of an Ingress.",
    ).describe(
      'Objects of this namespace. A route may also name the policy in an ExtensionRef filter.',
    ),
    exempt: z
      .array(exemption)
      .max(256)
      .describe('Routes to which it does not apply by way of a Gateway or a ListenerSet.'),
    acmeSolvers: z
      .enum(['AddressesOnly', 'Exempt', 'Protect'])
      .describe(
        'What applies to a rule under /.well-known/acme-challenge. AddressesOnly by default.',
      ),
    addresses: addresses.describe('Refuses clients by their addresses, with 403.'),
    basicAuth: z
      .strictObject({
        secretRef: keyRef.describe('The key is auth or .htpasswd by default.'),
        realm: text(256).default('Restricted'),
      })
      .describe('Asks for a password, with 401.'),
    jwt: jwt.describe('Asks for a signed token, with 401.'),
    oidc: oidc.describe(
      'Has browsers log in by OpenID Connect. With jwt too, a request may have either a token or a session.',
    ),
    forwardAuth: forwardAuth.describe(
      'Asks a Service about each request. 2xx admits, and 3xx or 4xx goes to the client.',
    ),
    rateLimits: z
      .array(rateLimit)
      .max(4)
      .describe('For the whole fleet, over all targets. Refuses with 429.'),
    maxBodyBytes: z.int().min(1).describe('Refuses a longer body, with 413.'),
    compression: z
      .strictObject({ enabled: z.boolean().default(true).describe('True by default.') })
      .describe('Compresses text with gzip.'),
    keepPath: z
      .boolean()
      .describe('Forwards the path as it was sent, if every reading of it reaches the same rule.'),
    errorPages: z
      .strictObject({ statuses: z.array(statusCode.min(400)).min(1).max(200), backendRef })
      .describe("Replaces the body of these answers with the Service's page at /."),
    respond: respond.describe('Answers in place of the backend, as during maintenance.'),
  })
  .partial()
  .refine(({ basicAuth, jwt: tokens }) => !basicAuth || !tokens || !readsAuthorization(tokens), {
    path: ['basicAuth'],
    error: BOTH_READ_AUTHORIZATION,
  })
  .meta(
    cel({
      rule: '!has(self.basicAuth) || !has(self.jwt) || has(self.jwt.tokenFrom)',
      fieldPath: '.basicAuth',
      message: BOTH_READ_AUTHORIZATION,
    }),
  );
export type RoutePolicySpec = z.output<typeof routePolicySpec>;

export interface RoutePolicy extends AttachedPolicy<TargetKind> {
  readonly uid: string;
  /** Undefined when any of it cannot be read. */
  readonly spec: RoutePolicySpec | undefined;
  /** Known even if `spec` is not, so that a mistake elsewhere opens no solver. */
  readonly protectsSolvers: boolean;
  /** The fields that say what it does, as they are written. */
  readonly features: readonly string[];
  readonly problems: readonly Problem[];
}

const PLACEMENT = ['targetRefs', 'exempt', 'acmeSolvers'];

export const routePolicies = customResource(
  {
    ...POLICY_CRD,
    kind: 'RoutePolicy',
    description:
      'Protects routes, and changes how they answer. Protections add up, and one that cannot be applied closes its targets.',
    spec: routePolicySpec,
    labels: { 'gateway.networking.k8s.io/policy': 'Inherited' },
  },
  (
    { data, error },
    object: RawObject & { spec?: { acmeSolvers?: unknown } | null },
  ): RoutePolicy => ({
    ...attachedPolicy('RoutePolicy', TARGET_KINDS, object),
    uid: object.metadata.uid ?? '',
    spec: data,
    protectsSolvers: object.spec?.acmeSolvers === 'Protect',
    features: Object.keys(object.spec ?? {})
      .filter((name) => !PLACEMENT.includes(name))
      .sort(),
    problems: schemaProblems('RoutePolicy', 'Invalid', error),
  }),
);

/** One fact about a policy, by its key. Its readers run again only when that fact changes. */
export function aboutSpec<T>(
  pick: (spec: RoutePolicySpec, key: string) => T,
): (read: Reader, key: string) => T {
  return memo(String, (read, key: string) => pick(read.get(routePolicies, key)?.spec ?? {}, key));
}
