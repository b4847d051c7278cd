import type { FleetId } from '../../contract.ts';
import { quote } from '../../core/index.ts';
import type { Reader } from '../../engine/index.ts';
import { isGranted, type Referent } from '../../gateway/references.ts';
import { serviceNamed } from '../../policies/index.ts';
import { objectKey } from '../../translation/index.ts';
import type { Ingress } from '../ingresses.ts';
import { adoptionOf, withDefaults, type Adoption } from './adoption.ts';
import { annotationsOf, withoutPassthrough, type Annotations } from './annotations.ts';
import { closing, closingKeys, withWaivedLocations, type Finding } from './findings.ts';
import { ANNOTATIONS, type Values } from './table/index.ts';
import { judged, waivedKeys } from './waivers.ts';

/** The annotations that name an object, and its kind. */
const REFERENCES = [
  ['auth-secret', 'Secret'],
  ['auth-proxy-set-headers', 'ConfigMap'],
  ['auth-tls-secret', 'Secret'],
  ['custom-headers', 'ConfigMap'],
  ['proxy-ssl-secret', 'Secret'],
] as const;
const SNIPPETS = ['auth-snippet', 'configuration-snippet', 'server-snippet'] as const;

const INGRESS = { group: 'networking.k8s.io', kind: 'Ingress' } as const;

/** ReferenceGrants are read only here, so no other Ingress waits while their kind is unknown. */
function ungranted(read: Reader, namespace: string, key: string, target: Referent): Finding[] {
  if (!read.options.requireReferenceGrants || isGranted(read, { ...INGRESS, namespace }, target))
    return [];
  const detail = `no ReferenceGrant allows the use of ${target.kind} ${quote(objectKey(target))}`;
  const fix = `Create one in ${target.namespace}, from kind Ingress of group ${INGRESS.group} in ${namespace} to kind ${target.kind}; that needs the Gateway API's CRDs.`;
  return [closing(key, detail, 'RefNotPermitted', fix)];
}

function ungrantedServer(read: Reader, namespace: string, host: string | undefined): Finding[] {
  const service = serviceNamed(host ?? '');
  if (service) return ungranted(read, namespace, 'auth-url', { kind: 'Service', ...service });
  const { requireReferenceGrants, allowExternalName } = read.options;
  if (!requireReferenceGrants || allowExternalName) return [];
  // An adopted class takes any other host, but a cluster IP or a short name would get round the grant.
  const detail = 'its host is not a Service, so no ReferenceGrant can allow it';
  const fix =
    'Use NAME.NAMESPACE.svc.cluster.local, or start the manager with --allow-external-name.';
  return [closing('auth-url', detail, 'ExternalNameNotAllowed', fix)];
}

function forbidden(
  read: Reader,
  { source: { namespace }, annotations: written }: Ingress,
  values: Values,
  adoption: Adoption | undefined,
): Finding[] {
  const found: Finding[] = [];
  if (values['enable-global-auth'] && !adoption) {
    const detail = 'only an adopted class has global authentication';
    found.push(closing('enable-global-auth', detail, 'InvalidAnnotation', 'Use auth-url.'));
  }
  if (adoption?.globals['allow-snippet-annotations'] === false) {
    for (const key of SNIPPETS.filter((each) => values[each] && written?.get(each)?.trim()))
      found.push(closing(key, 'the ConfigMap forbids snippets', 'InvalidAnnotation', 'Remove it.'));
  }
  for (const [key, kind] of REFERENCES) {
    const { namespace: other = namespace, name = '' } = values[key] ?? {};
    if (other === namespace) continue;
    if (adoption?.globals['allow-cross-namespace-resources']) {
      found.push(...ungranted(read, namespace, key, { kind, namespace: other, name }));
    } else {
      const fix = "Copy the object into the Ingress's namespace.";
      found.push(closing(key, 'it names another namespace', 'RefNotPermitted', fix));
    }
  }
  if (values['auth-url']) found.push(...ungrantedServer(read, namespace, values['auth-url'].host));
  return found;
}

/** In nginx this Lua fails every request if there is no auth server, so serving them would open a site. */
function missingAuthServer(values: Values, adoption: Adoption | undefined): Finding[] {
  const key = 'configuration-snippet';
  if (!values[key]?.copiesAuthCookies || withDefaults(values, adoption)['auth-url']) return [];
  const directive = 'access_by_lua_block';
  const detail = `its ${directive} passes on an auth server's cookies, but there is no auth-url`;
  const finding = closing(key, detail, 'InvalidAnnotation', 'Add auth-url, or remove the block.');
  return [{ ...finding, note: { directive, detail, closes: 'routes', denials: [] } }];
}

function heeded(read: Reader, fleet: FleetId, ingress: Ingress): Annotations {
  const all = annotationsOf(ingress);
  const isWaived =
    all.values['ssl-passthrough'] &&
    waivedKeys(read, { fleet, object: objectKey(ingress.source) }).includes('ssl-passthrough');
  return isWaived && ingress.annotations ? withoutPassthrough(ingress.annotations) : all;
}

export interface Admitted {
  /** Without those that the class forbids, waived or not. */
  readonly values: Values;
  readonly findings: readonly Finding[];
  /** The keys that close its routes. */
  readonly closedBy: readonly string[];
}

/** An Ingress's annotations, as far as its class permits them. */
export function admit(read: Reader, fleet: FleetId, ingress: Ingress): Admitted {
  const { source } = ingress;
  const { values: given, findings: own } = heeded(read, fleet, ingress);
  const adoption = adoptionOf(read, fleet);
  const refused = forbidden(read, ingress, given, adoption);
  const all = [...own, ...refused, ...missingAuthServer(given, adoption)];
  const findings = judged(read, fleet, objectKey(source), all);
  const kept = Object.entries(given).filter(([name]) => !refused.some(({ key }) => key === name));
  const values = withWaivedLocations(ANNOTATIONS, Object.fromEntries(kept), findings);
  return { values, findings, closedBy: closingKeys(findings) };
}
