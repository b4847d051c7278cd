import type { FleetId } from '../../contract.ts';
import type { Reader } from '../../engine/index.ts';
import { objectKey } from '../../translation/index.ts';
import type { Ingress } from '../ingresses.ts';
import { adoptionOf, type Adoption } from './adoption.ts';
import { annotationsOf } from './annotations.ts';
import { closing, type Finding } from './findings.ts';
import type { Values } from './table/index.ts';
import { judged } from './waivers.ts';

const REFERENCES = [
  'auth-secret',
  'auth-proxy-set-headers',
  'auth-tls-secret',
  'custom-headers',
  'proxy-ssl-secret',
] as const;
const SNIPPETS = ['auth-snippet', 'configuration-snippet', 'server-snippet'] as const;

function forbidden(namespace: string, values: Values, adoption: Adoption | undefined): Finding[] {
  const found: Finding[] = [];
  if (values['enable-global-auth'] && !adoption) {
    const detail = 'only an adopted class has global authentication';
    found.push(closing('enable-global-auth', detail, 'InvalidAnnotation', 'Use auth-url.'));
  }
  if (adoption?.globals['allow-snippet-annotations'] === false) {
    for (const key of SNIPPETS.filter((each) => values[each]?.length))
      found.push(closing(key, 'the ConfigMap forbids snippets', 'InvalidAnnotation', 'Remove it.'));
  }
  if (!adoption?.globals['allow-cross-namespace-resources']) {
    const fix = "Copy the object into the Ingress's namespace.";
    for (const key of REFERENCES.filter(
      (each) => (values[each]?.namespace ?? namespace) !== namespace,
    ))
      found.push(closing(key, 'it names another namespace', 'RefNotPermitted', fix));
  }
  return found;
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
  const { values: given, findings: own } = annotationsOf(ingress);
  const refused = forbidden(source.namespace, given, adoptionOf(read, fleet));
  const findings = judged(read, fleet, objectKey(source), [...own, ...refused]);
  const kept = Object.entries(given).filter(([name]) => !refused.some(({ key }) => key === name));
  const closedBy = findings.filter(({ verdict }) => verdict === 'closed').map(({ key }) => key);
  return { values: Object.fromEntries(kept), findings, closedBy };
}
