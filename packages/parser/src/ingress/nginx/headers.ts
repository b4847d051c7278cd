// The policies that change headers.
import type { Policies, TemplatedHeaders } from '@holdfast/config';
import { configMaps } from '../../core/index.ts';
import {
  Closed,
  headersBeyond,
  lastOfEachName,
  limitRefusal,
  orClosed,
  requireFetched,
  type PolicySpec,
} from '../../policies/index.ts';
import { objectKey } from '../../translation/index.ts';
import { annotationField, overLimit } from './annotations.ts';
import { certificateHeaders } from './client-certificates.ts';
import { readHeaderMap } from './header-maps.ts';
import { referent, type PolicyScope } from './scope.ts';
import type { HeaderEdit } from './header-edits.ts';
import { routeSnippets, serverSnippets } from './scripts.ts';
import { moduleFor } from './snippets/modules.ts';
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
  return lastOfEachName(edits.map(({ name, value }) => ({ name, value: bind(value, facts) })));
}

/** The edits in the ConfigMap that an annotation names. */
export function headerMap(
  { read, values, facts }: PolicyScope,
  key: 'auth-proxy-set-headers' | 'custom-headers',
  options: Parameters<typeof readHeaderMap>[2],
): HeaderEdit[] {
  const reference = values[key];
  if (!reference) return [];
  const ref = referent(reference, facts);
  requireFetched(read, 'ConfigMap', ref);
  return orClosed(
    annotationField(key),
    readHeaderMap(ref, read.get(configMaps, objectKey(ref)), options),
  );
}

function customHeaders(scope: PolicyScope): HeaderEdit[] {
  return headerMap(scope, 'custom-headers', { action: 'response', literal: true });
}

/** What the Service of `default-backend` is told. */
export function errorHeaders(status: string): HeaderEdit[] {
  return requestEdits({
    'x-code': status,
    'x-format': '$http_accept',
    'x-original-uri': '$request_uri',
    'x-namespace': '$namespace',
    'x-ingress-name': '$ingress_name',
    'x-service-name': '$service_name',
    'x-service-port': '$service_port',
    'x-request-id': '$req_id',
  });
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

/** What every route of an adopted class sets. */
function classEdits({ adoption }: PolicyScope): HeaderEdit[] {
  if (!adoption) return [];
  const forwardedFor = adoption.globals['compute-full-forwarded-for'] ? [] : CLIENT_ALONE;
  return [...forwardedFor, ...NGINX_HEADERS, ...adoption.headers];
}

/** Those of the server's snippets, and then those of the location's. */
export function snippetEdits(scope: PolicyScope): HeaderEdit[] {
  const ofServer = serverSnippets(scope).flatMap(({ edits }) => edits);
  const ofRoute = routeSnippets(scope).flatMap(({ edits }) => edits);
  const addedByRoute = new Set(only(ofRoute, 'add').map(({ name }) => name));
  return [
    // In nginx, a location's own *_set_header directives hide all of its server's. So do its
    // `add_header`s, which few intend, so here only those of the same name do.
    ...ofServer.filter(
      ({ action, name }) => action !== 'request' && !(action === 'add' && addedByRoute.has(name)),
    ),
    ...ofRoute,
  ].filter(({ module }) => !module || module === moduleFor(scope.values['backend-protocol']));
}

/** The headers that an auth server vouches for, and the client's headers that must not pass. */
function identityHeaders({ values, facts }: PolicyScope): { vouched: string[]; dropped: string[] } {
  const vouched = values['auth-url'] ? (values['auth-response-headers'] ?? []) : [];
  const hasPassword = values['auth-type'] && values['auth-secret'];
  if (vouched.length === 0 && !hasPassword) return { vouched, dropped: [] };
  // On a path that skips authentication, the client's own must not pass for the auth server's.
  if (facts.skipsAuth) return { vouched, dropped: vouched };
  return {
    vouched,
    dropped: hasPassword && !vouched.includes('authorization') ? ['authorization'] : [],
  };
}

/** Every edit of a route's headers, from the most general to the most specific. */
function allEdits(scope: PolicyScope): HeaderEdit[] {
  const { values, facts } = scope;
  const { vouched, dropped } = identityHeaders(scope);
  const prefix = values['x-forwarded-prefix'];
  return [
    ...requestEdits(Object.fromEntries(dropped.map((name) => [name, '']))),
    ...classEdits(scope),
    ...requestEdits({
      host: values['upstream-vhost'],
      'x-forwarded-prefix':
        prefix && values['rewrite-target'] && !facts.keepsPath ? prefix : undefined,
    }),
    ...snippetEdits(scope).filter(
      ({ action, name }) => action !== 'input' || !vouched.includes(name),
    ),
    ...customHeaders(scope),
    ...certificateHeaders(scope),
    ...(facts.backendIsDown ? errorHeaders('503') : []),
  ];
}

const isPlain = ({ value }: HeaderEdit): boolean => value.every((part) => typeof part === 'string');
const orNone = <T>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined);
const only = (edits: readonly HeaderEdit[], action: HeaderEdit['action']): HeaderEdit[] =>
  edits.filter((edit) => edit.action === action);

