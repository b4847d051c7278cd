// The policies that come of snippets, beside their headers: scripts, address ranges and compression.
import { isDeepStrictEqual } from 'node:util';
import {
  MAX_COOKIE_FLAGS,
  type CookieFlags,
  type Script,
  type ScriptBlock,
  type ScriptLocation,
} from '@holdfast/config';
import type { PolicySpec } from '../../policies/index.ts';
import type { Adoption } from './adoption.ts';
import { hostWideOf } from './host-wide.ts';
import type { PolicyRows, PolicyScope } from './scope.ts';
import { addressesOf, type Addresses } from './snippets/addresses.ts';
import { moduleFor } from './snippets/modules.ts';
import type { Location, Snippet } from './snippets/snippet.ts';
import { bindAll, NO_ROUTE, type Unbound } from './variables.ts';

type SnippetScope = Pick<PolicyScope, 'read' | 'fleetId' | 'adoption' | 'values'> & {
  readonly facts: Pick<PolicyScope['facts'], 'snippetOf'>;
};

/** That of the host's first Ingress with one, unless the rule's own Ingress has the same. */
function neighbourSnippet({ read, fleetId, values, facts }: SnippetScope): Snippet | undefined {
  const { snippet } = hostWideOf(read, fleetId, facts.snippetOf);
  return snippet && !isDeepStrictEqual(snippet, values['server-snippet']) ? snippet : undefined;
}

/** Those of a rule's host, in the order in which ingress-nginx writes them. One that it would ignore comes last. */
export function serverSnippets(scope: SnippetScope): Snippet[] {
  const { adoption, values } = scope;
  const [neighbour, own] = [neighbourSnippet(scope), values['server-snippet']];
  return [
    adoption?.globals['http-snippet'],
    neighbour ?? own,
    adoption?.globals['server-snippet'],
    neighbour && own,
  ].filter((snippet) => snippet !== undefined);
}

export function routeSnippets({
  adoption,
  values,
}: Pick<PolicyScope, 'adoption' | 'values'>): Snippet[] {
  const all = [values['configuration-snippet'], adoption?.globals['location-snippet']];
  return all.filter((snippet) => snippet !== undefined);
}

/** A guest, or an Ingress with a `server-snippet` of its own, cannot replace these ranges of its host's. */
export function hostRanges(scope: PolicyScope): Addresses | undefined {
  const ranges = addressesOf(neighbourSnippet(scope)?.addresses);
  return ranges && (scope.values['server-snippet'] || scope.facts.isGuest) ? ranges : undefined;
}

/** ingress-nginx writes an Ingress's `server-snippet` before the ConfigMap's, in one block. */
function serverAddresses(scope: PolicyScope): Addresses | undefined {
  const { adoption, values } = scope;
  const first = hostRanges(scope)
    ? values['server-snippet']
    : (values['server-snippet'] ?? neighbourSnippet(scope));
  return (
    addressesOf(first?.addresses, adoption?.globals['server-snippet']?.addresses) ??
    addressesOf(adoption?.globals['http-snippet']?.addresses)
  );
}

// nginx reads the annotations' ranges first, and an allow-list ends in `deny all`. A server's are
// heeded only where the rule has none at all.
const annotatedAllow = ({ values }: PolicyScope): Addresses['allow'] =>
  values['allowlist-source-range'] ?? values['whitelist-source-range'];

function snippetAddresses(scope: PolicyScope): Addresses | undefined {
  const own = addressesOf(...routeSnippets(scope).map(({ addresses }) => addresses));
  if (own) return own;
  const inherited = serverAddresses(scope);
  return inherited && !scope.values['denylist-source-range'] ? inherited : undefined;
}

export function allowedBy(scope: PolicyScope): Addresses['allow'] {
  return annotatedAllow(scope) ?? snippetAddresses(scope)?.allow;
}

export function deniedBy(scope: PolicyScope): Addresses['deny'] {
  const annotated = scope.values['denylist-source-range'];
  const written = snippetAddresses(scope)?.deny;
  return written && !annotatedAllow(scope) ? [...(annotated ?? []), ...written] : annotated;
}

/** Those of the innermost of nginx's blocks that has any: the location, the server, or `http`. */
export function cookieFlags(scope: PolicyScope): CookieFlags[] | undefined {
  const { adoption, values } = scope;
  const blocks = [
    routeSnippets(scope),
    [values['server-snippet'], neighbourSnippet(scope), adoption?.globals['server-snippet']],
    [adoption?.globals['http-snippet']],
  ];
  const innermost = blocks.find((snippets) => snippets.some((one) => one?.cookieFlags)) ?? [];
  const rules = innermost.flatMap((one) => one?.cookieFlags ?? []);
  const applies = rules.length > 0 && moduleFor(values['backend-protocol']) === 'proxy';
  return applies ? rules.slice(0, MAX_COOKIE_FLAGS) : undefined;
}

