import { objectKey } from '../../translation/index.ts';
import { isCatchAll, writtenPath } from '../ingresses.ts';
import { ACME_PATH } from '../paths.ts';
import { hasTls } from './hosts.ts';
import type { RuleFacts, Scope } from './scope.ts';

export const NO_FACTS: RuleFacts = {
  namespace: '',
  ingress_name: '',
  service_name: '',
  service_port: '',
  regex: undefined,
  host: '',
  cookiePath: '',
  place: '',
  skipsAuth: false,
  skipsRedirect: false,
  lacksTls: false,
  keepsPath: false,
  isCatchAll: false,
  isGuest: false,
  backendIsDown: false,
  snippetOf: '',
  certificatesOf: '',
};

/** Works a fact out only when it is asked for, since most policies ask for none. */
export type AskFact = (name: keyof RuleFacts) => RuleFacts[keyof RuleFacts];

const isExempt = (
  { adoption, route }: Scope,
  list: 'no-auth-locations' | 'no-tls-redirect-locations',
): boolean =>
  (adoption?.globals[list] ?? [ACME_PATH]).some((start) => writtenPath(route).startsWith(start));

function unlessOwn({ facts }: Scope, owner = ''): string {
  return owner === objectKey({ namespace: facts.namespace, name: facts.ingress_name }) ? '' : owner;
}

function cookiePath({ route: { path }, effects }: Scope): string {
  return 'value' in path && !effects.regex && /^[^;]{2,1024}$/.test(path.value) ? path.value : '';
}

function place({ route: { path }, effects }: Scope): string {
  if (path.type === 'fallback') return 'begins/1';
  if (effects.regex) return 'regex/0';
  return path.type === 'prefix' && path.value === '/'
    ? 'begins/1'
    : `${path.type}/${path.value.length}`;
}

const FACTS: { [K in keyof RuleFacts]: (scope: Scope, backendIsDown: boolean) => RuleFacts[K] } = {
  namespace: ({ facts }) => facts.namespace,
  ingress_name: ({ facts }) => facts.ingress_name,
  service_name: ({ facts }) => facts.service_name,
  service_port: ({ facts }) => facts.service_port,
  regex: ({ facts }) => facts.regex,
  host: ({ route }) => route.host,
  cookiePath,
  place,
  skipsAuth: (scope) => scope.isSolver || isExempt(scope, 'no-auth-locations'),
  skipsRedirect: (scope) => isExempt(scope, 'no-tls-redirect-locations'),
  lacksTls: ({ read, fleet, route, facts }) =>
    !hasTls(read, { fleet: fleet.id, host: route.host }, facts.namespace),
  keepsPath: ({ values, route }) => values['rewrite-target']?.written === writtenPath(route),
  isCatchAll: ({ route }) => isCatchAll(route),
  isGuest: ({ guest }) => guest,
  backendIsDown: (_scope, backendIsDown) => backendIsDown,
  snippetOf: (scope) => unlessOwn(scope, scope.effects.snippetOf),
  certificatesOf: (scope) => unlessOwn(scope, scope.effects.client?.owner),
};

export function factsOfRule(scope: Scope, backendIsDown: boolean): AskFact {
  return (name) => FACTS[name](scope, backendIsDown);
}
