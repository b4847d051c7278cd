import type { Policies, TemplatedHeaders } from '@holdfast/config';
import { rewrites } from './matches.ts';
import { headerMap, type Scope } from './scope.ts';
import type { HeaderEdit } from './snippet.ts';
import { bind, plainParts, readText, type RouteFacts, type Text } from './variables.ts';

/** Request headers, from text with variables. */
export function requestEdits(
  headers: Readonly<Record<string, string | Text | undefined>>,
): HeaderEdit[] {
  return Object.entries(headers).flatMap(([name, value]): HeaderEdit[] =>
    value === undefined
      ? []
      : [{ action: 'request', name, value: typeof value === 'string' ? readText(value) : value }],
  );
}

/** Of two edits of one header, the later counts. */
export function templated(edits: readonly HeaderEdit[], facts: RouteFacts): TemplatedHeaders {
  const byName = new Map(edits.map(({ name, value }) => [name, bind(value, facts)]));
  return [...byName].map(([name, value]) => ({ name, value }));
}

/** Backends trust these because ingress-nginx overwrites them. */
const NGINX_HEADERS = requestEdits({
  'x-real-ip': '$remote_addr',
  'x-forwarded-scheme': '$scheme',
  'x-scheme': '$scheme',
  'x-original-forwarded-for': '',
  'x-original-forwarded-host': '',
  proxy: '',
});

/** A trusted proxy only appends, so the start of its list is whatever the client wrote. */
const CLIENT_ALONE = requestEdits({ 'x-forwarded-for': '$remote_addr' });

/** Every edit of a route's headers, from the most general to the most specific. */
export function headerEdits(scope: Scope): HeaderEdit[] {
  const { adoption, values, effects, route } = scope;
  const globals = adoption?.globals ?? {};
  const ofServer = [
    ...(globals['server-snippet'] ?? []),
    ...(effects.snippet ?? []),
    ...(values['server-snippet'] ?? []),
  ];
  return [
    ...(adoption && !globals['compute-full-forwarded-for'] ? CLIENT_ALONE : []),
    ...(adoption ? [...NGINX_HEADERS, ...adoption.headers] : []),
    ...(globals['hide-headers'] ?? []).map((name): HeaderEdit => ({
      action: 'hide',
      name,
      value: [],
    })),
    // In nginx, a location's own proxy_set_header directives hide all of its server's.
    ...ofServer.filter(({ action }) => action !== 'request'),
    ...requestEdits({
      host: values['upstream-vhost'],
      'x-forwarded-prefix': rewrites(values, route) ? values['x-forwarded-prefix'] : undefined,
    }),
    ...(values['configuration-snippet'] ?? []),
    ...(globals['location-snippet'] ?? []),
    ...headerMap(scope, 'custom-headers', { action: 'response', literal: true }),
  ];
}

const isPlain = ({ value }: HeaderEdit): boolean => value.every((part) => typeof part === 'string');
const orNone = <T>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined);

export function headerPolicies(
  edits: readonly HeaderEdit[],
  facts: RouteFacts,
): Pick<Policies, 'responseHeaders' | 'templatedHeaders'> {
  const of = (action: HeaderEdit['action']): HeaderEdit[] =>
    edits.filter((edit) => edit.action === action);
  const remove = orNone([...new Set(of('hide').map(({ name }) => name))]);
  const added = of('add')
    .filter(isPlain)
    .map(({ name, value }) => ({ name, value: plainParts(value) }));
  // An Ingress's own server-snippet may also be its host's.
  const add = orNone([
    ...new Map(added.map((each) => [`${each.name}:${each.value}`, each])).values(),
  ]);
  const request = orNone(templated([...of('input'), ...of('request')], facts));
  const response = orNone(
    templated([...of('add').filter((edit) => !isPlain(edit)), ...of('response')], facts),
  );
  return {
    responseHeaders: (remove ?? add) && { remove, add },
    templatedHeaders: (request ?? response) && { request, response },
  };
}