function joined(snippets: readonly Snippet[]): Unbound<ScriptBlock> {
  return {
    statements: snippets.flatMap(({ block }) => block.statements),
    headers: snippets.flatMap(({ block }) => block.headers),
  };
}

export function hasScript(snippets: readonly Snippet[]): boolean {
  return snippets.some(({ block, locations }) => block.statements.length + locations.length > 0);
}

function toLocation(
  { addresses, closedBy, ...location }: Location,
  inherited: Addresses | undefined,
): Unbound<ScriptLocation> {
  const closed = closedBy.length > 0 && { statements: [], otherwise: 503 };
  return { ...location, ...(addresses ?? inherited), ...closed };
}

function mayStop(statements: Snippet['block']['statements']): boolean {
  return statements.some((one) => {
    if (one.do === 'if') return mayStop(one.statements);
    return (
      one.do === 'break' || (one.do === 'rewrite' && ['last', 'break'].includes(String(one.then)))
    );
  });
}

/** A snippet that stops the block skips the denials of those after it, so the operator's goes first if it cannot. */
function inRunningOrder(snippets: readonly Snippet[], operators?: Snippet): readonly Snippet[] {
  const stops = ({ block }: Snippet): boolean => mayStop(block.statements);
  if (!operators || stops(operators) || !snippets.some(stops)) return snippets;
  return [operators, ...snippets.filter((one) => one !== operators)];
}

/** A route's own statements need it too, since its headers go on their answers. */
function serverScript(scope: PolicyScope): PolicySpec | undefined {
  const snippets = serverSnippets(scope);
  const { statements } = joined(
    inRunningOrder(snippets, scope.adoption?.globals['server-snippet']),
  );
  const block = { ...joined(snippets), statements };
  if (!hasScript(snippets) && !(block.headers.length > 0 && hasScript(routeSnippets(scope))))
    return undefined;
  const locations = snippets
    .flatMap((one) => one.locations)
    .map((one) => toLocation(one, serverAddresses(scope) ?? hostRanges(scope)));
  return { script: bindAll<Script>({ server: { ...block, locations } }, scope.facts) };
}

function scriptPlace(scope: PolicyScope): PolicySpec | undefined {
  if (serverSnippets(scope).every(({ locations }) => locations.length === 0)) return undefined;
  const [type, length] = scope.facts.place.split('/');
  return { script: { place: { type, length: Number(length) } as Script['place'] } };
}

function routeScript(scope: PolicyScope): PolicySpec | undefined {
  const snippets = routeSnippets(scope);
  return hasScript(snippets)
    ? { script: bindAll<Script>({ route: joined(snippets) }, scope.facts) }
    : undefined;
}

function guestScript(scope: PolicyScope): PolicySpec | undefined {
  const own = [scope.values['server-snippet'], scope.values['configuration-snippet']];
  const isScripted = hasScript(own.filter((snippet) => snippet !== undefined));
  return isScripted && scope.facts.isGuest ? { script: { ofGuest: true } } : undefined;
}

function compression(scope: PolicyScope): PolicySpec | undefined {
  const asked = [...serverSnippets(scope), ...routeSnippets(scope)].map(
    ({ compresses }) => compresses,
  );
  const isOn = asked.findLast((one) => one !== undefined) ?? scope.adoption?.globals['use-gzip'];
  return isOn ? { compression: true } : undefined;
}

/** What the ConfigMap's snippets do on a host that no Ingress names. Undefined if they have no script. */
export function unknownHostScript({ globals }: Adoption): PolicySpec | undefined {
  const [http, server] = [globals['http-snippet'], globals['server-snippet']];
  const snippets = [http, server].filter((snippet) => snippet !== undefined);
  if (!hasScript(snippets)) return undefined;
  const ranges = addressesOf(server?.addresses) ?? addressesOf(http?.addresses);
  const locations = snippets.flatMap((one) => one.locations).map((one) => toLocation(one, ranges));
  const place = { type: 'begins', length: 1 } as const;
  return {
    script: bindAll<Script>({ server: { ...joined(snippets), locations }, place }, NO_ROUTE),
  };
}

export const SNIPPET_POLICIES = {
  guestScript,
  scriptPlace,
  serverScript,
  routeScript,
  compression,
} satisfies PolicyRows;
