// Leads from the parts of a proxy's config back to what their owner wrote: an annotation, a key of
// ingress-nginx's ConfigMap, or a filter. A RoutePolicy's fields already have the names of the parts.
import type { Policies } from '@holdfast/config';

const SNIPPETS = ['configuration-snippet', 'server-snippet'];

/** Those that can cause each part. The first also stands for a default of the class. */
const ANNOTATIONS: Readonly<Record<string, readonly string[]>> = {
  affinity: ['affinity', 'upstream-hash-by'],
  basicAuth: ['auth-type'],
  clientCertificate: ['auth-tls-secret'],
  clientLimits: ['limit-rps', 'limit-rpm', 'limit-connections'],
  compression: ['use-gzip', ...SNIPPETS],
  connectTimeout: ['proxy-connect-timeout'],
  cors: ['enable-cors'],
  dropUnderscoreHeaders: ['enable-underscores-in-headers'],
  errorPages: ['custom-http-errors'],
  forwardAuth: ['global-auth-url', 'auth-url'],
  hsts: ['hsts'],
  httpsRedirect: ['ssl-redirect', 'force-ssl-redirect'],
  idleTimeout: ['proxy-read-timeout', 'proxy-send-timeout'],
  maxBodyBytes: ['proxy-body-size'],
  responseRewrites: ['proxy-redirect-from', 'proxy-cookie-path', 'proxy-cookie-domain'],
  retry: ['proxy-next-upstream', 'proxy-next-upstream-tries'],
  satisfy: ['satisfy'],
  signIn: ['global-auth-signin', 'auth-signin'],
  templatedPath: ['rewrite-target'],
};

/** The annotations that change a request's header of this name. Snippets can change any. */
function causesOfHeader(name: string): string[] {
  if (name === 'host') return ['upstream-vhost'];
  if (name === 'x-forwarded-prefix') return ['x-forwarded-prefix'];
  if (name === 'authorization') return ['auth-type'];
  return name.startsWith('ssl-client-') ? ['auth-tls-secret'] : [];
}

function annotationsFor(field: string, policies: Policies): string[] {
  const { access, script, responseRewrites, templatedHeaders } = policies;
  if (field === 'addresses') {
    const lists = access?.deny ? ['denylist'] : ['allowlist', 'whitelist'];
    return [...lists.map((list) => `${list}-source-range`), ...SNIPPETS];
  }
  if (field === 'script') return [script?.route ? 'configuration-snippet' : 'server-snippet'];
  if (field === 'responseHeaders') return ['custom-headers', ...SNIPPETS];
  if (field === 'responseRewrites' && responseRewrites?.cookieFlags)
    return [...(ANNOTATIONS[field] ?? []), ...SNIPPETS];
  if (field !== 'requestHeaders') return [...(ANNOTATIONS[field] ?? [])];
  const causes = (templatedHeaders?.request ?? []).map(({ name }) => causesOfHeader(name));
  return [...new Set(causes.flatMap((some) => (some.length > 0 ? some : SNIPPETS)))];
}

/** An Ingress's entry has all its changes to request headers. This parts those of different annotations. */
export function byAnnotation({ templatedHeaders, ...rest }: Policies): Policies[] {
  const { request = [], response } = templatedHeaders ?? {};
  const causeOf = ({ name }: { name: string }): string => causesOfHeader(name).join();
  return [
    ...[...new Set(request.map(causeOf))].map((cause) => ({
      templatedHeaders: { request: request.filter((header) => causeOf(header) === cause) },
    })),
    { ...rest, templatedHeaders: { response } },
  ];
}

/** For these parts, one annotation overrides those after it. */
const FIRST_DECIDES = ['addresses', 'affinity'];

/** `written` are the annotations that the Ingress has, without their prefix. */
export function ingressSetting(
  field: string,
  policies: Policies,
  written: ReadonlyMap<string, string> | undefined,
): string {
  const names = annotationsFor(field, policies).filter((name) => written?.has(name));
  return (FIRST_DECIDES.includes(field) ? names.slice(0, 1) : names).join(' and ') || 'annotations';
}

/** Several keys, and ingress-nginx's own habits, can cause these parts. */
const WITHOUT_ONE_KEY: Readonly<Record<string, string>> = {
  addresses: 'address ranges',
  requestHeaders: 'defaults',
  responseHeaders: 'defaults',
};

export function classSetting(field: string, policies: Policies): string {
  return WITHOUT_ONE_KEY[field] ?? annotationsFor(field, policies)[0] ?? 'defaults';
}

const FILTERS: Readonly<Record<string, string>> = {
  cors: 'CORS',
  forwardAuth: 'ExternalAuth',
  mirrors: 'RequestMirror',
  requestHeaders: 'RequestHeaderModifier',
  responseHeaders: 'ResponseHeaderModifier',
  rewrite: 'URLRewrite',
};

/** For an HTTPRoute or a GRPCRoute. Their other parts have the names of a rule's fields. */
export function routeSetting(field: string): string {
  return FILTERS[field] ?? field;
}