/** Plain ones are cheaper as `responseHeaders`. But those come first, and in nginx `add_header` comes after `more_*`. */
function isAddedLate(edit: HeaderEdit, all: readonly HeaderEdit[]): boolean {
  return !isPlain(edit) || only(all, 'response').some(({ name }) => name === edit.name);
}

/** The snippets of a class, a host and an Ingress may well add the same header. */
function distinct<T>(headers: readonly T[]): T[] {
  return [...new Map(headers.map((each) => [JSON.stringify(each), each])).values()];
}

function toTemplated(
  edits: readonly HeaderEdit[],
  facts: RouteFacts,
): Policies['templatedHeaders'] {
  const added = only(edits, 'add')
    .filter((edit) => isAddedLate(edit, edits))
    .map(({ name, value }) => ({ name, value: bind(value, facts), adds: true as const }));
  const request = orNone(templated([...only(edits, 'input'), ...only(edits, 'request')], facts));
  const response = orNone([...templated(only(edits, 'response'), facts), ...distinct(added)]);
  return (request ?? response) && { request, response };
}

function defaultHeaders(scope: PolicyScope): PolicySpec {
  return { templatedHeaders: toTemplated(classEdits(scope), scope.facts) };
}

/** Only what differs from `defaultHeaders`, which is applied first. */
function headers(scope: PolicyScope): PolicySpec {
  const whole = toTemplated(allEdits(scope), scope.facts);
  const templatedHeaders = headersBeyond(defaultHeaders(scope).templatedHeaders, whole);
  // A proxy of release 0.1 gets the two as one list.
  const refusal = templatedHeaders && limitRefusal({ policies: { templatedHeaders: whole } });
  if (refusal) throw new Closed({ problem: overLimit(refusal) });
  return { templatedHeaders };
}

function hiddenHeaders({ adoption }: PolicyScope): PolicySpec {
  const hidden = adoption?.globals['hide-headers'];
  return { responseHeaders: hidden && { remove: [...new Set(hidden)] } };
}

function responseHeaders(scope: PolicyScope): PolicySpec {
  const edits = [...classEdits(scope), ...snippetEdits(scope), ...customHeaders(scope)];
  const remove = orNone([...new Set(only(edits, 'hide').map(({ name }) => name))]);
  const added = only(edits, 'add')
    .filter((edit) => !isAddedLate(edit, edits))
    .map(({ name, value }) => ({ name, value: plainParts(value) }));
  const add = orNone(distinct(added));
  // A proxy of release 0.1 gets these and `hiddenHeaders` as one list.
  const hidden = [...(hiddenHeaders(scope).responseHeaders?.remove ?? []), ...(remove ?? [])];
  const refusal = remove && limitRefusal({ policies: { responseHeaders: { remove: hidden } } });
  if (refusal) throw new Closed({ problem: overLimit(refusal) });
  return { responseHeaders: (remove ?? add) && { remove, add } };
}

/** A solver is asked without any login, so no header may claim that there was one. */
export function solverHeaders(scope: PolicyScope): PolicySpec {
  const names = [
    ...identityHeaders(scope).dropped,
    ...certificateHeaders(scope).map(({ name }) => name),
  ];
  const removals = requestEdits(Object.fromEntries(names.map((name) => [name, ''])));
  return { templatedHeaders: toTemplated(removals, scope.facts) };
}

export const HEADER_POLICIES = { hiddenHeaders, responseHeaders, defaultHeaders, headers };
